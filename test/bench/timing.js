/** On an H100, a new kernel's first runs can be several times slower than its later ones. */
const WARM_UP_MS = 1500;
const TIMED_MS = 500;

async function timesOver(duration, work) {
  const times = [];
  for (const began = performance.now(); performance.now() - began < duration;) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b);
}

export async function medianTime(work) {
  await timesOver(WARM_UP_MS, work);
  const times = await timesOver(TIMED_MS, work);
  return Number(times[times.length >> 1].toPrecision(4));
}
