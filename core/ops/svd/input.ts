// The one pass that is made over an input before any matrix is formed.

import { asType } from '../../array/convert';
import { type ArrayInfo, lengthOf, requireKnownAxes } from '../../array/info';
import { permute } from '../../array/rearrange';
import {
  contiguousTile,
  cornerOf,
  type Region,
  regionOf,
  spansOf,
  tilesOf,
  wholeOf,
} from '../../array/region';
import { type Dtype, floatFor, isMissing, numbersOf, type Samples } from '../../array/samples';
import { CHUNK_SAMPLES, type Computed, type Source } from '../../array/source';
import { recycle } from '../../array/spares';
import { peakOf } from '../../array/statistics';
import { Table } from '../../array/table';
import { matricesIn, unfold, type Unfolding } from '../../factors/unfolding';
import { breathe, inParallel } from '../../parallel';
import type { Context, Facilities } from '../operation';

/** Their squares must fit a float64. */
const [SMALLEST, LARGEST] = [1e-140, 1e140];

export interface Input {
  /** Quick to read in any order. */
  source: Source;
  /** The type that it is stored as, and that errors are judged in. */
  dtype: Dtype;
  peak: number;
  /** The largest magnitude in each plane. */
  sizes: number[];
  hasMissing: boolean;
  facilities: Facilities;
  close(): void;
}

/** What must be unpacked or computed is done once, and kept. */
export async function inputOf(
  source: Source | Computed,
  dtype: Dtype,
  facilities: Facilities,
  { signal, progress }: Context,
): Promise<Input> {
  requireKnownAxes(source.info);
  const isComputed = 'tile' in source;
  const info = { ...source.info, dtype: isComputed ? floatFor(dtype) : dtype, block: undefined };
  const copy =
    isComputed || source.info.block
      ? new Table(facilities.newStore, info.shape, info.dtype)
      : undefined;
  const planes = unfold(info, 'planes');
  const ranges: Range[] = [];
  const regions = [
    ...tilesOf(
      wholeOf(info.shape),
      isComputed ? source.tile : contiguousTile(info.shape, CHUNK_SAMPLES),
    ),
  ];
  let done = 0;
  try {
    await inParallel(regions, 3, async (region) => {
      await breathe(signal);
      const samples = await asType(source, info.dtype).read(region);
      copy?.write(region, samples);
      scan(info, planes, region, samples, ranges);
      recycle(samples);
      progress?.(++done / regions.length);
    });
    const sizes = ranges.map(({ min, max }) => Math.max(-min, max, 0));
    const size = sizes.reduce((a, b) => Math.max(a, b));
    if (size > LARGEST || (size > 0 && size < SMALLEST))
      throw new Error(
        `its values reach ${size.toPrecision(1)}, and the SVD takes ${SMALLEST} to ${LARGEST}; scale them first`,
      );
    const all = ranges.reduce(joined);
    return {
      source: { info, read: copy ? async (region) => copy.read(region) : source.read },
      ...{ facilities, dtype, sizes, peak: peakOf(dtype, all), hasMissing: all.hasMissing },
      close: () => copy?.close(),
    };
  } catch (error) {
    copy?.close();
    throw error;
  }
}

type Range = { min: number; max: number; hasMissing: boolean };

/** Far quicker than `Math.hypot`, and still above 0 where the squares underflow. */
const modulusOf = (re: number, im: number): number =>
  Math.sqrt(re ** 2 + im ** 2) || Math.abs(re) + Math.abs(im);

/** Of every `step`th sample between two floats; of the modulus, if they are complex. */
function rangeOf(
  samples: ArrayLike<number>,
  first: number,
  end: number,
  step: number,
  parts: number,
): Range {
  let min = Infinity,
    max = -Infinity,
    hasMissing = false;
  for (let i = first; i < end; i += step * parts) {
    const value = parts === 1 ? samples[i]! : modulusOf(samples[i]!, samples[i + 1]!);
    if (value >= min && value <= max) continue;
    if (isMissing(samples, i, parts)) hasMissing = true;
    else [min, max] = [Math.min(min, value), Math.max(max, value)];
  }
  return { min, max, hasMissing };
}

/** Widens each plane's range by what a region holds of it. Channels that come last are stepped over, not moved. */
function scan(
  info: ArrayInfo,
  planes: Unfolding,
  region: Region,
  samples: Samples,
  ranges: Range[],
): void {
  const layout = { axes: info.axes, shape: region.shape };
  const step = info.axes.endsWith('C') ? lengthOf(layout, 'C') : 1;
  const order = step > 1 ? planes.axes.replace('C', '') + 'C' : planes.axes;
  const values = numbersOf(permute(samples, info.dtype, layout, order));
  const length = lengthOf(layout, 'Y') * lengthOf(layout, 'X') * step * planes.parts;
  const own = regionOf(planes, spansOf(info.axes, region));
  const channels =
    step > 1 ? Math.min(step, lengthOf(planes, 'C') - cornerOf(info.axes, region).C) : 1;
  if (step > 1) own.shape[planes.axes.indexOf('C')] = channels;
  for (const [i, plane] of matricesIn(planes, own).entries()) {
    const start = Math.floor(i / channels) * length;
    const found = rangeOf(
      values,
      start + (i % channels) * planes.parts,
      start + length,
      step,
      planes.parts,
    );
    ranges[plane] = joined(ranges[plane], found);
  }
}

const joined = (a: Range | undefined, b: Range): Range =>
  a
    ? {
        min: Math.min(a.min, b.min),
        max: Math.max(a.max, b.max),
        hasMissing: a.hasMissing || b.hasMissing,
      }
    : b;
