// The two stages, after Dabov, Foi, Katkovnik and Egiazarian, "Image denoising by sparse 3-D transform-domain
// collaborative filtering" (2007). The numbers are from a search for the best PSNR and the brightest faint spots.

import { dot } from '../../array/vector';
import { coarsenessOf, type Grain, varianceAt } from '../../noise/grain';
import { SPOT_HALO } from '../../noise/spots';
import { type Basis, DCT, SIDE, WAVELET } from './bases';

/** The patches in a group. Twice as many in the second stage gained 0.01 dB, and kept less of faint spots. */
export const GROUP = 16;
/** Between reference patches. */
export const STEP = 3;
/** How far a match may be: in the reference's plane, in the number of planes, and in those other planes. */
export const [REACH, PLANES, NEAR] = [16, 2, 4];
/** Over this much around a pixel, the bias of the inverse transform is measured. */
export const SHORTFALL_REACH = 15;

export interface Stage {
  basis: Basis;
  /** The energy at which half of a coefficient is kept, over the variance of its noise. */
  threshold: number;
  /** That is e to this power greater at the highest frequencies than at the lowest. */
  tilt: number;
  /** And so many times greater in the mean of the patches, and for a patch's own mean. */
  inMean: number;
  atZero: number;
  /** And greater by the grain's coarseness to this power, since patches that overlap share coarse noise. */
  ifCoarse: number;
  /** What each pixel that two patches share adds to their distance, in variances. */
  overlapCost: number;
}

export const FIRST: Stage = {
  basis: WAVELET,
  threshold: 7.8,
  tilt: -0.3,
  inMean: 0.67,
  atZero: 1,
  ifCoarse: 0.1,
  overlapCost: 0.1,
};
export const SECOND: Stage = {
  basis: DCT,
  threshold: 0.83,
  tilt: 0.5,
  inMean: 1.05,
  atZero: 2.3,
  ifCoarse: 0.45,
  overlapCost: 0.06,
};

/** A pixel takes from groups whose patches lie this far from it. */
const STAGE_HALO = SIDE - 1 + 2 * REACH;

/** How far beyond the output the result of each stage is needed, and the input. */
export function marginsFor(isBent: boolean) {
  const second = isBent ? SHORTFALL_REACH : 0;
  const first = second + STAGE_HALO + SPOT_HALO;
  // Missing pixels are filled from up to a patch away.
  return { second, first, input: first + STAGE_HALO + SIDE - 1 };
}

/** For a component with no noise. */
const LEAST_VARIANCE = 1e-8;

/** A basis vector's noise is that of the cosines which it is made of. */
export function thresholdsOf(
  { basis, threshold, tilt, atZero, ifCoarse }: Stage,
  grain: Grain,
): number[] {
  const shares = basis.forward.map((row) => DCT.forward.map((cosine) => dot(row, cosine) ** 2));
  const variances = shares.map((_, p) => shares.map((_, q) => varianceAt(grain, Math.hypot(p, q))));
  const raised = threshold * coarsenessOf(grain) ** ifCoarse;
  return shares.flatMap((across, x) => {
    const mixed = variances.map((row) => dot(across, row));
    return shares.map((down, y) => {
      const slope = Math.exp(tilt * (Math.hypot(x, y) / (SIDE - 1) - 0.5));
      return (
        raised * (x + y === 0 ? atZero : 1) * slope * Math.max(dot(down, mixed), LEAST_VARIANCE)
      );
    });
  });
}

export const overlapCostOf = ({ overlapCost }: Stage, grain: Grain): number =>
  overlapCost * varianceAt(grain, 0) * coarsenessOf(grain) ** 0.75;
