import { breathe, inParallel } from '../parallel';
import { tilesOf, wholeOf } from './region';
import { numbersOf, partsOf } from './samples';
import type { Computed, Source } from './source';
import { recycle } from './spares';

export interface Difference {
  /** The mean of |a − b|², over the samples that are finite in both. */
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
  const parts = partsOf(dtype);
  const isPadded = alpha && !other.info.alpha;
  const channels = alpha ? shape.at(-1)! : Infinity;
  const tile = alpha ? other.tile.with(-1, channels) : other.tile;
  const regions = [...tilesOf(wholeOf(shape), tile)];
  const sums: number[] = [];
  let [count, min, max, done] = [0, Infinity, -Infinity, 0];

  await inParallel(regions.entries(), 2, async ([index, region]) => {
    await breathe(signal);
    const own = isPadded ? { ...region, shape: region.shape.with(-1, channels - 1) } : region;
    const [b, a] = [numbersOf(await other.read(own)), numbersOf(await reference.read(region))];
    let [sum, counted, low, high] = [0, 0, min, max];
    for (let i = 0, j = 0, channel = 1; i < a.length; i += parts, j += parts, channel++) {
      if (alpha && channel === channels) {
        [channel, j] = [0, j - Number(isPadded)];
        continue;
      }
      let [value, error] = [a[i]!, (a[i]! - b[j]!) ** 2];
      if (parts === 2) {
        value = Math.sqrt(value * value + a[i + 1]! ** 2);
        error += (a[i + 1]! - b[j + 1]!) ** 2;
      }
      if (!(error < Infinity)) continue;
      sum += error;
      counted++;
      if (value < low) low = value;
      if (value > high) high = value;
    }
    [sums[index], count, min, max] = [sum, count + counted, low, high];
    recycle(a);
    recycle(b);
    onProgress?.(++done / regions.length);
  });
  return { meanSquare: sums.reduce((a, b) => a + b) / (count || 1), min, max };
}

export const psnrOf = (meanSquare: number, peak: number): number =>
  20 * Math.log10(peak) - 10 * Math.log10(meanSquare);
