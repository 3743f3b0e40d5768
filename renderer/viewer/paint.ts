// Turns samples into screen colours. Nothing here flows back into the data.

import { isBig, toFloat64 } from '../../core/array/samples';
import type { Pixels, Ranges } from '../../core/preview/display';
import { type ColourMap, RGB, tableOf } from './colours';

export type Range = Ranges[number];
type Values = ArrayLike<number>;

/** How one of the pixels' channels is shown. */
interface Ink {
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

export const valuesOf = ({ samples }: Pixels): Values =>
  isBig(samples) ? toFloat64(samples) : samples;

function addInk(data: Uint8ClampedArray, values: Values, channels: number, ink: Ink): void {
  const [black, white] = ink.range;
  const [table, gain] = [tableOf(ink.map), 255 / (white - black)];
  for (let from = ink.channel, to = 0; from < values.length; from += channels, to += 4) {
    const level = (values[from]! - black) * gain;
    if (Number.isNaN(level)) continue;
    const at = level <= 0 ? 0 : level >= 255 ? 765 : 3 * ((level + 0.5) | 0);
    data[to]! += table[at]!;
    data[to + 1]! += table[at + 1]!;
    data[to + 2]! += table[at + 2]!;
    data[to + 3] = 255;
  }
}

/** A photo's three inks share their range and need no tables, so one pass takes a third of the time. */
function addColours(data: Uint8ClampedArray, values: Values, channels: number, ink: Ink): void {
  const [black, white] = ink.range;
  const gain = 255 / (white - black);
  for (let from = 0, to = 0; from < values.length; from += channels, to += 4) {
    const red = (data[to] = (values[from]! - black) * gain);
    const green = (data[to + 1] = (values[from + 1]! - black) * gain);
    const blue = (data[to + 2] = (values[from + 2]! - black) * gain);
    data[to + 3] = Number.isNaN(red) && Number.isNaN(green) && Number.isNaN(blue) ? 0 : 255;
  }
}

/** A pixel whose every shown sample is missing is transparent. */
export function paint(pixels: Pixels, { inks, opaque }: Look): OffscreenCanvas {
  const { width, height, channels } = pixels;
  const image = new ImageData(width, height);
  const [{ data }, values] = [image, valuesOf(pixels)];
  if (String(inks.map(({ map }) => map)) === String(RGB))
    addColours(data, values, channels, inks[0]!);
  else for (const ink of inks) addInk(data, values, channels, ink);
  if (opaque)
    for (let from = channels - 1, to = 3; from < values.length; from += channels, to += 4)
      data[to] = (data[to]! * values[from]!) / opaque;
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
