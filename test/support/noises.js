// Noise as instruments make it, and scenes to put it on.

import sharp from 'sharp';
import { gaussian, seeded } from './random';

/** Photon counts with these means. */
export function withPhotons(means, seed = 1) {
  const uniform = seeded(seed);
  return Float32Array.from(means, (mean) => {
    let count = 0;
    for (let time = -Math.log(1 - uniform()); time < mean; time -= Math.log(1 - uniform())) count++;
    return count;
  });
}

export function withRician(clean, sigma, seed = 1) {
  const normal = gaussian(seed);
  return Float32Array.from(clean, (value) =>
    Math.hypot(value + sigma * normal(), sigma * normal()),
  );
}

/** Noise of variance 1, blurred by a Gaussian of `width` pixels. */
export function blurredNoise(columns, rows, width, seed = 1) {
  const reach = Math.ceil(3 * width);
  const taps = Array.from({ length: 2 * reach + 1 }, (_, i) =>
    Math.exp(-(((i - reach) / width) ** 2) / 2),
  );
  const norm = Math.hypot(...taps);
  const along = (values, step) =>
    values.map(
      (_, i) =>
        taps.reduce((sum, tap, k) => sum + tap * values[(i + k * step) % values.length], 0) / norm,
    );
  return along(along(Float32Array.from({ length: columns * rows }, gaussian(seed)), 1), columns);
}

/** An RGB picture as a phone saves it in poor light: grain of σ = 6, coarser blotches of colour, and JPEG. */
export async function asPhoneJpeg(clean, [height, width], seed = 1) {
  const [grain, ...blotches] = [0.7, 2, 2, 2].map((size, i) =>
    blurredNoise(width, height, size, 4 * seed + i),
  );
  const noisy = Uint8ClampedArray.from(clean, (value, i) => {
    const pixel = Math.floor(i / 3);
    return value + 6 * grain[pixel] + 4 * blotches[i % 3][pixel];
  });
  const file = await sharp(noisy, { raw: { width, height, channels: 3 } })
    .jpeg({ quality: 90 })
    .toBuffer();
  return Float32Array.from(await sharp(file).raw().toBuffer());
}

const [SPOT_CELL, SPOT_WIDTH, APERTURE] = [32, 1.5, 3];

/** Gaussian spots of one height on a ground of 0, each at a random place in its own cell. */
export function spotField(side, height, seed = 1) {
  const uniform = seeded(seed);
  const cells = side / SPOT_CELL;
  const centres = Array.from({ length: cells ** 2 }, () => [
    8 + 16 * uniform(),
    8 + 16 * uniform(),
  ]);
  const distances = Float32Array.from({ length: side * side }, (_, i) => {
    const [x, y] = [i % side, Math.floor(i / side)];
    const [u, v] = centres[Math.floor(y / SPOT_CELL) * cells + Math.floor(x / SPOT_CELL)];
    return Math.hypot((x % SPOT_CELL) - u, (y % SPOT_CELL) - v);
  });
  return {
    clean: distances.map((distance) => height * Math.exp(-((distance / SPOT_WIDTH) ** 2) / 2)),
    /** The sum within 3 pixels of the spots' centres. */
    intensityOf: (samples) =>
      samples.reduce((sum, value, i) => sum + value * (distances[i] <= APERTURE), 0),
  };
}
