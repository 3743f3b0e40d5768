// The one pass that is made over an input before any matrix is formed.

import { requireKnownAxes } from '../../array/info';
import { asType } from '../../array/convert';
import { contiguousTile, tilesOf, wholeOf } from '../../array/region';
import { type Dtype, floatFor, numbersOf, partsOf } from '../../array/samples';
import { CHUNK_SAMPLES, type Computed, type Source } from '../../array/source';
import { recycle } from '../../array/spares';
import { peakOf } from '../../array/statistics';
import { type NewStore, Table } from '../../array/table';
import { placesOf, type Sums } from '../../factors/places';
import { matricesIn, matricesOf, patchOf, unfold } from '../../factors/unfolding';
import { breathe, inParallel } from '../../parallel';
import type { Context } from '../operation';

/** Their squares must fit a float64. */
const [SMALLEST, LARGEST] = [1e-140, 1e140];

export interface Input {
  /** Quick to read in any order. */
  source: Source;
  /** The type that it is stored as, and that errors are judged in. */
  dtype: Dtype;
  peak: number;
  /** The largest magnitude in each plane. */
  sizes: Float64Array;
  hasMissing: boolean;
  close(): void;
}

/** What must be unpacked or computed is done once, and kept. */
export async function inputOf(
  source: Source | Computed,
  dtype: Dtype,
  newStore: NewStore,
  { signal, progress }: Context,
): Promise<Input> {
  requireKnownAxes(source.info);
  const isComputed = 'tile' in source;
  const info = { ...source.info, dtype: isComputed ? floatFor(dtype) : dtype, block: undefined };
  const copy =
    isComputed || source.info.block ? new Table(newStore, info.shape, info.dtype) : undefined;
  const planes = unfold(info, 'planes');
  const sizes = new Float64Array(matricesOf(planes).count);
  const found = { min: Infinity, max: -Infinity, hasMissing: false };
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
      const patch = patchOf(planes, info.axes, region);
      const own = scan(
        numbersOf(samples),
        placesOf(planes, info.axes, region, patch).matrices,
        partsOf(dtype),
        matricesIn(planes, patch.basis),
        sizes,
      );
      found.min = Math.min(found.min, own.min);
      found.max = Math.max(found.max, own.max);
      found.hasMissing ||= own.hasMissing;
      recycle(samples);
      progress?.(++done / regions.length);
    });
    const size = sizes.reduce((a, b) => Math.max(a, b));
    if (size > LARGEST || (size > 0 && size < SMALLEST))
      throw new Error(
        `its values reach ${size.toPrecision(1)}, and the SVD takes ${SMALLEST} to ${LARGEST}; scale them first`,
      );
  } catch (error) {
    copy?.close();
    throw error;
  }
  return {
    source: { info, read: copy ? async (region) => copy.read(region) : source.read },
    ...{ dtype, sizes, peak: peakOf(dtype, found), hasMissing: found.hasMissing },
    close: () => copy?.close(),
  };
}

/** Raises the size of each of the planes to what it finds there. The range of complex samples is their modulus's. */
function scan(
  samples: ArrayLike<number>,
  { lines, along }: Sums,
  parts: number,
  planes: number[],
  sizes: Float64Array,
) {
  let [min, max, hasMissing] = [Infinity, -Infinity, false];
  for (let line = 0, i = 0; line < lines.length; line++) {
    for (let j = 0; j < along.length; j += parts, i += parts) {
      const plane = lines[line]! + along[j]!;
      if (plane < 0) continue;
      const value = parts === 1 ? samples[i]! : Math.hypot(samples[i]!, samples[i + 1]!);
      const size = Math.abs(value);
      if (!(size < Infinity)) hasMissing = true;
      else {
        if (value < min) min = value;
        if (value > max) max = value;
        if (size > sizes[planes[plane]!]!) sizes[planes[plane]!] = size;
      }
    }
  }
  return { min, max, hasMissing };
}
