import { rgb } from 'd3-color';
import {
  interpolateCividis,
  interpolateInferno,
  interpolateMagma,
  interpolateRdBu,
  interpolateTurbo,
  interpolateViridis,
} from 'd3-scale-chromatic';

const tint =
  (...parts: number[]) =>
  (share: number) =>
    `rgb(${parts.map((part) => Math.round(255 * part * share))})`;

/** Each gives the CSS colour for a share from 0 to 1. */
export const COLOUR_MAPS = {
  Grey: tint(1, 1, 1),
  Inverted: (share: number) => tint(1, 1, 1)(1 - share),
  Viridis: interpolateViridis,
  Magma: interpolateMagma,
  Inferno: interpolateInferno,
  Cividis: interpolateCividis,
  Turbo: interpolateTurbo,
  'Blue to red': (share: number) => interpolateRdBu(1 - share),
  Red: tint(1, 0, 0),
  Green: tint(0, 1, 0),
  Blue: tint(0, 0, 1),
  Cyan: tint(0, 1, 1),
  Magenta: tint(1, 0, 1),
  Yellow: tint(1, 1, 0),
};

export type ColourMap = keyof typeof COLOUR_MAPS;

export const RGB: ColourMap[] = ['Red', 'Green', 'Blue'];
/** For a composite's channels. The first two can be told apart with any common colour blindness. */
export const MIXED: ColourMap[] = ['Green', 'Magenta', 'Blue', 'Yellow', 'Cyan', 'Red', 'Grey'];

const tables = new Map<ColourMap, Uint8Array>();

/** Red, green and blue for each of 256 levels. */
export function tableOf(name: ColourMap): Uint8Array {
  const colourAt = (level: number) => {
    const { r, g, b } = rgb(COLOUR_MAPS[name](level / 255));
    return [r, g, b];
  };
  return tables.getOrInsertComputed(name, () =>
    Uint8Array.from(Array(256).keys().flatMap(colourAt)),
  );
}
