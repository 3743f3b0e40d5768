// When a basis is good enough.

import { errorAt, type Spectrum, sum } from './spectrum';

/** The relative error in an entry of A Aᴴ, which is a float32 sum of thousands of terms. */
const GRAM_ERROR = 4e-6;
/** The share of the whole energy that is lost in rounding. */
const FLOOR = 1e-12;
/** Set on thousands of simulated spectra with steps, clusters and flat floors. A photograph's ratio is below it. */
const CLUSTER = { from: 0.55, slope: 16 };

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
 * How much more the first `rank` vectors could capture, from their squared residuals, if each residual lies just below
 * the basis's last value. On photographs this gives about 85% of the truth. Where that value is close to the last one
 * wanted, the basis may sit inside a cluster and see only part of what lies above it, so the estimate is raised.
 */
export function estimatedLoss(spectrum: Spectrum, residuals: number[], rank: number): number {
  const { energies } = spectrum;
  const last = energies.at(-1)!;
  const losses = residuals
    .slice(0, rank)
    .map(
      (squared, i) => squared && squared / Math.max(energies[i]! - last, Math.sqrt(squared) / 20),
    );
  const closeness = Math.max(0, (last / energies[rank - 1]! || 0) - CLUSTER.from);
  return Math.min((1 + CLUSTER.slope * closeness) * sum(losses), errorAt(spectrum, rank));
}
