// Times whole batches from file to file, with the start of the command or from the click on Export all. Arguments
// choose among `command`, `window`, `small` and `small-window`. Prints JSON lines.

import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { exportAll, launch, previewed, type } from '../support/app.js';
import { photoLike } from '../support/random.js';
import { tiffFile } from '../support/tiff-files.js';
import { megabytesOf, timed } from './app.js';
import { report, stillgrain } from './command.js';

const REPEATS = 3;
const CLASSIC = { patch: 7, search: 21, h: 6553.5 };
const LABELS = { patch: 'Patch px', search: 'Search', h: 'Classic h' };
const LARGE = 'batch 200 TIFFs 2048x2048 uint16, nlm patch=7 search=21';

const folder = mkdtempSync(join(tmpdir(), 'stillgrain-'));
const [input, output] = [join(folder, 'in'), join(folder, 'in/stillgrain-output')];
const flagsOf = (values) => Object.entries(values).map(([name, value]) => `--${name}=${value}`);
const median = (runs) => runs.sort((a, b) => a.ms - b.ms)[runs.length >> 1];

/** Each is the same picture, but for its first sample. */
function makeInputs(count, side) {
  rmSync(input, { recursive: true, force: true });
  mkdirSync(input);
  const samples = Uint16Array.from(photoLike(side, side), (value) => 65535 * value);
  const tags = { 256: side, 257: side, 258: 16, 259: 1, 262: 1, 278: side };
  for (let n = 0; n < count; n++) {
    const chunks = [Buffer.from(samples.fill(n, 0, 1).buffer)];
    writeFileSync(join(input, `${n}.tif`), tiffFile([{ ...tags, chunks }]));
  }
}

/** Away from their first samples, all outputs must be alike, and unlike the inputs. */
function checkOutputs(count) {
  const middleOf = (...path) => {
    const bytes = readFileSync(join(...path));
    return bytes.subarray(bytes.length / 2, bytes.length * 0.9);
  };
  const names = readdirSync(output).filter((name) => name.endsWith('.tif'));
  const first = middleOf(output, '0.tif');
  assert.equal(names.length, count);
  assert(first.some(Boolean) && !first.equals(middleOf(input, '0.tif')));
  assert(names.every((name) => middleOf(output, name).equals(first)));
}

function byCommand(count, values) {
  rmSync(output, { recursive: true, force: true });
  const measured = stillgrain('nlm', input, '-o', output, ...flagsOf(values));
  checkOutputs(count);
  return measured;
}

async function byWindow(count, values) {
  rmSync(output, { recursive: true, force: true });
  const { app, page } = await launch(join(folder, 'profile'), input);
  await previewed(page);
  for (const [name, value] of Object.entries(values)) await type(page, LABELS[name], value);
  await previewed(page);
  const measured = { ms: await timed(() => exportAll(page)), MB: await megabytesOf(app) };
  const rerunMs = await timed(() => exportAll(page));
  await app.close();
  checkOutputs(count);
  return { ...measured, rerunMs };
}

const CASES = {
  command() {
    makeInputs(200, 2048);
    for (const [name, values] of [
      [LARGE, CLASSIC],
      [`${LARGE}, noise estimated`, { patch: 7, search: 21 }],
    ]) {
      const runs = Array.from({ length: REPEATS }, () => byCommand(200, values));
      report(name, { peer: 'Stillgrain', ...median(runs), all: runs.map(({ ms }) => ms) });
    }
  },
  async window() {
    makeInputs(200, 2048);
    report(`${LARGE}, in the window`, await byWindow(200, CLASSIC));
  },
  small() {
    for (const count of [1, 1000, 10_000]) {
      makeInputs(count, 64);
      const measured = byCommand(count, {});
      const rerunMs = stillgrain('nlm', input, '-o', output).ms;
      report(`batch ${count} TIFFs 64x64`, { ...measured, rerunMs });
    }
  },
  async 'small-window'() {
    makeInputs(10_000, 64);
    report('batch 10000 TIFFs 64x64, in the window', await byWindow(10_000, {}));
  },
};

try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CASES))
    await CASES[name]();
} finally {
  rmSync(folder, { recursive: true });
}
