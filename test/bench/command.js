// What the benchmarks of the whole command share.

import { spawnSync } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { tilesOf, wholeOf } from '../../core/array/region';
import { npy } from '../../core/formats/npy';
import { bin } from '../../package.json';

const REPORT_MEMORY = `data:text/javascript,process.on('exit',()=>console.log(process.resourceUsage().maxRSS))`;

export function timed(program, ...args) {
  spawnSync('sync');
  const began = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8' });
  if (status !== 0) throw new Error(stderr);
  return { ms: Math.round(performance.now() - began), stdout };
}

export function stillgrain(...args) {
  const { ms, stdout } = timed(
    process.execPath,
    '--import',
    REPORT_MEMORY,
    bin.stillgrain,
    ...args,
  );
  return { ms, peakMB: Math.round(stdout.trim().split('\n').at(-1) / 1024) };
}

export const report = (name, fields) => console.log(JSON.stringify({ case: name, ...fields }));

/** Writes an NPY in which each index of the first axis holds `slab`, with the index at its start. */
export async function writeStack(path, info, slab) {
  const fd = openSync(path, 'w');
  const sink = npy.writer.create(fd, info);
  for (const region of tilesOf(wholeOf(info.shape), info.shape.with(0, 1)))
    await sink.write(region, slab.fill(region.start[0], 0, 99));
  closeSync(fd);
}
