import { countOf } from '../array/info';
import { paste, type Region, tilesOf, within } from '../array/region';
import { allocate, type Samples, widest } from '../array/samples';
import type { Source } from '../array/source';
import { recycle } from '../array/spares';
import { type Survey, survey } from '../array/survey';
import { frameFor } from '../gpu/transfer';
import { operationOf } from '../ops';
import type { Used } from '../ops/operation';
import type { Recipe } from './recipe';
import { type Compute, type Plan, regionsOf } from './task';
import { tileFor } from './tiling';

export interface Resolved {
  plan: Plan;
  /** For each step. */
  used: Used[];
  notes: string[];
}

export interface Context {
  compute: Compute;
  signal: AbortSignal;
}

/** Settles a recipe's automatic values. Each step looks at what the steps before it produce. */
export async function resolveRecipe(
  recipe: Recipe,
  source: Source,
  context: Context,
  known?: Survey,
): Promise<Resolved> {
  const { axes, shape, dtype, alpha } = source.info;
  const original = known ?? (await survey(source));
  const plan: Plan = {
    array: { axes, shape, dtype, alpha },
    frame: frameFor(source.info, original),
    steps: [],
  };
  const resolved: Resolved = { plan, used: [], notes: [] };
  for (const { op, ...values } of recipe.steps) {
    const seen =
      plan.steps.length === 0
        ? original
        : await survey(await applyPlan(plan, source, context, true));
    const { settings, used, notes } = operationOf(op)!.resolve(values, source.info, seen);
    plan.steps.push({ op, settings });
    resolved.used.push(used);
    resolved.notes.push(...notes);
  }
  return resolved;
}

/** The result of a plan, computed as it is read. Reading it in blocks of `tile` wastes least. */
export async function applyPlan(
  plan: Plan,
  source: Source,
  { compute, signal }: Context,
  unrounded = false,
): Promise<Source & { tile: number[] }> {
  const gpu = await compute.gpuInfo();
  const dtype = unrounded ? widest(source.info.dtype) : source.info.dtype;

  const readTile = async (region: Region): Promise<Samples> => {
    const samples = await source.read(regionsOf(plan, region)[0]!);
    const result = await compute.run({ plan, region, samples, unrounded }, signal);
    recycle(samples);
    return result;
  };
  const read = async (region: Region): Promise<Samples> => {
    const parts = [...tilesOf(region, tileFor(plan, gpu, region.shape))];
    if (parts.length === 1) return readTile(region);
    const block = { shape: region.shape, dtype, samples: allocate(dtype, countOf(region.shape)) };
    for (const part of parts) paste(block, within(part, region), await readTile(part));
    return block.samples;
  };
  return { info: { ...source.info, dtype }, read, tile: tileFor(plan, gpu) };
}
