import { isSame } from '../algebra/shape';
import { asListed, countOf, describeArray } from '../array/info';
import type { Quality } from '../array/quality';
import { describeNotFinite } from '../array/statistics';
import { codecs } from '../formats/codecs';
import { closeAfter } from '../formats/file';
import { npz } from '../formats/npz';
import { type OpenFile, withFile } from '../formats/open';
import { type Context, during, type Used } from '../ops/operation';
import { untilAborted } from '../parallel';
import { approximates, calculates, describeResult, type Recipe } from '../recipe/recipe';
import { Resolver } from '../recipe/resolver';
import type { ExportOptions } from './conversion';
import type { Inspect } from './destination';
import { FACILITIES } from './facilities';
import type { Target } from './outputs';
import { qualityOf } from './quality';
import { savingFactors, savingSamples } from './saving';

/** With an SVD: where in the progress its work ends, and where writing does. */
const [RESOLVED, WRITTEN] = [0.6, 0.85];

/** A survey takes no time to speak of, unless it must unpack the whole file. Then it gets this share. */
const [SLOW_SURVEY_MS, SURVEYED] = [1000, 0.3];

export interface FileJob extends Omit<Target, 'error'> {
  recipe: Recipe;
  options: ExportOptions;
}

/** It has the quality if the recipe approximates its input. */
export interface FileReport extends Partial<Quality> {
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
}

export interface FileContext extends Context {
  /** Waits for room, and gives the number of cores that this file may use. */
  reserve(bytes: number): Promise<number>;
}

/** Reads, filters and writes one file. On failure or cancellation it leaves no output. */
export function exportFile(job: FileJob, context: FileContext): Promise<FileReport> {
  const { recipe } = job;
  const compressed = npz.extensions.includes(job.extension);
  const to = approximates(recipe) ? WRITTEN : 1;
  let from = approximates(recipe) ? RESOLVED : 0;
  return withFile(job.input, (file) => {
    // One read of a packed file may take seconds.
    const source: OpenFile = {
      ...file,
      read: (region) => untilAborted(file.read(region), context.signal),
    };
    return closeAfter(new Resolver(source, FACILITIES), async (resolver) => {
      const result = await describeResult(recipe, source.info, FACILITIES);
      const sidecars = isSame(asListed(result).shape, asListed(source.info).shape)
        ? job.sidecars
        : [];
      const saving = (compressed ? savingFactors : savingSamples)(
        { ...job, sidecars },
        source,
        result,
      );
      const samples = Math.max(countOf(source.info.shape), countOf(result.shape));
      codecs.cores = await context.reserve(samples * saving.sampleBytes);
      const began = performance.now();
      const progress = (share: number) => {
        if (from === 0 && performance.now() - began > SLOW_SURVEY_MS) from = SURVEYED;
        context.progress?.(share * from);
      };
      const resolved = await resolver.resolve(
        recipe,
        { compressed, live: false },
        { ...context, progress },
      );

      let quality: Quality | undefined;
      const inspect: Inspect = async (written, bytes) => {
        quality = await qualityOf(
          source.info,
          saving.reference,
          written,
          bytes,
          during(context, to, 1),
        );
      };
      const { clamped, notFinite } = await saving.save(
        resolved,
        during(context, from, to),
        approximates(recipe) ? inspect : undefined,
      );

      const notes = [...source.notes, ...resolved.notes, ...saving.notes];
      if (clamped > 0) notes.push(`${clamped} values did not fit ${saving.dtype} and were clamped`);
      if (notFinite) notes.push(describeNotFinite(notFinite));
      const meant = recipe.steps.length === 1 && resolved.outcomes[0]?.psnr;
      if (meant && quality!.psnr < meant)
        notes.push(
          `this format or type lowers its PSNR below ${meant} dB; to keep that, write NPZ or TIFF`,
        );
      return {
        array: describeArray(source.info),
        ...(calculates(recipe) && { result: describeArray(result), notFinite }),
        axes: source.info.listed,
        steps: recipe.steps.map(({ op }, i) => ({ op, ...resolved.used[i] })),
        ...quality,
        clamped,
        notes,
      };
    });
  });
}
