// A small array as numbers to read.

import { shortest } from './convert';
import { type ArrayInfo, countOf, type Layout, positionOf } from './info';
import { rearranged } from './rearrange';
import { wholeOf } from './region';
import { isComplex, toFloat64 } from './samples';
import type { Source } from './source';

export const MOST_LISTED = 1000;

/** A complex number is a pair. */
export interface Numbers extends Layout {
  values: (number | [re: number, im: number])[];
}

export const isListable = ({ shape }: ArrayInfo): boolean => countOf(shape) <= MOST_LISTED;

/** Of float32 samples, each as the shortest decimal that stands for it. */
export async function numbersIn(source: Source, order = source.info.listed): Promise<Numbers> {
  const { info, read } = rearranged(source, order);
  const floats = Array.from(toFloat64(await read(wholeOf(info.shape))), shortest);
  const pairs = () =>
    Array.from(
      { length: floats.length / 2 },
      (_, i) => floats.slice(2 * i, 2 * i + 2) as [number, number],
    );
  return { axes: order, shape: info.shape, values: isComplex(info.dtype) ? pairs() : floats };
}

/** As Python writes it. */
function spell(value: Numbers['values'][number]): string {
  if (typeof value === 'number') return String(value).replace('Infinity', 'inf').toLowerCase();
  return `${spell(value[0])}${value[1] < 0 ? '' : '+'}${spell(value[1])}j`;
}

/** The matrices in the last two axes, each with its place in the others. A vector is a column. */
export function matricesOf({ shape, values }: Numbers): { place: number[]; rows: string[][] }[] {
  const outer = shape.slice(0, -2);
  const [rows = 1, columns = 1] = shape.slice(-2);
  return Array.from({ length: countOf(outer) }, (_, matrix) => ({
    place: positionOf(outer, matrix),
    rows: Array.from({ length: rows }, (_, row) => {
      const first = (matrix * rows + row) * columns;
      return values.slice(first, first + columns).map(spell);
    }),
  }));
}
