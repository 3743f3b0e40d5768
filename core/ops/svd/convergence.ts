// When a basis is good enough.

import { errorAt, type Spectrum, sum } from './spectrum';

/** The relative error in an entry of A Aᴴ, which is a float32 sum of thousands of terms. */
const GRAM_ERROR = 4e-6;
/** The share of the whole energy that is lost in rounding. */
const FLOOR = 1e-12;

/**
 * How much a basis that came from A Aᴴ may have lost through that matrix's rounding. Each vector is pushed by its row
 * of the error, against its distance from the values that are left out.
 */
export function gramLoss(spectrum: Spectrum, rank: number, rows: number): number {
  const [noise, error] = [GRAM_ERROR * spectrum.energies[0]!, errorAt(spectrum, rank)];
  if (noise === 0) return 0;
  const [push, floor] = [noise / Math.sqrt(rows), error / Math.max(rows - rank, 1)];
  const losses = spectrum.energies
    .slice(0, rank)
    .map((energy) => push ** 2 / Math.max(energy - floor, push));
  return sum(losses) + noise ** 2 / Math.max(error, noise);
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
