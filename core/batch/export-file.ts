import { readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { countOf, describeArray } from '../array/info';
import { contiguousTile, type Region, tilesOf, wholeOf } from '../array/region';
import { bytesPerSample } from '../array/samples';
import { CHUNK_SAMPLES, type Source } from '../array/source';
import { formatOfName, withFile } from '../formats';
import { writeAt } from '../formats/file';
import type { Used } from '../ops/operation';
import { applyPlan, type Context, resolveRecipe } from '../recipe/apply';
import type { Recipe } from '../recipe/recipe';
import { writeAtomically } from './atomic';
import { type ExportOptions, planConversion } from './conversion';
import type { Target } from './outputs';

/** One tile on the GPU, one on its way there and one on its way back. */
const TILES_IN_FLIGHT = 3;

export interface FileJob extends Omit<Target, 'error'> {
  recipe: Recipe;
  axes?: string;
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
  reserve(bytes: number): Promise<void>;
  progress(share: number): void;
}

/** Reads, filters and writes one file, tile by tile. On failure or cancellation it leaves no output. */
export function exportFile(job: FileJob, context: FileContext): Promise<FileReport> {
  return withFile(job.input, job.axes, async (source) => {
    const format = formatOfName(job.output) ?? source.format;
    const { info, notes, apply } = planConversion(source.info, format, job.options);
    await context.reserve(
      countOf(info.shape) * Math.max(bytesPerSample(source.info.dtype), bytesPerSample(info.dtype)),
    );
    const { result, tile, steps, findings } = await filtered(
      source,
      job.recipe,
      context,
      Boolean(apply),
    );

    let [clamped, done] = [0, 0];
    await writeAtomically(job.output, async (file) => {
      const sink = format.create(file, info, extname(job.output).toLowerCase());
      await inParallel(
        tilesOf(wholeOf(source.info.shape), tile),
        context.signal,
        async (region) => {
          const samples = await result.read(region);
          const converted = apply?.(samples) ?? { samples, clamped: 0 };
          sink.write(reshaped(region, source.info.shape, info.shape), converted.samples);
          clamped += converted.clamped;
          done += countOf(region.shape);
          context.progress(done / countOf(info.shape));
        },
      );
      await sink.finish();
      context.signal.throwIfAborted();
      for (const [from, to] of job.sidecars)
        await writeAtomically(to, (copy) => writeAt(copy, readFileSync(from), 0));
    });

    if (clamped > 0) notes.push(`${clamped} values did not fit ${info.dtype} and were clamped`);
    return {
      array: describeArray(source.info),
      axes: source.info.axes,
      steps,
      clamped,
      notes: [...findings, ...notes],
    };
  });
}

async function filtered(source: Source, recipe: Recipe, context: Context, unrounded: boolean) {
  if (recipe.steps.length === 0) {
    return {
      result: source,
      tile: contiguousTile(source.info.shape, CHUNK_SAMPLES),
      steps: [],
      findings: [],
    };
  }
  const { plan, used, notes } = await resolveRecipe(recipe, source, context);
  const result = await applyPlan(plan, source, context, unrounded);
  return {
    result,
    tile: result.tile,
    steps: recipe.steps.map(({ op }, i) => ({ op, ...used[i] })),
    findings: notes,
  };
}

/** Stops at the first failure, and returns only once nothing is running. */
async function inParallel<T>(
  items: Generator<T>,
  signal: AbortSignal,
  work: (item: T) => Promise<void>,
): Promise<void> {
  // Leaving a for-of loop closes the generator, which ends the other lanes too.
  const lane = async () => {
    for (const item of items) {
      signal.throwIfAborted();
      await work(item);
    }
  };
  const outcomes = await Promise.allSettled(Array.from({ length: TILES_IN_FLIGHT }, lane));
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
}

/** The same region in a shape that differs only by axes of length 1. */
function reshaped(region: Region, from: number[], to: number[]): Region {
  const long = from.flatMap((length, i) => (length > 1 ? [i] : []));
  const sources = to.map((length) => (length > 1 ? long.shift()! : -1));
  return {
    start: sources.map((i) => region.start[i] ?? 0),
    shape: sources.map((i) => region.shape[i] ?? 1),
  };
}
