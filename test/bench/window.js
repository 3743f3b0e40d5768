// Times the real app on a copy of the file or folder given: opening it, moving the strength slider,
// and exporting. With `svd` after the path, it compresses instead, and moves the rank. Prints one JSON line.

import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { drop, exportAll, launch, previewed } from '../support/app.js';

const folder = mkdtempSync(join(tmpdir(), 'stillgrain-'));
const input = join(folder, basename(process.argv[2]));
cpSync(process.argv[2], input, { recursive: true });

async function timed(work) {
  const began = performance.now();
  await work();
  return Math.round(performance.now() - began);
}

/** Linux's proportional set size counts a shared page once. Elsewhere the working sets overlap a little. */
const kilobytesOf = ({ pid, memory }) =>
  process.platform === 'linux'
    ? Number(/Pss: +(\d+)/.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1])
    : memory.workingSetSize;

/** The time from a move of the slider to the frame that shows the whole new preview. */
const moveSlider = (page, label, position) =>
  page.evaluate(
    async ([label, value]) => {
      const slider = Object.assign(document.querySelector(`[aria-label="${label}"]`), {
        value,
      });
      const began = performance.now();
      slider.dispatchEvent(new Event('input'));
      do await new Promise(requestAnimationFrame);
      while (document.querySelector('[aria-busy=true]'));
      return Math.round(performance.now() - began);
    },
    [label, position],
  );

// The first start on a machine also probes for a GPU, so the second is the one that is timed.
let running;
const start = async () => (running = await launch(join(folder, 'profile')));
const firstStartMs = await timed(start);
await running.app.close();
const startMs = await timed(start);
const { app, page } = running;

let [peakKilobytes, longestStallMs] = [0, 0];
const watcher = setInterval(async () => {
  const metrics = await app.evaluate(({ app }) => app.getAppMetrics());
  peakKilobytes = Math.max(
    peakKilobytes,
    metrics.map(kilobytesOf).reduce((a, b) => a + b),
  );
  // This passes through the main process and waits for a frame, so it sees a stall in either.
  const stallMs = await timed(() => page.evaluate(() => new Promise(requestAnimationFrame)));
  longestStallMs = Math.max(longestStallMs, stallMs);
}, 250);

const isSvd = process.argv[3] === 'svd';
if (isSvd) {
  await page.getByLabel('Presets').selectOption('Compress at 40 dB');
  await page.getByLabel('Format').selectOption('Compressed (NPZ)');
}
const [slider, positions] = isSvd
  ? ['Rank on the plot', [5, 10, 15, 20, 12]]
  : ['Strength slider', [1.1, 1.2, 1.3, 1.2, 1]];
const openMs = await timed(async () => {
  await drop(page, [input]);
  await page.getByLabel(slider).waitFor({ timeout: 600_000 });
  await previewed(page);
});
const moves = [];
for (const position of positions) moves.push(await moveSlider(page, slider, position));
const exportMs = await timed(() => exportAll(page));
clearInterval(watcher);
await page.waitForTimeout(1000);

console.log(
  JSON.stringify({
    case: basename(input),
    adapter: (await page.getByLabel('Adapter').textContent()).trim(),
    outcome: await page.getByLabel('Queue').getByRole('status').textContent(),
    ...{ firstStartMs, startMs, openMs, sliderMs: moves.sort((a, b) => a - b)[2], exportMs },
    ...{ longestStallMs, peakMegabytes: Math.round(peakKilobytes / 1024) },
  }),
);
await app.close();
rmSync(folder, { recursive: true });
