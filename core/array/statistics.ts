import { breathe } from '../parallel';
import { partOf } from './parts';
import type { Region } from './region';
import { type Dtype, isMissing, numbersOf, partsOf, type Samples, toFloat64 } from './samples';
import { chunksOf, type Source } from './source';

interface Statistics {
  /** Over the samples that are finite; of the modulus, if they are complex. */
  min: number;
  max: number;
  nanCount: number;
}

/** One number for each sample of a region: its value, or its modulus if it is complex. */
export async function readReal(source: Source, region: Region): Promise<Float64Array> {
  return toFloat64(await partOf(source, 'magnitude').read(region));
}

/** `skipAlpha` leaves out a picture's opacity. */
export async function statisticsOf(
  source: Source,
  { skipAlpha, signal }: { skipAlpha?: boolean; signal?: AbortSignal } = {},
): Promise<Statistics> {
  const period = skipAlpha && source.info.alpha ? source.info.shape.at(-1)! : 0;
  let [min, max, nanCount] = [Infinity, -Infinity, 0];
  for (const region of chunksOf(source.info.shape)) {
    await breathe(signal);
    const values = await readReal(source, region);
    for (let i = 0; i < values.length; i++) {
      const value = values[i]!;
      if (period > 0 && i % period === period - 1) continue;
      if (Number.isNaN(value)) nanCount++;
      if (!Number.isFinite(value)) continue;
      if (value < min) min = value;
      if (value > max) max = value;
    }
  }
  return { min, max, nanCount };
}

export function countNotFinite(samples: Samples, dtype: Dtype): number {
  const [values, parts] = [numbersOf(samples), partsOf(dtype)];
  // Nearly always there is none, which a plain sum shows several times faster.
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i]!;
  if (Number.isFinite(sum)) return 0;
  let count = 0;
  for (let i = 0; i < values.length; i += parts) if (isMissing(values, i, parts)) count++;
  return count;
}

export const describeNotFinite = (count: number): string =>
  `${count} ${count === 1 ? 'sample of the result is' : 'samples of the result are'} not finite (NaN or infinite)`;

/** PSNR's peak, where it does not depend on the samples. */
export const fixedPeakOf = (dtype: Dtype): number | undefined =>
  dtype === 'uint8' ? 255 : undefined;

/** PSNR's peak: 255 for 8-bit data, and otherwise their range, or their size if they are constant. */
export function peakOf(dtype: Dtype, { min, max }: Pick<Statistics, 'min' | 'max'>): number {
  return fixedPeakOf(dtype) ?? (max > min ? max - min : (max === min && Math.abs(max)) || 1);
}
