// Times the real app on a copy of the file or folder given: opening it, moving the strength slider, panning,
// scrubbing, exporting, and cancelling an export. A word after the path chooses another operation: `denoise`,
// `volume`, `mean`, `svd`, or `spectrum`, whose expression is edited. Prints one JSON line.

import { cpSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { drop, exportAll, launch, previewed } from '../support/app.js';
import { megabytesOf, timed } from './app.js';

const folder = mkdtempSync(join(tmpdir(), 'stillgrain-'));
const input = join(folder, basename(process.argv[2]));
cpSync(process.argv[2], input, { recursive: true });

const STRENGTHS = { slider: 'Strength slider', positions: [1.1, 1.2, 1.3, 1.2, 1] };
const { preset, format, slider, positions } = {
  nlm: { preset: 'automatic', ...STRENGTHS },
  denoise: { preset: 'best', ...STRENGTHS },
  volume: { preset: 'volume', ...STRENGTHS },
  mean: { preset: 'smooth', slider: 'Size slider', positions: [5, 3, 7, 5, 3] },
  spectrum: { preset: 'spectrum', slider: 'Expression', positions: [1, 2, 3, 4, 5] },
  svd: {
    preset: 'compress',
    format: 'Compressed (NPZ)',
    slider: 'Rank on the plot',
    positions: [5, 10, 15, 20, 12],
  },
}[process.argv[3] ?? 'nlm'];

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

/** The time from a keystroke until the preview has followed, which includes the editor's pause. */
async function editExpression(page, label, digit) {
  const range = page.getByText(/^After, from/);
  const before = await range.textContent();
  await page.getByLabel(label).press('Control+End');
  return timed(async () => {
    await page.keyboard.insertText(`+${digit}`);
    await page.waitForFunction(
      ([range, before]) =>
        range.textContent !== before && !document.querySelector('[aria-busy=true]'),
      [await range.elementHandle(), before],
      { timeout: 600_000 },
    );
  });
}

/** Frames a second while the view pans to and fro at four times the size, or the first plane slider moves at every frame. */
const frameRate = (page, way) =>
  page.evaluate(async (way) => {
    const canvas = document.querySelector('.stage canvas');
    const slider = document.querySelector('input[aria-label=T], input[aria-label=Z]');
    if (way === 'scrub' && !slider) return undefined;
    const zoom = (deltaY) => canvas.dispatchEvent(new WheelEvent('wheel', { deltaY }));
    const moves = {
      pan: (n) =>
        canvas.dispatchEvent(
          new KeyboardEvent('keydown', { key: n % 60 < 30 ? 'ArrowRight' : 'ArrowLeft' }),
        ),
      scrub: (n) =>
        Object.assign(slider, { value: n % slider.max }).dispatchEvent(new Event('input')),
    };
    const frames = 120;
    if (way === 'pan') zoom(-800);
    const began = await new Promise(requestAnimationFrame);
    let now;
    for (let n = 0; n < frames; n++) {
      moves[way](n);
      now = await new Promise(requestAnimationFrame);
    }
    if (way === 'pan') zoom(800);
    return Math.round((1000 * frames) / (now - began));
  }, way);

// The first start on a machine also probes for a GPU, so the second is the one that is timed.
let running;
const start = async () => (running = await launch(join(folder, 'profile')));
const firstStartMs = await timed(start);
await running.app.close();
const startMs = await timed(start);
const { app, page } = running;

let [peakMegabytes, longestStallMs] = [0, 0];
const watcher = setInterval(async () => {
  peakMegabytes = Math.max(peakMegabytes, await megabytesOf(app));
  // This passes through the main process and waits for a frame, so it sees a stall in either.
  const stallMs = await timed(() => page.evaluate(() => new Promise(requestAnimationFrame)));
  longestStallMs = Math.max(longestStallMs, stallMs);
}, 250);

await page.getByLabel('Presets').selectOption(preset);
if (format) await page.getByLabel('Format').selectOption(format);
const openMs = await timed(async () => {
  await drop(page, [input]);
  await page.getByLabel(slider).waitFor({ timeout: 600_000 });
  await previewed(page);
});
const moves = [];
const change = slider === 'Expression' ? editExpression : moveSlider;
for (const position of positions) moves.push(await change(page, slider, position));
const [scrubFps, panFps] = [await frameRate(page, 'scrub'), await frameRate(page, 'pan')];
await previewed(page);
const longestPause = page.evaluate(async () => {
  const progress = () => document.querySelector('[aria-label="Export progress"]')?.value;
  let [longest, since, shown] = [0, performance.now()];
  while (progress() === undefined) since = await new Promise(requestAnimationFrame);
  do {
    const now = await new Promise(requestAnimationFrame);
    longest = Math.max(longest, now - since);
    if (progress() !== shown) [since, shown] = [now, progress()];
  } while (shown !== undefined);
  return Math.round(longest);
});
const exportMs = await timed(() => exportAll(page));
clearInterval(watcher);
const status = page.getByLabel('Queue').getByRole('status');
const [outcome, longestPauseMs] = [await status.textContent(), await longestPause];

/** From the click until the window says so, most of the way through a long export, unless it has ended. */
async function timeCancel() {
  // Complete outputs would be skipped.
  rmSync(join(statSync(input).isFile() ? folder : input, 'stillgrain-output'), { recursive: true });
  await page.getByRole('button', { name: 'Export all' }).click();
  await page.waitForTimeout(0.7 * exportMs);
  return page.getByLabel('Queue').evaluate(async (queue) => {
    const began = performance.now();
    const cancel = [...queue.querySelectorAll('button')].find((each) =>
      /Cancel/.test(each.textContent),
    );
    if (!cancel) return undefined;
    cancel.click();
    while (!queue.textContent.includes('cancelled')) await new Promise(requestAnimationFrame);
    return Math.round(performance.now() - began);
  });
}
const cancelMs = exportMs > 3000 ? await timeCancel() : undefined;
await page.waitForTimeout(1000);

console.log(
  JSON.stringify({
    case: basename(input),
    adapter: (await page.getByLabel('Adapter').textContent()).trim(),
    outcome,
    ...{ firstStartMs, startMs, openMs, sliderMs: moves.sort((a, b) => a - b)[2], exportMs },
    ...{ panFps, scrubFps, cancelMs, longestPauseMs, longestStallMs, peakMegabytes },
  }),
);
await app.close();
rmSync(folder, { recursive: true });
