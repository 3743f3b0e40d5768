// Moves tiles between their stored type and float32 on the GPU.
//
// Integers of 8 and 16 bits travel as they are, and float32 holds them exactly. Every other type is
// shifted and scaled into float32's best range here, and gets back only the *change* that the GPU made.
// So a sample that a filter leaves alone keeps all of its bits, however wide its type.

import packSource from '../../shaders/samples/pack.wgsl?raw';
import unpackSource from '../../shaders/samples/unpack.wgsl?raw';
import { convert, roundEven } from '../array/convert';
import { type ArrayInfo, countOf, strideOf } from '../array/info';
import {
  bytesPerSample,
  type Dtype,
  integerRange,
  isBig,
  isInteger,
  partsOf,
  type Samples,
  samplesOf,
  toFloat64,
} from '../array/samples';
import { quantile, spreadOf, type Survey } from '../array/survey';
import { clamp } from '../clamp';
import { groupsFor, type Job } from './job';
import { itemKernel, type Tensor } from './tensor';

const PACK = itemKernel('pack', packSource);
const UNPACK = itemKernel('unpack', unpackSource);

/** The GPU holds (value − centre) · scale, with a centre for each part of each channel. */
export interface Frame {
  centres: number[];
  scale: number;
}

type Tile = Pick<ArrayInfo, 'axes' | 'shape' | 'dtype' | 'alpha'>;

const isNarrow = (dtype: Dtype): boolean => isInteger(dtype) && bytesPerSample(dtype) <= 2;

export function frameFor({ dtype, alpha }: ArrayInfo, survey: Survey): Frame {
  const components = survey.flat();
  if (isNarrow(dtype)) return { centres: components.map(() => 0), scale: 1 };
  const signal = alpha ? components.slice(0, -1) : components;
  const centres = components.map(({ sorted }, i) =>
    i < signal.length ? quantile(sorted, 0.5) : 0,
  );
  const size =
    signal.reduce((most, each) => Math.max(most, spreadOf(each)), 0) || Math.abs(centres[0]!) || 1;
  return { centres, scale: 2 ** -clamp(Math.round(Math.log2(size)), -1000, 1000) };
}

export async function toGpu(job: Job, tile: Tile, samples: Samples, frame: Frame): Promise<Tensor> {
  const tensor = { ...tile, scale: frame.scale };
  if (!isNarrow(tile.dtype))
    return { ...tensor, buffer: await job.upload(framed(tile, toFloat64(samples), frame)) };
  const [count, bits] = [samples.length, 8 * bytesPerSample(tile.dtype)];
  const buffer = job.buffer(4 * count);
  await job.run(UNPACK, {
    params: { count, bits, isSigned: Number(tile.dtype.startsWith('int')) },
    buffers: [await job.upload(samples), buffer],
    groups: groupsFor(count),
  });
  return { ...tensor, buffer };
}

/** `original` gives the same region as it was before the GPU changed it. */
export async function fromGpu(
  job: Job,
  tensor: Tensor,
  frame: Frame,
  original: () => Samples,
  unrounded: boolean,
): Promise<Samples> {
  const { dtype } = tensor;
  const count = countOf(tensor.shape) * partsOf(dtype);
  if (isNarrow(dtype) && !unrounded) {
    const bytes = count * bytesPerSample(dtype);
    const words = job.buffer(bytes);
    await job.run(PACK, {
      params: { count, bits: 8 * bytesPerSample(dtype), range: integerRange(dtype).map(Number) },
      buffers: [tensor.buffer, words],
      groups: groupsFor(bytes / 4),
    });
    return samplesOf(dtype, await job.download(words, bytes));
  }

  const after = new Float32Array((await job.download(tensor.buffer, 4 * count)).buffer);
  const samples = original();
  const values = toFloat64(samples);
  const before = framed(tensor, values, frame);
  const keepsBigInts = isBig(samples) && !unrounded;
  for (let i = 0; i < count; i++) {
    const change = (after[i]! - before[i]!) / frame.scale;
    if (!change) continue; // also NaN, which a missing sample gives
    if (keepsBigInts) samples[i] = samples[i]! + BigInt(roundEven(change));
    else values[i] = values[i]! + change;
  }
  if (keepsBigInts) return samples;
  return unrounded ? values : convert(values, dtype).samples;
}

function framed(tile: Tile, values: Float64Array, { centres, scale }: Frame): Float32Array {
  const result = new Float32Array(values.length);
  const parts = partsOf(tile.dtype);
  const channelLength = strideOf(tile, 'C') * parts;
  for (
    let start = 0, first = 0;
    start < values.length;
    start += channelLength, first = (first + parts) % centres.length
  ) {
    for (let part = 0; part < parts; part++) {
      const centre = centres[first + part]!;
      for (let i = start + part; i < start + channelLength; i += parts)
        result[i] = (values[i]! - centre) * scale;
    }
  }
  return result;
}
