// Moves tiles between their stored type and float32 on the GPU.

import packSource from '../../shaders/samples/pack.wgsl?raw';
import unpackSource from '../../shaders/samples/unpack.wgsl?raw';
import { countOf } from '../array/info';
import {
  bytesPerSample,
  type Dtype,
  integerRange,
  isInteger,
  type Samples,
} from '../array/samples';
import { groupsFor, type Job } from './job';
import type { Readback } from './readback';
import { itemKernel, type Tensor } from './tensor';

const PACK = itemKernel('pack', packSource);
const UNPACK = itemKernel('unpack', unpackSource);

/** Integers of 8 and 16 bits travel as they are, and float32 holds them exactly. */
export const isNarrow = (dtype: Dtype): boolean => isInteger(dtype) && bytesPerSample(dtype) <= 2;

/** `samples` are narrow integers or float32. */
export async function uploadAsFloats(job: Job, samples: Samples, dtype: Dtype): Promise<GPUBuffer> {
  const stored = await job.upload(samples);
  if (!isNarrow(dtype)) return stored;
  const [count, bits] = [samples.length, 8 * bytesPerSample(dtype)];
  const buffer = job.buffer(4 * count);
  await job.run(UNPACK, {
    params: { count, bits, isSigned: Number(dtype.startsWith('int')) },
    buffers: [stored, buffer],
    groups: groupsFor(count),
  });
  return buffer;
}

export const toGpu = async (
  job: Job,
  tile: Omit<Tensor, 'buffer'>,
  samples: Samples,
): Promise<Tensor> => ({
  ...tile,
  buffer: await uploadAsFloats(job, samples, tile.dtype),
});

/** `dtype` is narrow, or made of float32. */
export async function fromGpu(
  job: Job,
  { buffer, shape }: Tensor,
  dtype: Dtype,
): Promise<Readback> {
  const count = countOf(shape);
  const bytes = count * bytesPerSample(dtype);
  if (!isNarrow(dtype)) return job.readBack(buffer, bytes);
  const words = job.buffer(bytes);
  await job.run(PACK, {
    params: { count, bits: 8 * bytesPerSample(dtype), range: integerRange(dtype).map(Number) },
    buffers: [buffer, words],
    groups: groupsFor(bytes / 4),
  });
  return job.readBack(words, bytes);
}
