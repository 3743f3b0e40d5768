// Turns samples into screen colours. Nothing here flows back into the data.

import { isBig, toFloat64 } from '../../core/array/samples';
import type { Pixels, Ranges } from '../../core/batch/display';
import { type ColourMap, tableOf } from './colours';

export type Range = Ranges[number];

/** How one of the pixels' channels is shown. */
export interface Ink {
  channel: number;
  range: Range;
  map: ColourMap;
}

export interface Look {
  /** Their colours add up. */
  inks: Ink[];
  /** If the last channel is alpha, its full value. */
  opaque?: number;
}

export const inksFor = (maps: ColourMap[], rangeOf: (channel: number) => Range): Ink[] =>
  maps.map((map, channel) => ({ channel, map, range: rangeOf(channel) }));

export const valuesOf = ({ samples }: Pixels): ArrayLike<number> =>
  isBig(samples) ? toFloat64(samples) : samples;

/** A pixel whose every shown sample is missing is transparent. */
export function paint(pixels: Pixels, { inks, opaque }: Look): OffscreenCanvas {
  const { width, height, channels } = pixels;
  const image = new ImageData(width, height);
  const [{ data }, values] = [image, valuesOf(pixels)];
  for (const {
    channel,
    range: [black, white],
    map,
  } of inks) {
    const [table, gain] = [tableOf(map), 255 / (white - black)];
    for (let from = channel, to = 0; from < values.length; from += channels, to += 4) {
      const level = (values[from]! - black) * gain;
      if (Number.isNaN(level)) continue;
      const at = level <= 0 ? 0 : level >= 255 ? 765 : 3 * ((level + 0.5) | 0);
      data[to]! += table[at]!;
      data[to + 1]! += table[at + 1]!;
      data[to + 2]! += table[at + 2]!;
      data[to + 3] = opaque ? (255 * values[from - channel + channels - 1]!) / opaque : 255;
    }
  }
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d')!.putImageData(image, 0, 0);
  return canvas;
}

const paintings = new WeakMap<Pixels, { key: string; canvas: OffscreenCanvas }>();

/** Paints them only if their look has changed. */
export function painted(pixels: Pixels, look: Look): OffscreenCanvas {
  const key = JSON.stringify(look);
  if (paintings.get(pixels)?.key !== key)
    paintings.set(pixels, { key, canvas: paint(pixels, look) });
  return paintings.get(pixels)!.canvas;
}
