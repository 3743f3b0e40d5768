// Samples that float32 cannot hold well are shifted and scaled into its best range, and get back only the
// *change* that the GPU made. So one that a filter leaves alone keeps all of its bits, however wide its type.

import { convert, roundEven } from '../array/convert';
import { type ArrayInfo, countOf, strideOf } from '../array/info';
import {
  type Dtype,
  integerRange,
  isBig,
  numbersOf,
  partsOf,
  type Samples,
  toFloat64,
  widest,
} from '../array/samples';
import { spareSamples } from '../array/spares';
import { quantile, spreadOf, type Survey } from '../array/survey';
import { clamp } from '../clamp';
import type { Tile } from '../gpu/tensor';
import { isNarrow } from '../gpu/transfer';

/** A float32 array is shifted only if its signal lies in the last half of its bits, and scaled only past these powers of two. */
const [FAR_FROM_ZERO, MOST_UNSCALED] = [2 ** 10, 20];
/** A change of less than this share of a framed value is the rounding of its sums. */
const ROUNDING = 2 ** -21;

/** The GPU holds (value − centre) · scale, with a centre for each part of each channel. */
export interface Frame {
  centres: number[];
  scale: number;
}

/** There is none for samples that can travel as they are stored. */
export async function frameFor(
  { dtype, alpha }: ArrayInfo,
  survey: () => Promise<Survey>,
): Promise<Frame | undefined> {
  if (isNarrow(dtype)) return undefined;
  const isSingle = dtype === 'float32' || dtype === 'complex64';
  const components = (await survey()).flat();
  const signal = alpha ? components.slice(0, -1) : components;
  // Shifting data that come near zero would cost their faint parts precision, and gain nothing.
  const centres = components.map((each, i) => {
    const median = i < signal.length ? quantile(each.sorted, 0.5) : 0;
    return Math.abs(median) > (isSingle ? FAR_FROM_ZERO : 1) * spreadOf(each) ? median : 0;
  });
  const size =
    signal.reduce((most, each) => Math.max(most, spreadOf(each)), 0) || Math.abs(centres[0]!) || 1;
  const power = clamp(Math.round(Math.log2(size)), -1000, 1000);
  if (isSingle && Math.abs(power) <= MOST_UNSCALED && !centres.some(Boolean)) return undefined;
  return { centres, scale: 2 ** -power };
}

/** For a filter that mixes channels: they all get the centre that is nearest to zero, for each part. */
export function sharedByChannels({ centres, scale }: Frame, { dtype, alpha }: Tile): Frame {
  const signal = alpha ? centres.slice(0, -1) : centres;
  const parts = partsOf(dtype);
  const [re, im] = [0, 1].map(
    (part) =>
      signal.filter((_, i) => i % parts === part).sort((a, b) => Math.abs(a) - Math.abs(b))[0],
  );
  const shared = signal.map((_, i) => (i % parts === 0 ? re! : im!));
  return { centres: alpha ? [...shared, 0] : shared, scale };
}

/** Visits each stretch of floats that is framed alike: every `step`th from `first` up to `end`. Alpha is not scaled. */
function forEachStretch(
  tile: Tile,
  { centres, scale }: Frame,
  visit: (first: number, end: number, step: number, centre: number, scale: number) => void,
): void {
  const parts = partsOf(tile.dtype);
  const [floats, run] = [countOf(tile.shape) * parts, strideOf(tile, 'C') * parts];
  if (!tile.alpha && centres.every((centre) => centre === centres[0]))
    return visit(0, floats, 1, centres[0]!, scale);
  for (let start = 0, i = 0; start < floats; start += run)
    for (let part = 0; part < parts; part++, i = (i + 1) % centres.length) {
      const isAlpha = tile.alpha && i === centres.length - 1;
      visit(start + part, start + run, parts, centres[i]!, isAlpha ? 1 : scale);
    }
}

export function framed(tile: Tile, samples: Samples, frame: Frame): Float32Array {
  const values = numbersOf(samples);
  const result = spareSamples('float32', values.length) as Float32Array;
  forEachStretch(tile, frame, (first, end, step, centre, scale) => {
    for (let i = first; i < end; i += step) result[i] = (values[i]! - centre) * scale;
  });
  return result;
}

/** Changes `samples` as the GPU changed them into `after`. They are used up. */
export function changed(
  tile: Tile,
  samples: Samples,
  after: Float32Array,
  frame: Frame,
  dtype: Dtype,
): Samples {
  const values = toFloat64(samples);
  const keepsBigInts = isBig(samples) && dtype === tile.dtype;
  const [least, most] = integerRange(dtype);
  const limited = (whole: bigint) => (whole < least ? least : whole > most ? most : whole);
  forEachStretch(tile, frame, (first, end, step, centre, scale) => {
    const unit = 1 / scale;
    for (let i = first; i < end; i += step) {
      const before = Math.fround((values[i]! - centre) * scale);
      const change = after[i]! - before;
      // A missing sample gives NaN.
      if (!(Math.abs(change) > ROUNDING * Math.abs(before))) continue;
      if (keepsBigInts) samples[i] = limited(samples[i]! + BigInt(roundEven(change * unit)));
      else values[i] = values[i]! + change * unit;
    }
  });
  if (keepsBigInts) return samples;
  return dtype === widest(dtype) ? values : convert(values, dtype).samples;
}
