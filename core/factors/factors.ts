import { type ArrayInfo, countOf } from '../array/info';
import { contiguousTile, type Region, someTilesOf, wholeOf } from '../array/region';
import type { Source } from '../array/source';
import { type Side, tableShape, type Unfolding } from './unfolding';

const SAMPLED_RUNS = 32;

/** Matrices as Σ weight · basis ⊗ coefficients, over `rank` components. */
export interface Factors {
  unfolding: Unfolding;
  rank: number;
  /** `[component][matrix]` */
  weights: Float64Array;
  /** `[component][region]`. The caller owns the result. */
  read(side: Side, region: Region): Promise<Float32Array>;
}

/** What a compressed file holds. The factors are whole numbers, and their weights are `step` times a float32. */
export interface Compressed {
  info: ArrayInfo;
  factors: Factors;
  step: number;
  /** Gives alpha, and the missing samples if `hasMissing`. */
  original: Source;
  hasMissing: boolean;
}

/** Of the tables. */
export const floatTypeOf = ({ parts }: Unfolding) => (parts === 1 ? 'float32' : 'complex64');

/** The same region of some components. */
export const ofComponents = ({ start, shape }: Region, first: number, count: number): Region => ({
  start: [first, ...start],
  shape: [count, ...shape],
});

/** Runs of a table's columns, with about `numbers` in all, and the share of the table that they are. */
export function samplesOfTable({ unfolding, rank }: Factors, side: Side, numbers: number) {
  const shape = tableShape(unfolding, side);
  const columns = Math.max(numbers / rank / unfolding.parts, 16 * SAMPLED_RUNS);
  const regions =
    countOf(shape) <= columns
      ? [wholeOf(shape)]
      : someTilesOf(shape, contiguousTile(shape, columns / SAMPLED_RUNS), SAMPLED_RUNS);
  const sampled = regions.reduce((sum, region) => sum + countOf(region.shape), 0);
  return { regions, share: sampled / countOf(shape) };
}
