// Rounds σ·u and σ·v to multiples of one step, which spreads the error evenly and so takes the fewest bits.

import type { Region } from '../../array/region';
import { adopt, surrender } from '../../array/spares';
import type { Factors } from '../../factors/factors';
import { matricesIn, type Side } from '../../factors/unfolding';
import type { Facilities } from '../operation';
import type { Decomposition } from './decomposition';

/** The squared error that one bit is worth, in squared steps. Tuned on photographs at 40 dB. */
export const BIT_PRICE = 0.12;
/** Small values round up only from 0.6, since a zero is cheap. */
const [DEAD_ZONE, DEAD_BELOW] = [0.4, 4];
/** Whole numbers and their differences must fit 32 bits. */
const MOST_STEPS = 2 ** 29;

/** The components from `first` up to `end`, at a step. */
export interface Quantising {
  first: number;
  end: number;
  step: number;
}

/** About what Deflate spends on a whole number. */
export const bitsOf = (size: number): number =>
  size === 0 ? 0.5 : 3 + 1.5 * (31 - Math.clz32(size));

/** From the finest step that can be stored, to one at which nothing is left. */
export function stepRange({ values }: Decomposition, first: number): [number, number] {
  const largest = values.reduce((most, own) => Math.max(most, own[first]!), 0) || 1;
  return [largest / MOST_STEPS, 2 * largest];
}

/**
 * Rounds `[component][column]` in place, in steps. Each column ends where its remaining components are not worth
 * their bits, and is zero from there. Returns how many components each one keeps.
 */
export function roundColumns(floats: Float32Array, rank: number): Int32Array {
  const width = floats.length / rank;
  const [kept, lead] = [new Int32Array(width), new Float32Array(width)];
  for (let k = 0, i = 0; k < rank; k++) {
    for (let column = 0; column < width; column++, i++) {
      const value = floats[i]!;
      const size = Math.abs(value);
      if (size < 1 - DEAD_ZONE) {
        floats[i] = 0;
        lead[column]! -= BIT_PRICE * bitsOf(0);
        continue;
      }
      const whole = Math.floor(size + (size < DEAD_BELOW ? DEAD_ZONE : 0.5));
      floats[i] = Math.sign(value) * whole;
      const gain = lead[column]! + whole * (2 * size - whole) - BIT_PRICE * bitsOf(whole);
      lead[column] = Math.min(gain, 0);
      if (gain > 0) kept[column] = k + 1;
    }
  }
  for (let k = 0, i = 0; k < rank; k++)
    for (let column = 0; column < width; column++, i++) if (k >= kept[column]!) floats[i] = 0;
  return kept;
}

/** A component's weight, in steps. One that is smaller than a step has none. */
const weightOf = (value: number, step: number): number =>
  value < step / 2 ? 0 : Math.fround(step / value);

/** Multiplies a region of a table, in place, so that it counts in steps. */
export function toSteps(
  floats: Float32Array,
  from: Decomposition,
  side: Side,
  region: Region,
  { first, end, step }: Quantising,
): Float32Array {
  const matrices = matricesIn(from.unfolding, region);
  const length = floats.length / (end - first) / matrices.length;
  for (let k = first, i = 0; k < end; k++) {
    for (const matrix of matrices) {
      const weight = weightOf(from.values[matrix]![k]!, step);
      const gain = weight && (side === 'basis' ? 1 / weight : from.units[matrix]! / step);
      for (const last = i + length; i < last; i++) floats[i]! *= gain;
    }
  }
  return floats;
}

export interface Rounding {
  floats: Float32Array;
  rank: number;
  /** What may be moved to the thread that does it. */
  transfer: ArrayBuffer[];
}

export const rounded = ({ floats, rank }: Rounding) => (roundColumns(floats, rank), floats);

export function quantised(
  from: Decomposition,
  quantising: Quantising,
  { round }: Facilities,
): Factors {
  const { first, end, step } = quantising;
  const exact = from.factors(first, end);
  const count = from.values.length;
  return {
    ...exact,
    weights: exact.weights.map(
      (_, i) => step * weightOf(from.values[i % count]![first + Math.floor(i / count)]!, step),
    ),
    async read(side, region) {
      const floats = toSteps(await exact.read(side, region), from, side, region, quantising);
      return adopt(await round({ floats, rank: exact.rank, transfer: surrender(floats) }));
    },
  };
}
