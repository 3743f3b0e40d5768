// What the benchmarks of the whole command share.

import { spawnSync } from 'node:child_process';
import manifest from '../../package.json' with { type: 'json' };

const REPORT_MEMORY = `data:text/javascript,process.on('exit',()=>console.log(process.resourceUsage().maxRSS))`;

export function timed(program, ...args) {
  spawnSync('sync');
  const began = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (status !== 0) throw new Error(stderr);
  return { ms: Math.round(performance.now() - began), stdout };
}

export function stillgrain(...args) {
  const { ms, stdout } = timed(
    process.execPath,
    '--import',
    REPORT_MEMORY,
    manifest.bin.stillgrain,
    ...args,
  );
  return { ms, peakMB: Math.round(stdout.trim().split('\n').at(-1) / 1024) };
}

export const report = (name, fields) => console.log(JSON.stringify({ case: name, ...fields }));
