// Chooses the shape of a plan's tiles. It is pure: the plan, the adapter's limits and the budget decide.
//
// A smaller tile takes less memory and shows progress sooner, but more of it is halo, and its rows lie
// further apart in the file. So the planner shortens, again and again, the axis where that costs least.

import { type ArrayInfo, type Axis, countOf } from '../array/info';
import { clamp } from '../clamp';
import type { GpuInfo } from '../gpu/gpu';
import { localOperationOf } from '../ops';
import type { Plan } from './task';
import { type TileCost, tileCost } from './tile-cost';

/** Enough to keep a GPU busy, and few enough to show progress. SwiftShader's tiles are bounded in work too. */
const [FEWEST_SAMPLES, MOST_SAMPLES, MOST_SOFTWARE_WORK] = [2 ** 16, 2 ** 22, 2 ** 25];
/** Unless memory requires it, halving a tile may raise the whole cost by at most 2 to this power. */
const DEAREST_CUT = 0.25;
/** A pass that takes minutes, of which nearly all goes to reading halos again, is refused. */
const [MOST_WASTE, LONG_PASS] = [100, 2 ** 35];

export interface Tiling extends TileCost {
  /** What all the tiles cost, over what one piece would. */
  waste: number;
}

export interface Wanted {
  /** Of the block to be computed, if not the whole array. */
  shape?: number[];
  /** The order of axes that it is written in, if not the array's. */
  order?: string;
}

/** Throws if the budget is too small, and says what would do well. */
export function tilingFor(plan: Plan, gpu: GpuInfo, wanted: Wanted = {}): Tiling {
  const tiling = search(plan, gpu, wanted);
  if (tiling) return tiling;
  const larger = Array.from({ length: 15 }, (_, i) => 2 ** i).flatMap((megabytes) => {
    const waste = search(plan, { ...gpu, memory: megabytes * 2 ** 20 }, wanted)?.waste;
    return waste ? { megabytes, waste } : [];
  });
  const enough = larger.find(({ waste }) => waste <= 2 * larger.at(-1)!.waste);
  throw new Error(
    enough
      ? `the GPU memory allowed is too little for a tile and its halo; allow more (--gpu-memory ${enough.megabytes}MB), or narrow the window`
      : 'a tile and its halo do not fit the buffers of this GPU; narrow the window',
  );
}

/** Whether tiles that reach across planes would unpack a file's blocks more than twice over. */
export function unpacksAgain(plan: Plan, { axes, shape, block }: ArrayInfo, gpu: GpuInfo): boolean {
  const halos = plan.steps.map(({ op, settings }) => localOperationOf(op).halo(settings));
  if (!block || !halos.some(({ T, Z }) => T || Z)) return false;
  const { tile, input } = tilingFor(plan, gpu);
  const unpacked = input.map((length, i) =>
    Math.min(length + (block[axes[i] as Axis] ?? 1) - 1, shape[i]!),
  );
  return countOf(unpacked) > 2 * countOf(tile);
}

function search(
  plan: Plan,
  gpu: GpuInfo,
  { shape = plan.array.shape, order }: Wanted,
): Tiling | undefined {
  const work = plan.steps.reduce(
    (sum, { op, settings }) => sum + localOperationOf(op).work(settings),
    0,
  );
  const target = gpu.software
    ? clamp(MOST_SOFTWARE_WORK / work, FEWEST_SAMPLES, MOST_SAMPLES)
    : MOST_SAMPLES;
  const measured = (tile: number[]) => tileCost(plan, gpu, tile, order);
  const whole = measured(shape);
  const costOfAll = ({ tile, cost }: TileCost) => (cost * countOf(shape)) / countOf(tile);

  for (let now = whole; ;) {
    const size = now.fits ? 'cost' : 'bytes';
    const [best] = shape
      .flatMap((length, axis) => {
        if (now.tile[axis] === 1 || plan.array.axes[axis] === 'C') return [];
        const next = measured(now.tile.with(axis, shorter(length, now.tile[axis]!)));
        const price = Math.log(costOfAll(next) / costOfAll(now)) / Math.log(now[size] / next[size]);
        return { next, price: next[size] < now[size] ? price : Number.MAX_VALUE };
      })
      .sort((a, b) => a.price - b.price);
    if (now.fits && (countOf(now.tile) <= target || !best || best.price > DEAREST_CUT)) {
      const waste = costOfAll(now) / whole.cost;
      return waste > MOST_WASTE && costOfAll(now) > LONG_PASS ? undefined : { ...now, waste };
    }
    if (!best) return undefined;
    now = best.next;
  }
}

/** The next length that cuts an axis evenly. */
const shorter = (length: number, tile: number): number =>
  Math.min(tile - 1, Math.ceil(length / Math.ceil(1.2 * Math.ceil(length / tile))));
