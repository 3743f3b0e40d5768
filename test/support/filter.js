import { openGpu } from '../../cli/dawn';
import { readInTiles, wholeOf } from '../../core/array/region';
import { sourceOf } from './arrays';
import { asType } from '../../core/array/convert';
import { FACILITIES } from '../../core/batch/facilities';
import { Resolver } from '../../core/recipe/resolver';
import { Engine } from '../../core/recipe/engine';
import { recipeOf } from '../../core/recipe/recipe';

/** With only the limits that every adapter has, whichever this one is. */
export const gpu = await openGpu({ defaultLimits: true });
export const engine = new Engine(async () => gpu);

/** Runs `work` as if the adapter had other properties. */
export function asIf(properties, work) {
  const { info } = gpu;
  gpu.info = { ...info, ...properties };
  return work().finally(() => (gpu.info = info));
}

/** Runs steps over an array in memory. `memory` is the budget that the tiles are planned for, and `parts` the shape of those that are read. `files` has a source for each fixed path. */
export async function filter(
  info,
  samples,
  steps,
  {
    memory = gpu.info.memory,
    parts,
    files = {},
    compute = engine,
    signal = new AbortController().signal,
  } = {},
) {
  const source = sourceOf(info, () => samples);
  const context = {
    signal,
    compute: {
      gpuInfo: async () => ({ ...gpu.info, memory }),
      run: (task) => compute.run(task, signal),
      perform: (call, _, callbacks) => compute.perform(call, signal, callbacks),
    },
  };
  const resolver = new Resolver(source, {
    ...FACILITIES,
    open: async ({ path }) => ({ ...files[path], close() {} }),
  });
  const { used, notes, dtype, ...resolved } = await resolver.resolve(
    recipeOf(...steps),
    {},
    context,
  );
  const result = asType(await resolved.result(context, false), dtype);
  return {
    samples: await readInTiles(
      wholeOf(result.info.shape),
      parts ?? result.info.shape,
      dtype,
      result.read,
    ),
    info: result.info,
    tile: result.tile,
    used,
    notes,
  };
}
