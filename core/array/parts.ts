// The ways to look at complex samples.

import { isComplex, numbersOf } from './samples';
import type { Source } from './source';

const PARTS = {
  magnitude: Math.hypot,
  'log magnitude': (re: number, im: number) => Math.log10(Math.hypot(re, im)),
  phase: (re: number, im: number) => Math.atan2(im, re),
  'real part': (re: number) => re,
  'imaginary part': (_: number, im: number) => im,
};

export type Part = keyof typeof PARTS;
export const PART_NAMES = Object.keys(PARTS) as [Part, ...Part[]];

export function partsFrom(pairs: ArrayLike<number>, part: Part): Float64Array {
  const take: (re: number, im: number) => number = PARTS[part];
  const values = new Float64Array(pairs.length / 2);
  for (let i = 0; i < values.length; i++) values[i] = take(pairs[2 * i]!, pairs[2 * i + 1]!);
  return values;
}

/** A real source stays as it is. */
export function partOf(source: Source, part: Part): Source {
  if (!isComplex(source.info.dtype)) return source;
  return {
    info: { ...source.info, dtype: 'float64' },
    read: async (region) => partsFrom(numbersOf(await source.read(region)), part),
  };
}
