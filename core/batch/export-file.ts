import { setImmediate } from 'node:timers/promises';
import { countOf, describeArray } from '../array/info';
import { rearranged } from '../array/rearrange';
import { tilesOf, wholeOf } from '../array/region';
import { bytesPerSample } from '../array/samples';
import type { Source } from '../array/source';
import { recycle } from '../array/spares';
import { formatOfName } from '../formats';
import { codecs } from '../formats/codecs';
import type { Format, WritableFormat } from '../formats/format';
import { withFile } from '../formats/open';
import type { Used } from '../ops/operation';
import { inParallel } from '../parallel';
import { applyPlan, type Context, resolveRecipe } from '../recipe/apply';
import type { Recipe } from '../recipe/recipe';
import { type ExportOptions, planConversion } from './conversion';
import { filePerPlane, oneFile } from './destination';
import type { Target } from './outputs';
import { computingPass, copyingPass } from './pass';

export interface FileJob extends Omit<Target, 'error'> {
  recipe: Recipe;
  options: ExportOptions;
}

export interface FileReport {
  /** The input's shape, axes and type, in words. */
  array: string;
  axes: string;
  steps: ({ op: string } & Used)[];
  clamped: number;
  notes: string[];
}

export interface FileContext extends Context {
  /** Waits for room, and gives the number of cores that this file may use. */
  reserve(bytes: number): Promise<number>;
  progress(share: number): void;
}

const formatFor = ({ extension, keepsFormat }: FileJob, own: Format) =>
  (keepsFormat && own.extensions.includes(extension)
    ? own
    : formatOfName(extension)) as WritableFormat;

/** Reads, filters and writes one file, tile by tile. On failure or cancellation it leaves no output. */
export function exportFile(job: FileJob, context: FileContext): Promise<FileReport> {
  return withFile(job.input, async (source) => {
    const format = formatFor(job, source.format);
    const { apply, ...converted } = planConversion(source.info, format, job.options);
    const { info, notes, write } = (job.split ? filePerPlane : oneFile)(
      job,
      format.writer,
      converted.info,
    );
    const sampleBytes = Math.max(bytesPerSample(source.info.dtype), bytesPerSample(info.dtype));
    codecs.cores = await context.reserve(countOf(info.shape) * sampleBytes);
    const { result, tile, steps, findings } = await filtered(
      source,
      job.recipe,
      context,
      Boolean(apply),
    );

    let [clamped, done] = [0, 0];
    const read: Source['read'] = async (region) => {
      const samples = await result.read(region);
      const changed = apply?.(samples) ?? { samples, clamped: 0 };
      clamped += changed.clamped;
      return changed.samples;
    };
    const stored = rearranged({ info: { ...source.info, dtype: info.dtype }, read }, info.axes);
    const pass = tile
      ? computingPass(info, { axes: source.info.axes, shape: tile }, source.info, sampleBytes)
      : copyingPass(info, source.info, sampleBytes, codecs.cores);
    await write(async (sink) => {
      await inParallel(tilesOf(wholeOf(info.shape), pass.tile), pass.inFlight, async (region) => {
        // Work that never waits would keep out the request to cancel.
        await setImmediate();
        context.signal.throwIfAborted();
        const samples = await stored.read(region);
        await sink.write(region, samples);
        recycle(samples);
        context.progress((done += countOf(region.shape)) / countOf(info.shape));
      });
      context.signal.throwIfAborted();
    });

    if (clamped > 0) notes.push(`${clamped} values did not fit ${info.dtype} and were clamped`);
    return {
      array: describeArray(source.info),
      axes: source.info.listed,
      steps,
      clamped,
      notes: [...source.notes, ...findings, ...converted.notes, ...notes],
    };
  });
}

async function filtered(source: Source, recipe: Recipe, context: Context, unrounded: boolean) {
  if (recipe.steps.length === 0) return { result: source, steps: [], findings: [] };
  const { plan, used, notes } = await resolveRecipe(recipe, source, context);
  const result = await applyPlan(plan, source, context, unrounded);
  return {
    result,
    tile: result.tile,
    steps: recipe.steps.map(({ op }, i) => ({ op, ...used[i] })),
    findings: notes,
  };
}
