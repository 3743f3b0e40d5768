// Times the command on a large stack in each format, beside `cp`. Prints a JSON line for each case.
// Usage: npm run bench:files -- [GIGABYTES] [FILTER]. It needs four times that much free space.

import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { unnamedArray } from '../../core/array/info';
import { regionOf } from '../../core/array/region';
import { withFile } from '../../core/formats/open';
import { photoLike } from '../support/random';
import { report, stillgrain, timed } from './command';
import { writeStack } from './stack';

const [gigabytes = 5, filter = ''] = process.argv.slice(2);
const SIDE = 2048;
const planes = Math.ceil((gigabytes * 1e9) / (2 * SIDE ** 2));
const folder = mkdtempSync(join(tmpdir(), 'stillgrain-'));
const at = (name) => join(folder, name);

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
  const twelveBits = Uint16Array.from(photoLike(SIDE, SIDE), (value) => 4095 * value);
  await writeStack(at('stack.npy'), unnamedArray([planes, SIDE, SIDE], 'uint16'), twelveBits);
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
