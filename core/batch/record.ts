// What is kept about each output, in a hidden folder beside it. `docs/batches.md` describes it. Each output has a
// file of its own, so runs on several computers need no lock.

import { hash } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { Mishap } from '../errors';
import { writeAt } from '../formats/file';
import { USUAL_QUALITY } from '../project/settings';
import { withPaths } from '../recipe/recipe';
import { writeDurably } from './atomic';
import type { Made, Treatment } from './export-file';
import { digestOf, stampOf } from './fingerprint';
import type { Target } from './outputs';
import { portable } from './recipe-file';

export const RECORDS = '.stillgrain-records';
const LONGEST_NAME = 240;

const schema = z.object({
  version: z.literal(1),
  source: z.looseObject({ stamp: z.string(), digest: z.string() }),
  request: z.unknown(),
  made: z.looseObject({
    steps: z.array(z.looseObject({ op: z.string() })),
    notes: z.array(z.string()),
    // JSON has no infinity.
    psnr: z.number().catch(Infinity).optional(),
  }),
  takesSidecars: z.boolean(),
  output: z.object({
    /** The output itself, whose name is empty, or the files in it. */
    files: z.array(z.object({ name: z.string(), bytes: z.number(), modified: z.number() })),
    digest: z.string(),
  }),
});

type OutputRecord = z.output<typeof schema> & { made: Made };

/** What only the export can tell. */
export interface Facts {
  made: Made;
  stamp: string;
  digest: string;
  /** It has the input's shape, so the sidecars describe it too. */
  takesSidecars: boolean;
}

function recordPath(output: string): string {
  const name = basename(output);
  const fits = Buffer.byteLength(name) <= LONGEST_NAME;
  return join(dirname(output), RECORDS, `${fits ? name : hash('sha256', name)}.json`);
}

/** Makes the records' folder. Whoever may write in `folder` may write there too. */
export function recordsIn(folder: string): string {
  const records = join(folder, RECORDS);
  if (mkdirSync(records, { recursive: true })) {
    const { mode } = statSync(folder);
    if (statSync(records).mode !== mode) chmodSync(records, mode);
  }
  return records;
}

/** All that decides the output besides the input's bytes, in one form for the window and the command. */
function requestOf(job: Target & Treatment): unknown {
  const { input, output, split, keepsFormat, extension, recipe, fixedDigest } = job;
  const { quality = USUAL_QUALITY, stripMetadata = false, ...options } = job.options;
  const request = {
    recipe: withPaths(recipe, (path) => portable(output, path)),
    ...{ fixedDigest, axes: input.axes, variable: input.variable },
    ...{ format: keepsFormat ? 'own' : extension, split, quality, stripMetadata, ...options },
  };
  return JSON.parse(JSON.stringify(request));
}

function describeFile(output: string, name: string) {
  const entry = statSync(join(output, name), { throwIfNoEntry: false });
  return { name, bytes: entry?.size, modified: entry?.mtimeMs };
}

/** `partial` is the finished output, under its hidden name. A record that is cut off counts as none. */
export async function writeRecord(
  partial: string,
  job: Target & Treatment,
  { stamp, digest, ...facts }: Facts,
): Promise<void> {
  const { output, sources, bytes, split } = job;
  const names = split ? readdirSync(partial) : [''];
  const record = {
    version: 1,
    source: { files: sources.map((path) => portable(output, path)), bytes, digest, stamp },
    request: requestOf(job),
    ...facts,
    output: {
      files: names.map((name) => describeFile(partial, name)),
      digest: digestOf(names.map((name) => join(partial, name))),
    },
  };
  recordsIn(dirname(output));
  rmSync(recordPath(output), { force: true });
  const text = JSON.stringify(record, null, 2) + '\n';
  await writeDurably(recordPath(output), (fd) => writeAt(fd, 0, Buffer.from(text))).catch(
    (error) => {
      throw error.code === 'EEXIST' ? new Mishap(`another run is writing ${output}`) : error;
    },
  );
}

export const hasRecord = (path: string): boolean => existsSync(recordPath(path));

export function readRecord(output: string): OutputRecord | undefined {
  try {
    return schema.parse(JSON.parse(readFileSync(recordPath(output), 'utf8'))) as OutputRecord;
  } catch {
    return undefined;
  }
}

/** A copy has other times, and is the same all the same. */
function isIntact(output: string, { files, digest }: OutputRecord['output']): boolean {
  const found = files.map(({ name }) => describeFile(output, name));
  return (
    isDeepStrictEqual(found, files) ||
    (found.every(({ bytes }, i) => bytes === files[i]!.bytes) &&
      digestOf(files.map(({ name }) => join(output, name))) === digest)
  );
}

/** What is no longer as it was when the output was made, if anything. */
export function changeSince(
  { source, request, output }: OutputRecord,
  job: Target & Treatment,
): 'output' | 'request' | 'input' | undefined {
  if (!isIntact(job.output, output)) return 'output';
  if (!isDeepStrictEqual(request, requestOf(job))) return 'request';
  if (source.stamp !== stampOf(job.sources) && source.digest !== digestOf(job.sources))
    return 'input';
  return undefined;
}
