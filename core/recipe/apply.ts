import { readInTiles, type Region } from '../array/region';
import { type Samples, widest } from '../array/samples';
import type { Computed, Source } from '../array/source';
import { recycle } from '../array/spares';
import type { Context } from '../ops/operation';
import { type Plan, regionsOf } from './task';
import { tileFor } from './tiling';

/** The result of a plan. */
export async function applyPlan(
  plan: Plan,
  source: Source,
  { compute, signal }: Context,
  unrounded: boolean,
): Promise<Computed> {
  const gpu = await compute.gpuInfo();
  const dtype = unrounded ? widest(source.info.dtype) : source.info.dtype;
  const readTile = async (region: Region): Promise<Samples> => {
    const samples = await source.read(regionsOf(plan, region)[0]!);
    const result = await compute.run({ plan, region, samples, unrounded }, signal);
    recycle(samples);
    return result;
  };
  return {
    info: { ...source.info, dtype },
    read: (region) => readInTiles(region, tileFor(plan, gpu, region.shape), dtype, readTile),
    tile: tileFor(plan, gpu),
  };
}
