// The choices that decide how much time and GPU memory a decomposition takes.

import type { GpuInfo } from '../../gpu/gpu';
import { floatsOf, type MatrixShape } from '../../matrix/matrix';

/** Up to this many rows, the whole space costs less than an iteration. */
const ALWAYS_WHOLE = 128;
/** Above this many, it costs more than several passes. */
const LARGEST_WHOLE = 2500;
/** The copies of the basis that are in use at once. */
const BASIS_COPIES = 6;
/** Shares of the memory budget. The data have theirs only if all of them fit. */
const SHARES = { data: 1 / 2, block: 1 / 8 };
/** Reading the data again costs as much as this many products with them. */
const STREAMING_COST = 4;
/** A Hermitian product costs this share of another. */
const HERMITIAN_COST = 0.6;

/** The rows that are iterated in order to find `rank` of them. The spare ones speed up convergence. */
export function widthFor(rank: number, rows: number): number {
  const width = rank <= 10 ? 32 : 64 * Math.ceil((1.5 * rank + 16) / 64);
  return rows <= ALWAYS_WHOLE || 4 * width > 3 * rows ? rows : width;
}

/** The steps that a photograph needs. They are taken before convergence is first checked. */
export const blindSteps = (rank: number, width: number): number => (width >= 1.9 * rank ? 3 : 4);

const roomFor = (share: number, { memory, limits }: GpuInfo): number =>
  Math.min(share * memory, limits.maxStorageBufferBindingSize) / 4;

export const isResident = (shape: MatrixShape, gpu: GpuInfo): boolean =>
  4 * floatsOf(shape) <= SHARES.data * gpu.memory;

/** The most floats in a block of columns. */
export const blockRoom = (gpu: GpuInfo): number => roomFor(SHARES.block, gpu);

/** How many matrices can be decomposed together at any rank, and without streaming. */
export function batchRoom({ rows, columns, parts }: MatrixShape, gpu: GpuInfo): number {
  const whole = Math.max(columns * rows, BASIS_COPIES * Math.max(rows, 32) ** 2) * parts;
  return Math.max(1, Math.floor(blockRoom(gpu) / whole));
}

/** The floats that are left for bases. Besides the data, a pass has two blocks in hand. */
function workspaceFor(shape: MatrixShape, gpu: GpuInfo): number {
  const data = isResident(shape, gpu) ? floatsOf(shape) : 0;
  return gpu.memory / 4 - data - 2 * Math.min(floatsOf(shape), blockRoom(gpu));
}

/** Where A Aᴴ is too coarse: the whole space takes one more pass over streamed data, and an iteration may take many. */
export function prefersWhole(shape: MatrixShape, gpu: GpuInfo): boolean {
  const square = floatsOf({ ...shape, columns: shape.rows });
  return (
    !isResident(shape, gpu) &&
    shape.rows <= LARGEST_WHOLE &&
    BASIS_COPIES * square <= workspaceFor(shape, gpu)
  );
}

/** Whether to form A Aᴴ. Throws if the basis does not fit the GPU either way. */
export function prefersGram(
  shape: MatrixShape,
  rank: number,
  width: number,
  gpu: GpuInfo,
): boolean {
  const { rows, columns } = shape;
  const [basis, gram] = [
    floatsOf({ ...shape, columns: width }),
    floatsOf({ ...shape, columns: rows }),
  ];
  const budget = workspaceFor(shape, gpu);
  if (basis > roomFor(1, gpu))
    throw new Error(
      `rank ${rank} is more than this GPU's buffers hold; choose a lower one (--rank)`,
    );
  if (BASIS_COPIES * basis > budget) {
    const needed = Math.ceil(
      (4 * BASIS_COPIES * basis) / (1 - SHARES.data - 2 * SHARES.block) / 2 ** 20,
    );
    throw new Error(
      `rank ${rank} needs up to ${needed} MB of GPU memory; allow more (--gpu-memory), or choose a lower rank (--rank)`,
    );
  }
  if (width === rows) return true;
  if (gram > roomFor(1, gpu) || gram + BASIS_COPIES * basis > budget) return false;
  const steps = blindSteps(rank, width);
  const direct = (2 * steps + 3) * width * columns * (isResident(shape, gpu) ? 1 : STREAMING_COST);
  return rows * (HERMITIAN_COST * columns + (steps + 1) * width) < direct;
}
