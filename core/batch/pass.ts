// How an export passes over its array: in what tiles, and how many at a time.

import { type ArrayInfo, countOf, inOrder, type Layout, longAxes } from '../array/info';
import { balancedTile } from '../array/rearrange';
import { clamp } from '../clamp';

/** One tile on the GPU or being read, one on its way there and one on its way back. */
const FEWEST_IN_FLIGHT = 3;
const [TILE_BYTES, BYTES_IN_FLIGHT] = [2 ** 21, 3 * 2 ** 24];

export interface Pass {
  /** In the order that is written. */
  tile: number[];
  inFlight: number;
}

/** With no recipe. Whole blocks are read where they can be, and enough at once to unpack on every core. */
export function copyingPass(
  written: Layout,
  read: ArrayInfo,
  sampleBytes: number,
  cores: number,
): Pass {
  const block =
    countOf(Object.values(read.block ?? {})) * sampleBytes <= BYTES_IN_FLIGHT / 2 ? read.block : {};
  const budget = (longAxes(written) === longAxes(read) ? TILE_BYTES : 2 * TILE_BYTES) / sampleBytes;
  const tile = balancedTile(written, read.axes, budget, block);
  const affordable = Math.floor(BYTES_IN_FLIGHT / (countOf(tile) * sampleBytes));
  return { tile, inFlight: clamp(cores, FEWEST_IN_FLIGHT, Math.max(affordable, FEWEST_IN_FLIGHT)) };
}

/** `computed` is the recipe's own tile. If the axes change order, tiles stay wide, or they would be mostly halo. */
export function computingPass(
  written: Layout,
  computed: Layout,
  read: Layout,
  sampleBytes: number,
): Pass {
  const tile =
    longAxes(written) === longAxes(read)
      ? inOrder(computed, written.axes).shape
      : balancedTile(written, read.axes, BYTES_IN_FLIGHT / 4 / sampleBytes, { Y: 128, X: 128 });
  return { tile, inFlight: FEWEST_IN_FLIGHT };
}
