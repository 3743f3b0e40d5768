import { unnamedArray } from '../../core/array/info';
import { nlm } from '../../core/ops/nlm';
import { nlmReference } from '../support/nlm-reference';
import { photoLike } from '../support/random';
import { timeLocal } from './local';

const TOLERANCE = 1e-4;

function measure(gpu, { side, patch, search, volume }) {
  const values = { patch, search, volume, patchSigma: 3.155, h: 0.1 };
  const depth = volume ? side : 1;
  const image = photoLike(side, side * depth);
  const reference = nlmReference([image], side, { ...values, depth });
  const along = [0, 1, side >> 1, side - 4, side - 1];
  return timeLocal(gpu, nlm, values, unnamedArray([depth, side, side], 'float32'), image, {
    places: along.flatMap((y, i) => along.map((x, j) => [along[(i + j) % 5] % depth, y, x])),
    tolerance: TOLERANCE,
    expected: ([z, y, x]) => reference(x, y, z)[0],
  });
}

export const NLM_CASES = [
  { side: 64, patch: 3, search: 'all' },
  { side: 256, patch: 7, search: 'all', heavy: true },
  { side: 512, patch: 7, search: 21 },
  { side: 4096, patch: 7, search: 21, heavy: true },
  { side: 64, patch: 3, search: 7, volume: true },
  { side: 256, patch: 3, search: 7, volume: true, heavy: true },
  { side: 256, patch: 5, search: 11, volume: true, heavy: true },
].map((each) => ({
  name: `nlm ${Array(each.volume ? 3 : 2)
    .fill(each.side)
    .join(
      'x',
    )} patch=${each.patch} ${each.search === 'all' ? 'whole image' : `search=${each.search}`}`,
  heavy: each.heavy,
  measure: (gpu) => measure(gpu, each),
}));
