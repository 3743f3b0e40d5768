import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, extname, join, relative } from 'node:path';
import { onTestFinished } from 'vitest';
import { unnamedArray, withAxes } from '../../core/array/info';
import { wholeOf } from '../../core/array/region';
import { writeAtomically } from '../../core/batch/atomic';
import { formatOfName, withFile } from '../../core/formats';

/** Real files with known values, kept outside the project. Tests that need them are skipped without. */
export const CORPUS =
  process.env.STILLGRAIN_CORPUS ?? join(import.meta.dirname, '../../../shared/corpus');
export const hasCorpus = existsSync(CORPUS);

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

/** Every file below a folder, hidden ones too. */
export const listed = (folder) =>
  (existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [])
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .sort();

export const infoOf = (axes, shape, dtype, extra) => ({
  ...withAxes(unnamedArray(shape, dtype), axes),
  ...extra,
});

export const load = (path) =>
  withFile(path, undefined, async ({ info, read }) => ({
    ...info,
    samples: await read(wholeOf(info.shape)),
  }));

export const save = (path, described, samples) =>
  writeAtomically(path, (file) => {
    const format = formatOfName(path);
    const { info } = format.fit(described);
    const sink = format.create(file, info, extname(path));
    sink.write(wholeOf(info.shape), samples);
    return sink.finish();
  });
