// The truncated singular value decomposition, which is the best approximation of its rank (Eckart and Young, 1936).
//
//   A_k = Σ σi ui viᴴ          over skip < i ≤ k; nothing is centred
//
// It works in float32, and ‖A − A_k‖ is within 0.1% of the least possible, plus 2e-6 ‖A‖. The cost is about
// 30 k operations a sample. `solver.ts` has the method, and `docs/svd.md` the choices.

import type { WholeOperation } from '../operation';
import { dtypeWith } from './approximation';
import { parameters } from './parameters';
import { decomposing, multiplying } from './routines';
import { SvdStudy } from './study';

export const svd: WholeOperation<typeof parameters> = {
  id: 'svd',
  title: 'SVD',
  summary: 'Compress by keeping the largest singular components, or drop them to remove clutter',
  parameters,
  exclusive: ['rank', 'energy', 'psnr', 'ratio'],
  conflict: ({ rank = Infinity, skip = 0 }) =>
    skip >= rank ? `skipping ${skip} of ${rank} components leaves nothing` : undefined,
  routines: [decomposing, multiplying],
  compresses: true,
  leavesRange: ({ skip = 0 }) => skip > 0,
  describe: async ({ skip = 0 }, input) => ({ ...input, dtype: dtypeWith(skip, input.dtype) }),
  open: (dtype, facilities) => new SvdStudy(dtype, facilities),
};
