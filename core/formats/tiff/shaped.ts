// The description that Python's tifffile writes by default: {"shape": [5, 3, 512, 512], "axes": "TCYX"}.

import { countOf } from '../../array/info';
import type { Encoding } from './encoding';
import type { Counts } from './series';

/** Nothing if the description is not of that kind, or does not fit the pages. */
export function shapedStack(
  description: string,
  { width, height, samples }: Encoding,
): { counts: Counts; order: string; notes: string[] } | undefined {
  const lengths = /^\{.*"shape": ?\[([\d, ]+)\]/.exec(description)?.[1]?.split(',').map(Number);
  if (!lengths) return undefined;
  const letters = /"axes": ?"(\w+)"/.exec(description)?.[1] ?? '';
  const pages = countOf(lengths) / (width * height * samples);
  const rank = lengths.findIndex((_, i) => countOf(lengths.slice(0, i)) === pages);
  if (rank < 0) return undefined;

  const long = lengths
    .slice(0, rank)
    .flatMap((length, i) => (length > 1 ? [{ length, letter: letters[i] }] : []));
  const given = long.map(({ letter }) => letter ?? '?').join('');
  const isNamed = /^[TZC]*$/.test(given) && new Set(given).size === given.length;
  const axes = isNamed ? given : ['', 'Z', 'TZ', 'TZC'][long.length];
  if (axes === undefined) throw new Error(`its shape, ${lengths.join('×')}, has more than 5 axes`);
  const count = (axis: string) => long[axes.indexOf(axis)]?.length ?? 1;
  return {
    counts: { T: count('T'), Z: count('Z'), C: count('C') },
    order: axes,
    notes:
      isNamed || long.length < 2
        ? []
        : [`it does not name its axes, so its pages are taken as ${axes}`],
  };
}
