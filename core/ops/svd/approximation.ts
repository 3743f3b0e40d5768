// Some components of a decomposition, as an array or as a compressed file.

import { asType } from '../../array/convert';
import { differenceOf } from '../../array/difference';
import { contiguousTile } from '../../array/region';
import { type Dtype, floatFor } from '../../array/samples';
import { CHUNK_SAMPLES, type Computed, type Source } from '../../array/source';
import { everyNth } from '../../factors/every-nth';
import type { Compressed } from '../../factors/factors';
import type { Product } from '../../factors/product';
import { type Rebuilding, rebuilt } from '../../factors/rebuild';
import { fullRank } from '../../factors/unfolding';
import type { Context } from '../operation';
import { perform } from '../routine';
import type { Decomposition } from './decomposition';
import type { Forecast } from './forecast';
import type { Input } from './input';
import { quantised, type Quantising } from './quantise';
import { multiplying } from './routines';

/** Sending a float to the GPU and back takes as long as this many multiplications here. */
const TRIP_COST = 12;

/** The components from `first` up to `end`. They are exact if there is no `step`. */
export type Selection = Omit<Quantising, 'step'> & Partial<Pick<Forecast, 'step' | 'rounding'>>;

/** A thin product is not worth the trip, and SwiftShader is slower than a plain loop. */
const multiplier =
  ({ facilities }: Input, context: Context) =>
  async (product: Product) => {
    const { rank, shape } = product;
    const side = Math.min(shape.rows, shape.columns);
    const isThin = side * rank * shape.parts < TRIP_COST * (side + rank);
    return isThin || (await context.compute.gpuInfo()).software
      ? facilities.multiply(product)
      : perform(context, multiplying, product, {});
  };

/** Nothing if the result is the input itself. At full rank, it is the input less the components that are skipped. */
function rebuildingOf(
  input: Input,
  from: Decomposition,
  { first, end, step }: Selection,
  context: Context,
): Rebuilding | undefined {
  const { source, hasMissing, facilities } = input;
  const { info } = source;
  const usual = {
    info,
    multiply: multiplier(input, context),
    original: hasMissing || info.alpha ? source : undefined,
  };
  if (step) {
    // Most of the coefficients of blocks are zeros, which the CPU passes over.
    const multiply = from.unfolding.kind === 'blocks' ? facilities.multiply : usual.multiply;
    return { ...usual, factors: quantised(from, { first, end, step }, facilities), multiply };
  }
  if (end < fullRank(from.unfolding)) return { ...usual, factors: from.factors(first, end) };
  if (first > 0)
    return { ...usual, factors: from.factors(0, first), original: source, subtracts: true };
}

export function arrayOf(
  input: Input,
  from: Decomposition,
  selection: Selection,
  context: Context,
): Computed {
  const rebuilding = rebuildingOf(input, from, selection, context);
  return rebuilding
    ? rebuilt(rebuilding)
    : { ...input.source, tile: contiguousTile(input.source.info.shape, CHUNK_SAMPLES) };
}

export function coarseArrayOf(
  input: Input,
  from: Decomposition,
  selection: Selection,
  step: number,
  context: Context,
): Source | undefined {
  const rebuilding =
    from.unfolding.kind === 'blocks' ? undefined : rebuildingOf(input, from, selection, context);
  return rebuilding && rebuilt(everyNth(rebuilding, step));
}

/** What is left after skipping has no use for the input's range. */
export const dtypeWith = (skip: number, input: Dtype): Dtype =>
  skip > 0 ? floatFor(input) : input;

export const compressedOf = (
  { source, hasMissing, dtype, facilities }: Input,
  from: Decomposition,
  quantising: Quantising,
): Compressed => ({
  info: { ...source.info, dtype: dtypeWith(quantising.first, dtype) },
  factors: quantised(from, quantising, facilities),
  step: quantising.step,
  original: source,
  hasMissing,
});

/** Of a selection as it would be stored. */
export async function meanSquareOf(
  input: Input,
  from: Decomposition,
  selection: Selection,
  context: Context,
): Promise<number> {
  const stored = asType(arrayOf(input, from, selection, context), input.dtype);
  return (await differenceOf(input.source, stored, context.signal)).meanSquare;
}
