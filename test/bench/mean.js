import { countOf, unnamedArray } from '../../core/array/info';
import { mean } from '../../core/ops/mean';
import { meanAt } from '../support/mean-reference';
import { seeded } from '../support/random';
import { timeLocal } from './local';

const TOLERANCE = 2e-6;

function measure(gpu, shape, size) {
  const random = seeded(1);
  const samples = new Float32Array(countOf(shape));
  for (let i = 0; i < samples.length; i++) samples[i] = random();
  const sides = shape.map(() => size);
  const inside = Array.from({ length: 4 }, () =>
    shape.map((length) => Math.floor(random() * length)),
  );
  const places = [shape.map(() => 0), shape.map((length) => length - 1), ...inside];
  return timeLocal(gpu, mean, { size }, unnamedArray(shape, 'float32'), samples, {
    places,
    tolerance: TOLERANCE,
    expected: (place) => meanAt(shape, samples, sides, place),
  });
}

export const MEAN_CASES = [
  [
    [32, 32, 32, 32],
    [3, 9],
  ],
  [
    [100, 64, 128, 128],
    [3, 9],
  ],
  [
    [64, 64, 256, 256],
    [3, 5, 9, 31, 101],
  ],
  // An fMRI series of 97×115×97×300, as NIfTI stores it.
  [
    [300, 97, 115, 97],
    [3, 9],
  ],
].flatMap(([shape, sizes]) =>
  sizes.map((size) => ({
    name: `mean4d ${shape.join('x')} window=${size}`,
    heavy: shape[0] > 32,
    measure: (gpu) => measure(gpu, shape, size),
  })),
);
