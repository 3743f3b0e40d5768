import { countOf, lengthOf } from '../array/info';
import { partsOf } from '../array/samples';
import type { GpuInfo } from '../gpu/gpu';
import { localOperationOf } from '../ops';
import { type Plan, regionsOf } from './task';

/** Enough to keep each kind of adapter busy, and few enough to show progress. */
const TILE_SAMPLES = { hardware: 1 << 22, software: 1 << 18 };
/** Rows are cut before columns, which keeps reads contiguous, until the halo would be too large a share. */
const FEWEST_FULL_ROWS = 128;
const SMALLEST_SIDE = 16;

/** The shape of the tiles in which a plan computes a block of `shape`, within the GPU's memory and binding limits. */
export function tileFor(plan: Plan, gpu: GpuInfo, shape = plan.array.shape): number[] {
  const tile = [...shape];
  const target = gpu.software ? TILE_SAMPLES.software : TILE_SAMPLES.hardware;
  for (;;) {
    const buffers = buffersFor(plan, tile, gpu);
    const bytes = buffers.reduce((a, b) => a + b);
    const fits =
      bytes <= gpu.memory && Math.max(...buffers) <= gpu.limits.maxStorageBufferBindingSize;
    const axis = axisToCut(plan.array.axes, tile);
    if (fits && (countOf(tile) <= target || axis < 0)) return tile;
    if (axis < 0) {
      const needed = Math.ceil(bytes / 2 ** 20);
      throw new Error(
        `it needs ${needed} MB of GPU memory at once; allow more (--gpu-memory) or search a smaller window`,
      );
    }
    tile[axis] = Math.ceil(tile[axis]! / 2);
  }
}

/** The sizes of the buffers for a tile in the middle of the array, with the pool's rounding. */
function buffersFor(plan: Plan, tile: number[], gpu: GpuInfo): number[] {
  const { array, steps } = plan;
  const start = array.shape.map((length, i) => Math.floor((length - tile[i]!) / 2));
  const counts = regionsOf(plan, { start, shape: tile }).map(({ shape }) => countOf(shape));
  const tensors = counts.map((count) => 4 * partsOf(array.dtype) * count);
  const scratch = steps.map(
    ({ op, settings }, i) =>
      (localOperationOf(op).scratchBytes(settings, gpu) * counts[i + 1]!) / lengthOf(array, 'C'),
  );
  return [...tensors, ...scratch, tensors[0]!, tensors.at(-1)!].map((bytes) => 1.125 * bytes);
}

function axisToCut(axes: string, tile: number[]): number {
  const [y, x] = [axes.indexOf('Y'), axes.indexOf('X')];
  const stack = tile.findIndex((length, i) => length > 1 && 'TZ'.includes(axes[i]!));
  if (stack >= 0 && stack < Math.max(y, x)) return stack;
  const [height, width] = [tile[y] ?? 1, tile[x] ?? 1];
  if (height > FEWEST_FULL_ROWS) return y;
  if (Math.max(height, width) > SMALLEST_SIDE) return height > width ? y : x;
  return stack;
}
