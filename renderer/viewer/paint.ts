// Turns samples into screen colours. Nothing here flows back into the data.

import { fullRange, isBig, toFloat64 } from '../../core/array/samples';
import type { Description, Pixels } from '../../core/batch/display';

export type Look = Pick<Description, 'range' | 'dtype' | 'alpha'>;

/** Shows `range` from black to white. A missing sample is transparent. */
export function paint(
  { width, height, channels, samples }: Pixels,
  { range: [black, white], dtype, alpha }: Look,
): OffscreenCanvas {
  const image = new ImageData(width, height);
  const { data } = image;
  const values = isBig(samples) ? toFloat64(samples) : samples;
  const gain = 255 / (white - black);
  const alphaGain = 255 / fullRange(dtype)[1];
  const next = channels >= 3 ? 1 : 0;
  for (let from = 0, to = 0; from < values.length; from += channels, to += 4) {
    data[to] = (values[from]! - black) * gain;
    data[to + 1] = (values[from + next]! - black) * gain;
    data[to + 2] = (values[from + 2 * next]! - black) * gain;
    data[to + 3] = Number.isNaN(values[from])
      ? 0
      : alpha
        ? values[from + channels - 1]! * alphaGain
        : 255;
  }
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d')!.putImageData(image, 0, 0);
  return canvas;
}

/** The size of change that the difference view shows as black or white. */
export const differenceReach = ({ range: [black, white] }: Look): number => (white - black) / 8;

/** What the recipe removed, around mid grey. */
export function paintDifference(before: Pixels, after: Pixels, look: Look): OffscreenCanvas {
  const kept = toFloat64(after.samples);
  const samples = toFloat64(before.samples).map((value, i) => value - kept[i]!);
  const reach = differenceReach(look);
  return paint({ ...before, samples }, { range: [-reach, reach], dtype: 'float64', alpha: false });
}
