import { existsSync, readFileSync, renameSync } from 'node:fs';
import { version } from '../../package.json';
import { isSame } from '../algebra/shape';
import { asListed, countOf, describeArray } from '../array/info';
import type { Quality } from '../array/quality';
import { describeNotFinite } from '../array/statistics';
import { Mishap } from '../errors';
import { codecs } from '../formats/codecs';
import { closeAfter } from '../formats/file';
import { type OpenFile, withFile } from '../formats/open';
import { type Context, during, type Used } from '../ops/operation';
import { untilAborted } from '../parallel';
import { approximates, calculates, describeResult, type Recipe } from '../recipe/recipe';
import { Resolver } from '../recipe/resolver';
import { counted } from '../words';
import { withPartial, writeWhole } from './atomic';
import type { ExportOptions } from './conversion';
import type { Inspect } from './destination';
import { FACILITIES } from './facilities';
import { digestOf, stampOf } from './fingerprint';
import { type Target, uncopied } from './outputs';
import { qualityOf } from './quality';
import { type Facts, writeRecord } from './record';
import { savesFactors, savingFor } from './saving';
import { namePlanes } from './split';

/** With an SVD: where in the progress its work ends, and where writing does. */
const [RESOLVED, WRITTEN] = [0.6, 0.85];

/** A survey takes no time to speak of, unless it must unpack the whole file. Then it gets this share. */
const [SLOW_SURVEY_MS, SURVEYED] = [1000, 0.3];

/** What is done to every file of a batch. */
export interface Treatment {
  recipe: Recipe;
  options: ExportOptions;
  /** Of the other files that the recipe reads, if there are any. */
  fixedDigest?: string;
}

export interface FileJob extends Target, Treatment {
  /** What stands in the output's place may go. */
  replaces: boolean;
}

/** How an output was made. It has the quality if the recipe approximates its input. */
export interface Made extends Partial<Quality> {
  /** The input's shape, axes and type, in words. */
  array: string;
  /** The result's, if it is calculated. */
  result?: string;
  axes: string;
  steps: ({ op: string } & Used)[];
  clamped: number;
  /** How many samples of a calculated result are NaN or infinite. */
  notFinite?: number;
  notes: string[];
  /** Of Stillgrain. */
  version: string;
  finished: string;
  adapter?: string;
}

export interface FileContext extends Context {
  /** Waits for room, and gives the number of cores that this file may use. */
  reserve(bytes: number): Promise<number>;
}

/** Reads, filters and writes one file, and its record. On failure or cancellation it leaves no output. */
export function exportFile(job: FileJob, context: FileContext): Promise<Made> {
  const { recipe } = job;
  const to = approximates(recipe) ? WRITTEN : 1;
  let from = approximates(recipe) ? RESOLVED : 0;
  const stamp = stampOf(job.sources);
  return withFile(job.input, (file) => {
    // One read of a packed file may take seconds.
    const source: OpenFile = {
      ...file,
      read: (region) => untilAborted(file.read(region), context.signal),
    };
    return closeAfter(new Resolver(source, FACILITIES), async (resolver) => {
      const result = await describeResult(recipe, source.info, FACILITIES);
      const saving = savingFor(job, source, result);
      const samples = Math.max(countOf(source.info.shape), countOf(result.shape));
      codecs.cores = await context.reserve(samples * saving.sampleBytes);
      const digest = digestOf(job.sources);
      const began = performance.now();
      const progress = (share: number) => {
        if (from === 0 && performance.now() - began > SLOW_SURVEY_MS) from = SURVEYED;
        context.progress?.(share * from);
      };
      const resolved = await resolver.resolve(
        recipe,
        { compressed: savesFactors(job), live: false },
        { ...context, progress },
      );

      let quality: Quality | undefined;
      const inspect: Inspect = async (written, bytes) => {
        const share = during(context, to, 1);
        quality = await qualityOf(source.info, saving.reference, written, bytes, share);
      };
      return withPartial(job.output, async (partial) => {
        const { clamped, notFinite } = await saving.save(
          partial,
          resolved,
          during(context, from, to),
          approximates(recipe) ? inspect : undefined,
        );

        const notes = [...source.notes, ...resolved.notes, ...saving.notes];
        if (clamped > 0)
          notes.push(
            `${counted(clamped, 'value')} did not fit ${saving.dtype} and had to be clamped`,
          );
        if (notFinite) notes.push(describeNotFinite(notFinite));
        const meant = recipe.steps.length === 1 && resolved.outcomes[0]?.psnr;
        if (meant && quality!.psnr < meant)
          notes.push(
            `this format or type lowers its PSNR below ${meant} dB; to keep that, write NPZ or TIFF`,
          );
        const made = {
          array: describeArray(source.info),
          ...(calculates(recipe) && { result: describeArray(result), notFinite }),
          axes: source.info.listed,
          steps: recipe.steps.map(({ op }, i) => ({ op, ...resolved.used[i] })),
          ...{ ...quality, clamped, notes, version, finished: new Date().toISOString() },
          adapter: recipe.steps.length > 0 ? (await context.compute.gpuInfo()).adapter : undefined,
        };
        const takesSidecars = isSame(asListed(result).shape, asListed(source.info).shape);
        await publish(partial, job, { made, stamp, digest, takesSidecars });
        return made;
      });
    });
  });
}

/** The output is named last, so one that is there has its sidecars and its record. */
async function publish(partial: string, job: FileJob, facts: Facts): Promise<void> {
  const { output, sources, replaces } = job;
  const sidecars = facts.takesSidecars ? uncopied(job.sidecars) : [];
  const copies = sidecars.map(([from, to]) => [to, readFileSync(from)] as const);
  if (!sources.every(existsSync) || stampOf(sources) !== facts.stamp)
    throw new Mishap('it changed while it was being read');
  const requireFree = (path: string) => {
    if (!replaces && existsSync(path)) throw new Mishap(`${path} has appeared meanwhile`);
  };
  for (const path of [output, ...copies.map(([to]) => to)]) requireFree(path);
  for (const [to, bytes] of copies) await writeWhole(to, bytes);
  await writeRecord(partial, job, facts);
  requireFree(output);
  if (job.split) namePlanes(partial, job);
  else renameSync(partial, output);
}

/** The room that the output is sure to take, from the input's header. */
export const forecast = (job: FileJob): Promise<number> =>
  withFile(
    job.input,
    async (file) =>
      savingFor(job, file, await describeResult(job.recipe, file.info, FACILITIES)).leastBytes,
  );
