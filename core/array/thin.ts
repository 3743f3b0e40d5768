import { blockSource } from './blocks';
import { type Axis, countOf } from './info';
import { paste, type PerAxis, tilesOf, wholeOf } from './region';
import { allocate } from './samples';
import type { Source } from './source';

/** A smaller array made of evenly spread runs along some axes: `[how many, how long]`. Runs start at multiples of their length. */
export async function thinned(
  { info, read }: Source,
  runs: PerAxis<[count: number, length: number]>,
): Promise<Source> {
  const picks = info.shape.map((all, i) => {
    const [count, length] = runs[info.axes[i] as Axis] ?? [1, all];
    return count * length < all ? { count, length, all } : { count: 1, length: all, all };
  });
  const shape = picks.map(({ count, length }) => count * length);
  const block = { shape, dtype: info.dtype, samples: allocate(info.dtype, countOf(shape)) };
  for (const part of tilesOf(
    wholeOf(shape),
    picks.map(({ length }) => length),
  )) {
    const start = picks.map(
      ({ count, length, all }, i) =>
        length * Math.floor(((part.start[i]! / length + 0.5) * Math.floor(all / length)) / count),
    );
    paste(block, part, await read({ start, shape: part.shape }));
  }
  return blockSource({ ...info, shape }, shape, () => block.samples);
}
