// A smaller tile takes less memory and shows progress sooner, but more of what it reads is read again, and its
// rows lie further apart in the file. So the search shortens, again and again, the axis where that costs least.

import { countOf } from '../array/info';

/** Unless memory requires it, halving a tile may raise the whole cost by at most 2 to this power. */
const DEAREST_CUT = 0.25;
/** Roughly what a call to read or write costs. */
export const RUN_COST = 1024;

export interface Measured {
  tile: number[];
  /** In the time that one sample takes from the file to the GPU. */
  cost: number;
  /** Of GPU memory. */
  bytes: number;
  fits: boolean;
}

/** How many contiguous runs a block of an array makes. */
export function runsIn(block: number[], array: number[]): number {
  const lastCut = block.findLastIndex((length, i) => length < array[i]!);
  return countOf(block.filter((_, i) => i < lastCut));
}

/** A tile in the middle of an array, where its halo is the largest. */
export const middleOf = (shape: number[], tile: number[]) => ({
  start: shape.map((length, i) => Math.floor((length - tile[i]!) / 2)),
  shape: tile,
});

/** The next length that cuts an axis evenly. */
const shorter = (length: number, tile: number): number =>
  Math.min(tile - 1, Math.ceil(length / Math.ceil(1.2 * Math.ceil(length / tile))));

/** Gives nothing if no tile of at least `least` fits. `total` is the cost of all the tiles, and `waste` that over one piece's. */
export function searchTiles<T extends Measured>(
  shape: number[],
  least: number[],
  measure: (tile: number[]) => T,
  isSmall: (measured: T) => boolean,
): (T & { total: number; waste: number }) | undefined {
  const whole = measure(shape);
  const totalOf = ({ tile, cost }: T) => (cost * countOf(shape)) / countOf(tile);
  const chosen = (now: T) => ({ ...now, total: totalOf(now), waste: totalOf(now) / whole.cost });

  for (let now = whole; ;) {
    if (now.fits && isSmall(now)) return chosen(now);
    const size = now.fits ? 'cost' : 'bytes';
    const [best] = shape
      .flatMap((length, axis) => {
        if (now.tile[axis]! <= least[axis]!) return [];
        const next = measure(
          now.tile.with(axis, Math.max(least[axis]!, shorter(length, now.tile[axis]!))),
        );
        const price = Math.log(totalOf(next) / totalOf(now)) / Math.log(now[size] / next[size]);
        return { next, price: next[size] < now[size] ? price : Number.MAX_VALUE };
      })
      .sort((a, b) => a.price - b.price);
    if (now.fits && (!best || best.price > DEAREST_CUT)) return chosen(now);
    if (!best) return undefined;
    now = best.next;
  }
}
