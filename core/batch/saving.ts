// The two ways to save a result. Each is planned first, so that one which would lose something is refused before any work.

import { convert, type Converted } from '../array/convert';
import { type ArrayInfo, countOf, describeArray } from '../array/info';
import { rearranged } from '../array/rearrange';
import { bytesPerSample, type Dtype, type Samples } from '../array/samples';
import type { Source } from '../array/source';
import { recycle } from '../array/spares';
import { countNotFinite } from '../array/statistics';
import { formatOfName } from '../formats';
import { writeAt } from '../formats/file';
import type { Format, WritableFormat } from '../formats/format';
import { npz } from '../formats/npz';
import { writeCompressed } from '../formats/npz/write';
import type { OpenFile } from '../formats/open';
import { storedLength } from '../formats/raw';
import { requireRoom } from '../formats/room';
import type { Context } from '../ops/operation';
import { calculates, requireCompressing } from '../recipe/recipe';
import type { Resolved } from '../recipe/resolver';
import { keptMetadata, planConversion } from './conversion';
import { type Inspect, oneFile, saveFile } from './destination';
import type { FileJob } from './export-file';
import { computingPass, copyingPass, runPass } from './pass';
import { filePerPlane } from './split';

interface Saving {
  dtype: Dtype;
  /** The most that a sample takes on its way. */
  sampleBytes: number;
  /** The room that the output is sure to take. What packing will gain is not known. */
  leastBytes: number;
  notes: string[];
  /** The input, in the output's range. */
  reference: Source;
  /** Counts the values that were clamped, and those of a calculation that are not finite. */
  save(
    path: string,
    resolved: Resolved,
    context: Context,
    inspect?: Inspect,
  ): Promise<{ clamped: number; notFinite?: number }>;
}

const formatFor = ({ extension, keepsFormat }: FileJob, own: Format) =>
  (keepsFormat && own.extensions.includes(extension)
    ? own
    : formatOfName(extension)) as WritableFormat;

export const savingFor = (job: FileJob, source: OpenFile, result: ArrayInfo): Saving =>
  (savesFactors(job) ? savingFactors : savingSamples)(job, source, result);

export const savesFactors = ({ extension }: FileJob): boolean => npz.extensions.includes(extension);

function savingSamples(job: FileJob, source: OpenFile, filtered: ArrayInfo): Saving {
  const format = formatFor(job, source.format);
  const alphaType = (calculates(job.recipe) ? filtered : source.info).dtype;
  const { apply, ...converted } = planConversion(filtered, format, job.options, alphaType);
  const { info, notes, write } = (job.split ? filePerPlane : oneFile)(job, format, converted.info);
  const { dtype } = info;
  if (countOf(info.shape) > countOf(source.info.shape))
    requireRoom(job.output, storedLength(info), `the result, ${describeArray(info)},`);
  const sampleBytes = Math.max(bytesPerSample(filtered.dtype), bytesPerSample(dtype));
  // Unrounded, they would pass through float64 and lose their low bits.
  const staysBig =
    !job.options.window && [filtered.dtype, dtype].every((each) => each.endsWith('int64'));
  const mapped = ({ read }: Source, map: (samples: Samples) => Samples): Source => ({
    info: { ...filtered, dtype },
    read: async (region) => map(await read(region)),
  });

  const save: Saving['save'] = async (path, resolved, context, inspect) => {
    const result = await resolved.result(context, Boolean(apply) && !staysBig);
    const isReady = result.info.dtype === dtype && !job.options.window;
    const change = apply ?? ((samples: Samples): Converted => convert(samples, dtype));
    const counts = calculates(job.recipe);
    let [clamped, notFinite] = [0, 0];
    const stored = rearranged(
      mapped(result, (samples) => {
        if (counts) notFinite += countNotFinite(samples, result.info.dtype);
        if (isReady) return samples;
        const changed = change(samples);
        clamped += changed.clamped;
        recycle(samples);
        return changed.samples;
      }),
      info.axes,
    );
    const pass =
      'tile' in result
        ? computingPass(info, result, sampleBytes)
        : copyingPass(info, source.info, sampleBytes);
    await write(path, (sink) => runPass(stored, sink, pass, context), inspect);
    return { clamped, notFinite };
  };
  const leastBytes = format.writer.isPlain?.(info, job.extension) ? storedLength(info) : 0;
  return {
    ...{ dtype, sampleBytes, leastBytes, save, notes: [...converted.notes, ...notes] },
    reference: job.options.window ? mapped(source, (samples) => apply!(samples).samples) : source,
  };
}

function savingFactors(job: FileJob, source: OpenFile, result: ArrayInfo): Saving {
  const { recipe, options, split } = job;
  requireCompressing(recipe);
  if (split || options.window || options.dtype)
    throw new Error(
      'the compressed form keeps the whole array in its own type; leave out --split, --window and --dtype',
    );
  const { dtype } = result;
  const info = { ...result, metadata: keptMetadata(result.metadata, options) };
  return {
    ...{ dtype, sampleBytes: bytesPerSample(dtype), leastBytes: 0, notes: [], reference: source },
    async save(path, { outcomes }, context, inspect) {
      const compressed = { ...outcomes.at(-1)!.compressed!, info };
      let position = 0;
      const write = (fd: number) =>
        writeCompressed(compressed, (bytes) => (position = writeAt(fd, position, bytes)), context);
      await saveFile(path, npz, info, write, inspect);
      return { clamped: 0 };
    },
  };
}
