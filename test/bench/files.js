// Times the command on a large stack in each format, beside `cp`. Prints a JSON line for each case.
// Usage: npm run bench:files -- [GIGABYTES] [FILTER]. It needs four times that much free space.

import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { unnamedArray } from '../../core/array/info';
import { regionOf } from '../../core/array/region';
import { npy } from '../../core/formats/npy';
import { withFile } from '../../core/formats/open';
import { bin } from '../../package.json';
import { photoLike } from '../support/random';

const [gigabytes = 5, filter = ''] = process.argv.slice(2);
const SIDE = 2048;
const planes = Math.ceil((gigabytes * 1e9) / (2 * SIDE ** 2));
const folder = mkdtempSync(join(tmpdir(), 'stillgrain-'));
const at = (name) => join(folder, name);
const REPORT_MEMORY = `data:text/javascript,process.on('exit',()=>console.log(process.resourceUsage().maxRSS))`;

function timed(program, ...args) {
  spawnSync('sync');
  const began = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8' });
  if (status !== 0) throw new Error(stderr);
  return { ms: Math.round(performance.now() - began), stdout };
}

function stillgrain(...args) {
  const { ms, stdout } = timed(
    process.execPath,
    '--import',
    REPORT_MEMORY,
    bin.stillgrain,
    ...args,
  );
  return { ms, peakMB: Math.round(stdout.trim().split('\n').at(-1) / 1024) };
}

const report = (name, fields) => console.log(JSON.stringify({ case: name, ...fields }));

/** Twelve-bit camera frames. */
async function writeStack(path) {
  const info = unnamedArray([planes, SIDE, SIDE], 'uint16');
  const plane = Uint16Array.from(photoLike(SIDE, SIDE), (value) => 4095 * value);
  const fd = openSync(path, 'w');
  const sink = npy.writer.create(fd, info);
  for (let z = 0; z < planes; z++)
    await sink.write(regionOf(info, { Z: [z, 1] }), plane.fill(z, 0, 99));
  closeSync(fd);
}

async function firstPlane(path) {
  const began = performance.now();
  await withFile({ path }, ({ info, read }) => read(regionOf(info, { Z: [0, 1] })));
  return Math.round(performance.now() - began);
}

/** Writes the format and reads it back. `cp` runs just before each, since a disk's speed drifts. */
async function measure(name, ...flags) {
  const convert = (label, from, to, ...options) => {
    const cp = timed('cp', '--reflink=never', at('stack.npy'), at('copy')).ms;
    rmSync(at('copy'));
    const result = stillgrain('convert', at(from), '-o', at(to), ...options);
    report(label, { ...result, cpMs: cp, shareOfCp: Number((cp / result.ms).toFixed(2)) });
  };
  convert(`write ${name}`, 'stack.npy', name, ...flags);
  const { ms: infoMs } = stillgrain('info', at(name));
  report(`open ${name}`, {
    infoMs,
    firstPlaneMs: await firstPlane(at(name)),
    GB: statSync(at(name)).size / 1e9,
  });
  convert(`read ${name}`, name, 'back.npy');
  for (const each of [name, 'back.npy']) rmSync(at(each));
}

try {
  await writeStack(at('stack.npy'));
  for (const [name, ...flags] of [
    ['a.npy'],
    ['a.tif'],
    ['a.ome.tif'],
    ['a.nii'],
    ['deflate.tif', '--compress'],
    ['a.nii.gz'],
  ])
    if (new RegExp(filter).test(name)) await measure(name, ...flags);
} finally {
  rmSync(folder, { recursive: true });
}
