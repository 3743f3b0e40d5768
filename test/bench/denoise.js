import { unnamedArray } from '../../core/array/info';
import { denoise } from '../../core/ops/denoise';
import { denoiseReference } from '../support/denoise-reference';
import { photoLike, withNoise } from '../support/random';
import { timeLocal } from './local';

const SIGMA = 25;
/** The corner that the reference filters, which holds the halo of the places that are checked. */
const CORNER = 96;
/** In σ. Rounding may swap two nearly equal matches. */
const TOLERANCE = 0.02;

function measure(gpu, width, height) {
  const image = withNoise(
    photoLike(width, height).map((value) => 255 * value),
    SIGMA,
  );
  const corner = Float64Array.from(
    { length: CORNER ** 2 },
    (_, i) => image[Math.floor(i / CORNER) * width + (i % CORNER)] / SIGMA,
  );
  const [expected] = denoiseReference([corner], CORNER);
  return timeLocal(
    gpu,
    denoise,
    { sigma: SIGMA },
    unnamedArray([height, width], 'float32'),
    image,
    {
      places: [0, 1, 5, 9].flatMap((y) => [0, 2, 7, 10].map((x) => [y, x])),
      tolerance: TOLERANCE * SIGMA,
      expected: ([y, x]) => SIGMA * expected[y * CORNER + x],
    },
  );
}

export const DENOISE_CASES = [
  [512, 512],
  [1920, 1080],
  [4096, 4096],
].map(([width, height]) => ({
  name: `denoise ${width}x${height}`,
  heavy: width > 512,
  measure: (gpu) => measure(gpu, width, height),
}));
