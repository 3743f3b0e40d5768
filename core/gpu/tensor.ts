import items from '../../shaders/lib/items.wgsl?raw';
import copySource from '../../shaders/samples/copy.wgsl?raw';
import { type ArrayInfo, countOf, type Layout, lengthOf, strideOf } from '../array/info';
import type { Region } from '../array/region';
import { partsOf } from '../array/samples';
import type { Kernel } from './program';
import { groupsFor, type Job } from './job';

export type Tile = Pick<ArrayInfo, 'axes' | 'shape' | 'dtype' | 'alpha'>;

/** A tile on the GPU, as float32 in its array's axis order. A complex sample is two floats. */
export interface Tensor extends Tile {
  buffer: GPUBuffer;
  /** Where it starts in its array. */
  origin: number[];
  /** A difference of 1 in the file's units is a difference of `scale` here. */
  scale: number;
  /** What 0 here is in the file's units, for each part of each channel, if it is not 0. */
  centres?: number[];
}

/** A kernel that spends one invocation on each item. */
export const itemKernel = (name: string, source: string): Kernel => ({
  name,
  source: items + source,
});

const COPY = itemKernel('copy', copySource);
const PIXEL_AXES = ['X', 'Y', 'Z', 'T'] as const;

export const tensorBytes = ({ shape, dtype }: Tile): number => 4 * countOf(shape) * partsOf(dtype);

/** Room for a region of `like`. */
export const emptyLike = (job: Job, like: Tensor, { start, shape }: Region): Tensor => ({
  ...like,
  shape,
  origin: like.origin.map((at, i) => at + start[i]!),
  buffer: job.buffer(tensorBytes({ ...like, shape })),
});

/** The lengths of X, Y, Z and T, as shaders take them. */
export const sizeOf = (layout: Layout) =>
  PIXEL_AXES.map((axis) => lengthOf(layout, axis)) as [x: number, y: number, z: number, t: number];

/** The X, Y, Z and T of an index. */
export const pixelAt = (axes: string, index: number[]): number[] =>
  PIXEL_AXES.map((axis) => index[axes.indexOf(axis)] ?? 0);

/** The floats between neighbours along X, Y, Z and T. */
export const stridesOf = (tensor: Tensor): number[] =>
  PIXEL_AXES.map((axis) => strideOf(tensor, axis) * partsOf(tensor.dtype));

/** The index of the first float of a channel, at `corner`. */
export function offsetOf(tensor: Tensor, channel: number, corner: number[] = []): number {
  const pixel = corner.reduce((sum, at, i) => sum + at * countOf(tensor.shape.slice(i + 1)), 0);
  return (pixel + channel * strideOf(tensor, 'C')) * partsOf(tensor.dtype);
}

/** Fills one channel of `output` from a region of `input`. */
export function copyChannel(
  job: Job,
  input: Tensor,
  region: Region,
  output: Tensor,
  channel: number,
): Promise<void> {
  const size = sizeOf(output);
  return job.run(COPY, {
    params: {
      size,
      parts: partsOf(input.dtype),
      inputStrides: stridesOf(input),
      inputOffset: offsetOf(input, channel, region.start),
      outputStrides: stridesOf(output),
      outputOffset: offsetOf(output, channel),
    },
    buffers: [input.buffer, output.buffer],
    groups: groupsFor(countOf(size)),
  });
}
