// What the launches of `box.wgsl` and `slide.wgsl` share.

import float from '../../../shaders/lib/float.wgsl?raw';
import shared from '../../../shaders/mean/pass.wgsl?raw';
import { countOf } from '../../array/info';
import { partsOf } from '../../array/samples';
import type { Job } from '../../gpu/job';
import { itemKernel, type Tensor } from '../../gpu/tensor';
import type { Pass } from './plan';

const LANES = 64;

/** One pass over one tile. It knows nothing of missing samples, except to notice them. */
export interface Passage {
  job: Job;
  input: Tensor;
  output: Tensor;
  sides: number[];
  foundGap: GPUBuffer;
}

export const passKernel = (name: string, source: string) =>
  itemKernel(name, float + shared + source);

/** A power of two that keeps a sum of `count` floats from overflowing. */
export const gainFor = (count: number): number => 2 ** -Math.ceil(Math.log2(count) + 1);

/** The params of `pass.wgsl`, and how many invocations it takes to give every line one. */
export function linesOf({ shape, dtype }: Tensor, { first, end }: Pass) {
  const [outer, inner] = [
    countOf(shape.slice(0, first)),
    countOf(shape.slice(end)) * partsOf(dtype),
  ];
  const lanes = inner < 4 * LANES ? inner : LANES;
  return { params: { outer, inner, lanes }, lines: outer * Math.ceil(inner / lanes) * lanes };
}
