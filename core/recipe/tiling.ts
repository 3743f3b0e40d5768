// Chooses the shape of a plan's tiles. It is pure: the plan, the adapter's limits and the budget decide.

import { type ArrayInfo, countOf } from '../array/info';
import { unpackedFor } from '../array/unpacked';
import { clamp } from '../clamp';
import type { GpuInfo } from '../gpu/gpu';
import { localOperationOf } from '../ops';
import type { Plan } from './task';
import { type TileCost, tileCost } from './tile-cost';
import { searchTiles } from './tile-search';

/** Enough to keep a GPU busy, and few enough to show progress. SwiftShader's tiles are bounded in work too. */
const [FEWEST_SAMPLES, MOST_SAMPLES, MOST_SOFTWARE_WORK] = [2 ** 16, 2 ** 22, 2 ** 25];
/** A pass that takes minutes, of which nearly all goes to reading halos again, is refused. */
const [MOST_WASTE, LONG_PASS] = [100, 2 ** 35];

interface Tiling extends TileCost {
  /** What all the tiles cost, over what one piece would. */
  waste: number;
}

interface Wanted {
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
export function unpacksAgain(plan: Plan, info: ArrayInfo, gpu: GpuInfo): boolean {
  const halos = plan.steps.map(({ op, settings }) => localOperationOf(op).halo(settings));
  if (!info.block || !halos.some(({ T, Z }) => T || Z)) return false;
  const { tile, input } = tilingFor(plan, gpu);
  return unpackedFor(input, info) > 2 * countOf(tile);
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
  const tiling = searchTiles(
    shape,
    shape.map((length, axis) => (plan.array.axes[axis] === 'C' ? length : 1)),
    (tile) => tileCost(plan, gpu, tile, order),
    ({ tile }) => countOf(tile) <= target,
  );
  return tiling && tiling.waste > MOST_WASTE && tiling.total > LONG_PASS ? undefined : tiling;
}
