import { hash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { onTestFinished } from 'vitest';
import { unnamedArray, withAxes } from '../../core/array/info';
import { permute, rearranged } from '../../core/array/rearrange';
import { wholeOf } from '../../core/array/region';
import { writeAtomically } from '../../core/batch/atomic';
import { exportFile } from '../../core/batch/export-file';
import { planOutputs } from '../../core/batch/outputs';
import { RECORDS } from '../../core/batch/record';
import { scan } from '../../core/batch/scan';
import { extensionOf, formatOfName } from '../../core/formats';
import { withFile } from '../../core/formats/open';
import { photoLike } from './random';

export { CORPUS, hasCorpus } from './corpus';

/** A folder that lasts for one test, holding `files`. Returns a function that joins paths to it. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'stillgrain-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return (...names) => join(folder, ...names);
}

/** Every file below a folder but the records, hidden ones too. */
export const listed = (folder) =>
  (existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [])
    .filter((entry) => entry.isFile() && !entry.parentPath.includes(RECORDS))
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .sort();

export const infoOf = (axes, shape, dtype, extra) => ({
  ...withAxes(unnamedArray(shape, dtype), axes),
  ...extra,
});

/** The whole array, in its listed order or in `order`. */
export async function load(path, { order, stack, ...reading } = {}) {
  const [input] = (await scan([path], { stack })).inputs;
  if (input.error) throw input.error;
  return withFile({ ...input, ...reading }, async (file) => {
    const { info, read } = rearranged(file, order ?? file.info.listed);
    return { ...info, notes: file.notes, samples: await read(wholeOf(info.shape)) };
  });
}

export const save = (path, described, samples) =>
  writeAtomically(path, async (fd) => {
    const { writer } = formatOfName(path);
    const { info } = writer.fit(described);
    const sink = await writer.create(fd, info, extensionOf(path));
    await sink.write(wholeOf(info.shape), permute(samples, info.dtype, described, info.axes));
    sink.finish?.();
  });

/** Exports as the command does, but on this thread. */
export async function convertFile(
  path,
  output,
  { stack, split, extension, axes, variable, steps = [], compute, ...options } = {},
) {
  const [input] = (await scan([path], { stack })).inputs;
  const destination = { path: output, isFile: !split, split, extension };
  const [{ error, ...target }] = planOutputs([{ ...input, axes, variable }], destination);
  if (error) throw new Error(error);
  const context = { signal: new AbortController().signal, reserve: async () => 1, compute };
  return exportFile({ ...target, recipe: { steps }, options, replaces: true }, context);
}

/** Every visible file below a folder, as the hash of its bytes. */
export const contentsOf = (folder) =>
  Object.fromEntries(
    listed(folder)
      .filter((name) => !/(^|[/\\])\./.test(name))
      .map((name) => [name, hash('sha256', readFileSync(join(folder, name)))]),
  );

/** A noisy 16-bit picture, or a stack of them. */
export const savePicture = (path, seed, side = 24, planes = 1) =>
  save(
    path,
    infoOf(planes > 1 ? 'ZYX' : 'YX', [...(planes > 1 ? [planes] : []), side, side], 'uint16'),
    Uint16Array.from(photoLike(side, side * planes, seed), (value) => 4000 * value),
  );
