import { countOf, inOrder } from '../array/info';
import { cut, grow, readInTiles, type Region, within } from '../array/region';
import { type Dtype, floatFor, isComplex, type Samples, widest } from '../array/samples';
import type { Computed, Source } from '../array/source';
import { adopt, recycle, surrender } from '../array/spares';
import { type GpuInfo, OutOfMemory } from '../gpu/gpu';
import type { Context } from '../ops/operation';
import { untilAborted } from '../parallel';
import { changed, framed } from './frame';
import { type Plan, regionsOf } from './task';
import { tilingFor } from './tiling';

/** The result of a plan. If the GPU runs out of memory, it goes on in tiles of half the size. */
export function applyPlan(
  plan: Plan,
  source: Source,
  gpu: GpuInfo,
  context: Context,
  unrounded: boolean,
): Computed {
  const { array, frame } = plan;
  const dtype = unrounded ? (frame ? widest : floatFor)(array.dtype) : array.dtype;
  const { tile } = tilingFor(plan, gpu);

  // Settings, frames and alpha all count channels from the first, so a tile is computed with every one.
  const withAllChannels = (region: Region) => grow(region, { C: Infinity }, array);

  const read = (region: Region): Promise<Samples> => {
    const { tile, bytes } = tilingFor(plan, gpu, withAllChannels(region));
    return readInTiles(region, tile, dtype, async (part) => {
      const full = withAllChannels(part);
      if (countOf(full.shape) > countOf(part.shape))
        return cut({ shape: full.shape, dtype, samples: await read(full) }, within(part, full));
      const result = await computeTile(plan, source, part, dtype, context);
      if (result) return adopt(result);
      gpu = { ...gpu, memory: Math.min(gpu.memory, bytes / 2) };
      try {
        tilingFor(plan, gpu, part);
      } catch {
        throw new OutOfMemory();
      }
      return read(part);
    });
  };
  return {
    info: { ...source.info, dtype },
    read,
    tile,
    tileIn: (order) =>
      inOrder({ ...array, shape: tilingFor(plan, gpu, { order }).tile }, order).shape,
  };
}

async function computeTile(
  plan: Plan,
  source: Source,
  region: Region,
  dtype: Dtype,
  { compute, signal }: Context,
): Promise<Samples | undefined> {
  const run = (samples: Samples, dtype: Dtype) =>
    untilAborted(
      compute.run({ plan, region, dtype, transfer: surrender(samples), samples }, signal),
      signal,
    );
  const { array, frame } = plan;
  const needed = regionsOf(plan, region)[0]!;
  const samples = await source.read(needed);
  if (!frame) return run(samples, dtype);

  const input = { ...array, shape: needed.shape };
  const own = cut({ ...input, samples }, within(region, needed));
  const running = run(framed(input, samples, frame), isComplex(dtype) ? 'complex64' : 'float32');
  recycle(samples);
  const after = (await running) as Float32Array | undefined;
  if (!after) return undefined;
  const result = changed({ ...array, shape: region.shape }, own, after, frame, dtype);
  recycle(adopt(after));
  if (result !== own) recycle(own);
  return result;
}
