// Non-local means: Buades, Coll and Morel, "A non-local algorithm for image denoising" (2005).
//
//   G(o)    = exp(−|o|² / 2σp²) / (2π σp²)          over the patch
//   d(p, q) = Σo G(o) · |f(p+o) − f(q+o)|²          less terms with a pixel outside or missing
//   w(p, q) = exp(−max(d − b, 0) / h²)
//   out(p)  = Σq w(p, q) f(q) / Σq w(p, q)          over the search window, p included
//
// The sums are float32, and of differences from f(p), so a flat area is exact at any level. The cost
// is pixels × search² × patch, and search × patch times that in a volume. `docs/nlm.md` says how the automatic values are chosen.

import { noiseConflict, noiseParameters } from '../../noise/parameters';
import { SPOT_HALO } from '../../noise/spots';
import type { LocalOperation } from '../operation';
import { parameters } from './parameters';
import { scratchFor } from './plan';
import { resolve } from './resolve';
import { runNlm } from './run';
import type { Settings } from './settings';

/** A thread holds two columns of cubes in its registers. */
const WIDEST_CUBE = 7;

export const nlm: LocalOperation<typeof parameters, Settings> = {
  id: 'nlm',
  title: 'Non-local means',
  summary: 'Denoise by averaging pixels whose surroundings look alike',
  parameters,
  conflict(values) {
    const { h, volume, patch = 1 } = values;
    const rival = Object.keys(noiseParameters).find((name) => name in values);
    if (h !== undefined && rival)
      return `give either h (classic) or ${rival} (automatic), not both`;
    const muddle = noiseConflict(values);
    if (muddle) return muddle;
    if (volume && patch > WIDEST_CUBE)
      return `a volume's patch is at most ${WIDEST_CUBE}, not ${patch}`;
  },
  resolve,
  halo({ filters, volume }) {
    const reach = filters.reduce(
      (most, { searchRadius, patch }) => Math.max(most, searchRadius + (patch - 1) / 2),
      0,
    );
    const wide = reach + (filters.some(({ spotGrain }) => spotGrain) ? SPOT_HALO : 0);
    return { Z: volume ? reach : 0, Y: wide, X: wide };
  },
  work: ({ filters, volume }) =>
    filters.reduce(
      (most, { searchRadius }) => Math.max(most, (2 * searchRadius + 1) ** (volume ? 3 : 2)),
      1,
    ),
  scratch: scratchFor,
  run: runNlm,
};
