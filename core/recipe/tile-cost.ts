// What one tile of a plan takes, in time and in GPU memory.

import { countOf, inOrder } from '../array/info';
import { bytesPerSample } from '../array/samples';
import type { GpuInfo } from '../gpu/gpu';
import { STAGING_BYTES } from '../gpu/job';
import { tensorBytes, type Tile } from '../gpu/tensor';
import { isNarrow } from '../gpu/transfer';
import { localOperationOf } from '../ops';
import { type Plan, regionsOf } from './task';
import { type Measured, middleOf, RUN_COST, runsIn } from './tile-search';

/** Rough costs of a unit of an operation's work. */
const COST = { hardware: 1 / 1024, software: 4 };
/** So that a tile also fits one ArrayBuffer as float64. */
const LARGEST_BUFFER = 1e9;
/** The pool rounds each buffer up by at most this. */
const ROUNDING = 1.125;

export interface TileCost extends Measured {
  /** Of the tile with its halo. */
  input: number[];
}

/** For buffers that take `held` bytes, and those that stage the input and two results: this tile's, and the last one's. */
export function memoryFor(
  held: number,
  largest: number,
  input: number,
  result: number,
  gpu: GpuInfo,
) {
  const bytes = ROUNDING * (held + Math.min(input, STAGING_BYTES) + 2 * result);
  const most = Math.min(gpu.limits.maxStorageBufferBindingSize, LARGEST_BUFFER);
  return { bytes, fits: bytes <= gpu.memory && largest <= most };
}

const narrowBytes = ({ shape, dtype }: Tile): number =>
  isNarrow(dtype) ? countOf(shape) * bytesPerSample(dtype) : 0;

/** `order` is that in which the tile is written. */
export function tileCost(
  plan: Plan,
  gpu: GpuInfo,
  tile: number[],
  order = plan.array.axes,
): TileCost {
  const { array, steps } = plan;
  const tiles = regionsOf(plan, middleOf(array.shape, tile)).map(({ shape }) => ({
    ...array,
    shape,
  }));
  const [input, output] = [tiles[0]!, tiles.at(-1)!];

  const runs =
    runsIn(input.shape, array.shape) +
    runsIn(inOrder(output, order).shape, inOrder(array, order).shape);
  let cost = countOf(input.shape) + RUN_COST * runs;
  const buffers = [...tiles.map(tensorBytes), narrowBytes(input), narrowBytes(output)];
  for (const [i, { op, settings }] of steps.entries()) {
    const [{ work, haloWork = 0, scratch }, result] = [localOperationOf(op), tiles[i + 1]!];
    const worked = haloWork * countOf(tiles[i]!.shape) + (1 - haloWork) * countOf(result.shape);
    cost += worked * work(settings) * (gpu.software ? COST.software : COST.hardware);
    buffers.push(...scratch(settings, tiles[i]!, result, gpu));
  }

  const held = buffers.reduce((a, b) => a + b);
  const memory = memoryFor(
    held,
    Math.max(...buffers),
    tensorBytes(input),
    tensorBytes(output),
    gpu,
  );
  return { tile, input: input.shape, cost, ...memory };
}
