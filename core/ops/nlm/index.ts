// Non-local means: Buades, Coll and Morel, "A non-local algorithm for image denoising" (2005).
//
//   G(o)    = exp(−|o|² / 2σp²) / (2π σp²)          over the patch
//   d(p, q) = Σo G(o) · |f(p+o) − f(q+o)|²          less terms with a pixel outside or missing
//   w(p, q) = exp(−max(d − b, 0) / h²)
//   out(p)  = Σq w(p, q) f(q) / Σq w(p, q)          over the search window, p included
//
// The sums are float32, and of differences from f(p), so a flat area is exact at any level. The cost
// is pixels × search² × patch. `docs/denoising.md` says how the automatic values are chosen.

import type { LocalOperation } from '../operation';
import { parameters } from './parameters';
import { scratchBytes } from './plan';
import { resolve } from './resolve';
import { runNlm } from './run';
import type { Settings } from './settings';

export const nlm: LocalOperation<typeof parameters, Settings> = {
  id: 'nlm',
  title: 'Non-local means',
  summary: 'Denoise by averaging pixels whose surroundings look alike',
  parameters,
  conflict: ({ h, sigma }) =>
    h !== undefined && sigma !== undefined
      ? 'give either h (classic) or sigma (automatic), not both'
      : undefined,
  resolve,
  halo({ filters }) {
    const reach = filters.reduce(
      (most, { searchRadius, patch }) => Math.max(most, searchRadius + (patch - 1) / 2),
      0,
    );
    return { Y: reach, X: reach };
  },
  scratchBytes,
  run: runNlm,
};
