import { type Dtype, isComplex, toFloat64 } from './samples';
import { chunksOf, type Source } from './source';
import type { Region } from './region';

export interface Statistics {
  /** Over the samples that are finite; of the modulus, if they are complex. */
  min: number;
  max: number;
  nanCount: number;
}

export function moduli(pairs: Float64Array): Float64Array {
  return new Float64Array(pairs.length / 2).map((_, i) =>
    Math.hypot(pairs[2 * i]!, pairs[2 * i + 1]!),
  );
}

/** One number for each sample of a region: its value, or its modulus if it is complex. */
export async function readReal({ info, read }: Source, region: Region): Promise<Float64Array> {
  const values = toFloat64(await read(region));
  return isComplex(info.dtype) ? moduli(values) : values;
}

/** `skipAlpha` leaves out a picture's opacity. */
export async function statisticsOf(source: Source, skipAlpha = false): Promise<Statistics> {
  const period = skipAlpha && source.info.alpha ? source.info.shape.at(-1)! : 0;
  let [min, max, nanCount] = [Infinity, -Infinity, 0];
  for (const region of chunksOf(source.info.shape)) {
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

/** PSNR's peak, where it does not depend on the samples. */
export const fixedPeakOf = (dtype: Dtype): number | undefined =>
  dtype === 'uint8' ? 255 : undefined;

/** PSNR's peak: 255 for 8-bit data, and otherwise their range, or their size if they are constant. */
export function peakOf(dtype: Dtype, { min, max }: Pick<Statistics, 'min' | 'max'>): number {
  return fixedPeakOf(dtype) ?? (max > min ? max - min : (max === min && Math.abs(max)) || 1);
}
