// Drops 10,000 files on the real app and scrolls through them. Then it browses them at random, by default
// with as many actions as an hour has seconds, and notes the memory after each tenth. Prints two JSON lines.

import { linkSync, mkdtempSync, copyFileSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { drop, launch, previewed } from '../support/app.js';
import { megabytesOf, timed } from './app.js';

const [actions = 3600, files = 10_000] = process.argv.slice(2).map(Number);
const folder = mkdtempSync(join(tmpdir(), 'stillgrain-'));
const samples = readdirSync('resources/samples');
const paths = Array.from({ length: files }, (_, i) =>
  join(folder, `${i}-${samples[i % samples.length]}`),
);
for (const [i, path] of paths.entries())
  if (i < 30) copyFileSync(join('resources/samples', samples[i % samples.length]), path);
  else linkSync(paths[i % 30], path);

const { app, page, errors } = await launch(join(folder, 'profile'));
// Chromium takes its own time to hand so many files to the page.
const listing = page.evaluate(async () => {
  const { timeStamp } = await new Promise((resolve) => addEventListener('drop', resolve, true));
  while (!document.querySelector('[role=option]')) await new Promise(requestAnimationFrame);
  return Math.round(performance.now() - timeStamp);
});
await page.evaluate(() => {});
const withDragMs = await timed(() => Promise.all([drop(page, paths), listing]));
const listedMs = await listing;
await previewed(page);
const frames = await page.getByRole('listbox').evaluate(async (list) => {
  const times = [];
  for (let last = await new Promise(requestAnimationFrame); times.length < 600;) {
    // A wheel's pace, and then a drag of the bar.
    list.scrollTop += times.length < 300 ? 20 : 1500;
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times.sort((a, b) => a - b).map(Math.round);
});
const frameMs = { median: frames[300], slowestPercent: frames[594], slowest: frames.at(-1) };
console.log(JSON.stringify({ case: `${files} files`, listedMs, withDragMs, frameMs }));

const browse = (from, to) =>
  page.evaluate(
    async ([from, to]) => {
      const named = (label) => document.querySelector(`[aria-label="${label}"]`);
      const choose = (label, valueOf) => {
        const field = named(label);
        if (field) Object.assign(field, valueOf(field));
        for (const type of ['input', 'change']) field?.dispatchEvent(new Event(type));
      };
      const among = (length) => Math.floor(Math.random() * length);
      const steps = [
        () => (named('Open files').scrollTop = among(named('Open files').scrollHeight)),
        () => document.querySelectorAll('[role=option]')[4].click(),
        () => choose('Strength slider', () => ({ value: 0.5 + among(20) / 10 })),
        () => named(['Split', 'Side by side', 'Difference'][among(3)]).click(),
        () => named(['Zoom in', 'Zoom out', 'Fit to window'][among(3)]).click(),
        () => choose('Z', ({ max }) => ({ value: among(max) })),
        () => named(['Auto contrast', 'Line profile'][among(2)]).click(),
        () => choose('Colour map', ({ length }) => ({ selectedIndex: among(length) })),
      ];
      for (let i = from; i < to; i++) {
        steps[i % steps.length]();
        do await new Promise(requestAnimationFrame);
        while (!document.querySelector('canvas[aria-busy=false]'));
      }
    },
    [from, to],
  );
const megabytes = [];
const browsedMs = await timed(async () => {
  for (let tenth = 0; tenth < 10; tenth++) {
    await browse(...[tenth, tenth + 1].map((each) => Math.round((each * actions) / 10)));
    megabytes.push(await megabytesOf(app));
  }
});
console.log(JSON.stringify({ case: `${actions} actions`, browsedMs, megabytes, errors }));
await app.close();
rmSync(folder, { recursive: true });
