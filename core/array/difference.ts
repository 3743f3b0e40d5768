import { breathe, inParallel } from '../parallel';
import { tilesOf, wholeOf } from './region';
import { numbersOf, partsOf } from './samples';
import type { Computed, Source } from './source';
import { recycle } from './spares';

/** Enough to keep several cores unpacking. */
const IN_FLIGHT = 6;

interface Difference {
  /** The mean of |a − b|², over the samples that are finite in the reference. */
  meanSquare: number;
  /** The reference's range; of the modulus, if it is complex. */
  min: number;
  max: number;
}

/** Between two arrays in one axis order. Either may have alpha, which is left out. */
export async function differenceOf(
  reference: Source,
  other: Computed,
  signal: AbortSignal,
  onProgress?: (share: number) => void,
): Promise<Difference> {
  const { shape, dtype, alpha } = reference.info;
  const isPadded = alpha && !other.info.alpha;
  const channels = alpha ? shape.at(-1)! : Infinity;
  const tile = alpha ? other.tile.with(-1, channels) : other.tile;
  const regions = [...tilesOf(wholeOf(shape), tile)];
  const tallies: Tally[] = [];
  let done = 0;
  await inParallel(regions.entries(), IN_FLIGHT, async ([index, region]) => {
    await breathe(signal);
    const own = isPadded ? { ...region, shape: region.shape.with(-1, channels - 1) } : region;
    const [b, a] = [numbersOf(await other.read(own)), numbersOf(await reference.read(region))];
    const run = alpha ? channels - 1 : a.length;
    tallies[index] = tally(a, b, partsOf(dtype), run, Number(other.info.alpha));
    recycle(a);
    recycle(b);
    onProgress?.(++done / regions.length);
  });
  const all = tallies.reduce((a, b) => ({
    ...{ sum: a.sum + b.sum, count: a.count + b.count },
    ...{ min: Math.min(a.min, b.min), max: Math.max(a.max, b.max) },
  }));
  return { meanSquare: all.sum / (all.count || 1), min: all.min, max: all.max };
}

type Tally = Record<'sum' | 'count' | 'min' | 'max', number>;

/** After each `run` of samples, `a` has one to pass over and `b` has `gap`. */
function tally(
  a: ArrayLike<number>,
  b: ArrayLike<number>,
  parts: number,
  run: number,
  gap: number,
): Tally {
  let sum = 0,
    count = 0,
    min = Infinity,
    max = -Infinity;
  for (let i = 0, j = 0; i < a.length; i++, j += gap) {
    for (const end = i + run; i < end; i += parts, j += parts) {
      const value = parts === 1 ? a[i]! : Math.sqrt(a[i]! * a[i]! + a[i + 1]! * a[i + 1]!);
      if (!(value >= min && value <= max)) {
        if (!Number.isFinite(value)) continue;
        min = Math.min(min, value);
        max = Math.max(max, value);
      }
      const error = a[i]! - b[j]!;
      sum += error * error;
      if (parts === 2) sum += (a[i + 1]! - b[j + 1]!) ** 2;
      count++;
    }
  }
  return { sum, count, min, max };
}

export const psnrOf = (meanSquare: number, peak: number): number =>
  20 * Math.log10(peak) - 10 * Math.log10(meanSquare);
