// What one tile of a plan takes, in time and in GPU memory.

import { countOf, inOrder, type Layout } from '../array/info';
import { bytesPerSample } from '../array/samples';
import type { GpuInfo } from '../gpu/gpu';
import { STAGING_BYTES } from '../gpu/job';
import { tensorBytes, type Tile } from '../gpu/tensor';
import { isNarrow } from '../gpu/transfer';
import { localOperationOf } from '../ops';
import { type Plan, regionsOf } from './task';

/** Rough costs of a call to read or write, and of a unit of an operation's work. */
const COST = { run: 1024, hardware: 1 / 1024, software: 4 };
/** So that a tile also fits one ArrayBuffer as float64. */
const LARGEST_BUFFER = 1e9;
/** The pool rounds each buffer up by at most this. */
const ROUNDING = 1.125;

export interface TileCost {
  tile: number[];
  /** Of the tile with its halo. */
  input: number[];
  /** In the time that one sample takes from the file to the GPU. */
  cost: number;
  /** Of GPU memory. */
  bytes: number;
  fits: boolean;
}

/** How many contiguous runs a block of an array makes. */
function runsIn(block: Layout, array: Layout, order: string): number {
  const [part, all] = [inOrder(block, order).shape, inOrder(array, order).shape];
  const lastCut = part.findLastIndex((length, i) => length < all[i]!);
  return countOf(part.filter((_, i) => i < lastCut));
}

const narrowBytes = ({ shape, dtype }: Tile): number =>
  isNarrow(dtype) ? countOf(shape) * bytesPerSample(dtype) : 0;

/** Of a tile in the middle of the array, whose halo is the largest. `order` is that in which it is written. */
export function tileCost(
  plan: Plan,
  gpu: GpuInfo,
  tile: number[],
  order = plan.array.axes,
): TileCost {
  const { array, steps } = plan;
  const start = array.shape.map((length, i) => Math.floor((length - tile[i]!) / 2));
  const tiles = regionsOf(plan, { start, shape: tile }).map(({ shape }) => ({ ...array, shape }));
  const [input, output] = [tiles[0]!, tiles.at(-1)!];

  const runs = runsIn(input, array, array.axes) + runsIn(output, array, order);
  let cost = countOf(input.shape) + COST.run * runs;
  // One buffer stages the input, and two the results: this tile's, and the last one's.
  const staging = [
    Math.min(tensorBytes(input), STAGING_BYTES),
    tensorBytes(output),
    tensorBytes(output),
  ];
  const buffers = [...tiles.map(tensorBytes), narrowBytes(input), narrowBytes(output), ...staging];
  for (const [i, { op, settings }] of steps.entries()) {
    const [{ work, scratch }, result] = [localOperationOf(op), tiles[i + 1]!];
    cost += countOf(result.shape) * work(settings) * (gpu.software ? COST.software : COST.hardware);
    buffers.push(...scratch(settings, tiles[i]!, result, gpu));
  }

  const bytes = ROUNDING * buffers.reduce((a, b) => a + b);
  const largest = Math.min(gpu.limits.maxStorageBufferBindingSize, LARGEST_BUFFER);
  const fits = bytes <= gpu.memory && Math.max(...buffers) <= largest;
  return { tile, input: input.shape, cost, bytes, fits };
}
