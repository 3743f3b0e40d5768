import { readFileSync } from 'node:fs';

export async function timed(work) {
  const began = performance.now();
  await work();
  return Math.round(performance.now() - began);
}

/** Linux's proportional set size counts a shared page once. Elsewhere the working sets overlap a little. */
const kilobytesOf = ({ pid, memory }) =>
  process.platform === 'linux'
    ? Number(/Pss: +(\d+)/.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1])
    : memory.workingSetSize;

/** Of all the app's processes. */
export async function megabytesOf(app) {
  const metrics = await app.evaluate(({ app }) => app.getAppMetrics());
  return Math.round(metrics.reduce((sum, each) => sum + kilobytesOf(each), 0) / 1024);
}
