// When a basis is good enough.

import { errorAt, type Spectrum, sum } from './spectrum';

/** The relative error in an entry of A Aᴴ, which is a float32 sum of thousands of terms. */
const GRAM_ERROR = 4e-6;
/** The share of the whole energy that is lost in rounding. */
const FLOOR = 1e-12;

/** How much a basis that came from A Aᴴ may have lost through that matrix's rounding. */
export function gramLoss(spectrum: Spectrum, rank: number): number {
  const noise = GRAM_ERROR * spectrum.energies[0]!;
  return noise > 0 ? (rank * noise ** 2) / Math.max(errorAt(spectrum, rank), noise) : 0;
}

/** The squared error may exceed its least by twice `excess`. Half of that is kept as a margin. */
export const allowedLoss = (spectrum: Spectrum, rank: number, excess: number): number =>
  excess * errorAt(spectrum, rank) + FLOOR * errorAt(spectrum, 0);

/**
 * How much more the first `rank` vectors could capture, from their squared residuals. Two models are taken at their
 * worse: the residual lies just below the basis's last value, or the vector is a mix of a true one and a flat
 * floor. On photographs this gives 70 to 85% of the truth.
 */
export function estimatedLoss(spectrum: Spectrum, residuals: number[], rank: number, rows: number) {
  const { energies, rest } = spectrum;
  const [last, floor] = [energies.at(-1)!, rest / (rows - energies.length)];
  const loss = sum(
    residuals.slice(0, rank).map((squared, i) => {
      if (squared === 0) return 0;
      const [residual, half] = [Math.sqrt(squared), (energies[i]! - last) / 2];
      const gaps = [
        half + Math.hypot(half, residual),
        Math.max(energies[i]! - floor, residual / 20),
      ];
      return squared / Math.min(...gaps);
    }),
  );
  return Math.min(loss, errorAt(spectrum, rank));
}
