import type { Rectangle } from './camera';
import type { Tile } from './layer';
import { type Range, valuesOf } from './paint';

const MOST_PIXELS = 2 ** 14;
const MOST_BINS = 128;

/** An even selection of the finite samples that are visible, sorted. */
export function visibleSamples(
  tiles: Tile[],
  visible: Rectangle,
  channels: number[],
): Float64Array {
  const chosen: number[] = [];
  const spans = tiles.map(({ view, pixels }) => {
    const span = (from: number, length: number, most: number) =>
      [
        Math.max(0, Math.floor(from / view.step)),
        Math.min(most, (from + length) / view.step),
      ] as const;
    return [
      span(visible.left - view.left, visible.width, pixels.width),
      span(visible.top - view.top, visible.height, pixels.height),
    ] as const;
  });
  const count = spans.reduce(
    (sum, [[left, right], [top, bottom]]) => sum + (right - left) * (bottom - top),
    0,
  );
  const step = Math.ceil(Math.sqrt(count / MOST_PIXELS)) | 1;
  for (const [i, { pixels }] of tiles.entries()) {
    const [values, [[left, right], [top, bottom]]] = [valuesOf(pixels), spans[i]!];
    for (let y = top; y < bottom; y += step)
      for (let x = left; x < right; x += step)
        for (const channel of channels)
          chosen.push(values[(y * pixels.width + x) * pixels.channels + channel]!);
  }
  return new Float64Array(chosen.filter(Number.isFinite)).sort();
}

/** Each bin's height from 0 to 1, as the root of its count. A bin holds a whole number of integers, so that there is no comb. */
export function histogramOf(
  samples: Float64Array,
  [low, high]: Range,
): { heights: number[]; bins: number } {
  const even = (high - low) / MOST_BINS;
  const width = samples.every(Number.isInteger) ? Math.ceil(even) : even;
  const bins = (high - low) / width;
  const counts = Array<number>(Math.floor(bins) + 1).fill(0);
  for (const value of samples)
    if (value >= low && value <= high) counts[Math.floor((value - low) / width)]!++;
  const most = Math.max(1, ...counts);
  return { heights: counts.map((count) => Math.sqrt(count / most)), bins };
}
