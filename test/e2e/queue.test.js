import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { matArray, matFile } from '../support/array-files';
import { answerWith, click, exportAll, launch, namesIn, previewed, type } from '../support/app';
import { open, soon, stillgrain } from '../support/e2e';
import { contentsOf, load, savePicture, scratch } from '../support/files';

const FILES = 8;

async function withBatch() {
  const at = scratch();
  for (let i = 0; i < FILES; i++) await savePicture(at(`in/${i}.tif`), i + 1, 256);
  return { at, exported: () => contentsOf(at('in/stillgrain-output')) };
}

const countOf = (exported) => () => Object.keys(exported()).length;

/** Notes in `seen` what the app asks of the desktop. */
const spyOnDesktop = (app) =>
  app.evaluate(({ BrowserWindow, Notification, powerSaveBlocker }) => {
    const seen = (globalThis.seen = { bars: [], notes: [], awake: 0 });
    BrowserWindow.getAllWindows()[0].setProgressBar = (share) => seen.bars.push(share);
    Notification.prototype.show = function () {
      seen.notes.push(this.body);
    };
    powerSaveBlocker.start = () => ++seen.awake;
    powerSaveBlocker.stop = () => seen.awake--;
  });

describe('the queue', () => {
  it('pauses, cancels and takes up the rest, and keeps the desktop informed', async () => {
    const { at, exported } = await withBatch();
    const { app, page } = await open(at, at('in'));
    await spyOnDesktop(app);
    const seen = () => app.evaluate(() => globalThis.seen);
    await Promise.all([page.getByLabel('At work').waitFor(), click(page, 'Export all')]);
    await soon(countOf(exported)).toBeGreaterThan(0);
    expect((await seen()).awake).toBe(1);
    await click(page, 'Pause');
    await page.getByText(/^Paused/).waitFor();
    const atPause = countOf(exported)();
    await setTimeout(3000);
    // Tiles that the GPU had been given may have finished their files.
    expect(countOf(exported)()).toBeLessThan(FILES);
    expect((await seen()).awake).toBe(0);
    await click(page, 'Resume');
    await soon(countOf(exported)).toBeGreaterThan(atPause);
    await click(page, 'Pause');
    await click(page, 'Cancel');
    await page.getByText(/^Exported \d files?, \d cancelled/).waitFor();

    await click(page, 'Retry');
    await page.getByText(`Exported ${FILES} files`).waitFor({ timeout: 120_000 });
    const { bars, notes, awake } = await seen();
    expect([bars.some((share) => share > 0 && share < 1), bars.at(-1)]).toEqual([true, -1]);
    expect([notes, awake]).toEqual([[`Exported ${FILES} files`], 0]);
    const again = stillgrain('nlm', at('in'), '-o', at('in/stillgrain-output'), '--json');
    expect(again.json.skipped).toBe(FILES);
  });

  it('retries a failure once it is mended, within the range of the whole batch, and saves a report', async () => {
    const at = scratch({
      'in/a.csv': '0,10',
      'in/b.csv': '2,4',
      'in/stillgrain-output/b.png': 'mine',
    });
    const { app, page } = await open(at, at('in'));
    await page.getByRole('checkbox', { name: 'Non-local means' }).uncheck();
    await page.getByLabel('Format').selectOption('PNG');
    await page.getByLabel('Map the range').check();
    await exportAll(page);
    await click(page, '1 failed');
    await soon(() => page.getByRole('main').textContent()).toContain('already exists');
    await page.getByLabel('Replace earlier').check();
    await click(page, 'Retry');
    await page.getByText('Exported 2 files').waitFor();
    expect([...(await load(at('in/stillgrain-output/b.png'))).samples]).toEqual([51, 102]);

    await answerWith(app, at('report'));
    await click(page, 'Save report');
    await soon(() => readFileSync(at('report.csv'), 'utf8').match(/"done"/g)).toHaveLength(2);
    await exportAll(page);
    await page.getByText('Exported 0 files, 2 already complete').waitFor();
  });

  it('goes on through a crash of the page and one of the GPU process, with the same results', async () => {
    const { at, exported } = await withBatch();
    const { app, page } = await launch(at('profile'), at('in'));
    onTestFinished(() => app.close());
    await type(page, 'Strength', 0.7);
    await previewed(page);
    await click(page, 'Export all');
    for (const [kind, finished] of [
      ['Tab', 0],
      ['GPU', 2],
    ]) {
      await soon(countOf(exported)).toBeGreaterThan(finished);
      await app.evaluate(({ app }, kind) => {
        process.kill(app.getAppMetrics().find(({ type }) => type === kind).pid, 'SIGKILL');
      }, kind);
    }
    // Playwright does not follow a page that has crashed.
    const shown = () =>
      app.evaluate(({ BrowserWindow }) =>
        BrowserWindow.getAllWindows()[0].webContents.executeJavaScript(
          `document.body.innerText + [...document.querySelectorAll('input')].map(({ value }) => value)`,
        ),
      );
    await soon(shown).toContain(`Exported ${FILES} files`);
    for (const part of ['has been restored', '7.tif', '0.7']) expect(await shown()).toContain(part);
    expect(readFileSync(at('profile/logs/stillgrain.log'), 'utf8')).toContain(
      'The GPU process stopped',
    );
    stillgrain('nlm', at('in'), '-o', at('calm'), '--strength=0.7');
    expect(exported()).toEqual(contentsOf(at('calm')));
  });

  it('watches a folder, and reads a new file as the one before it was read', async () => {
    const twoArrays = matFile([matArray('p', [1, 2], [1, 2]), matArray('q', [2, 1], [3, 3])]);
    const at = scratch({ 'in/first.mat': twoArrays });
    const { app, page } = await open(at, at('in'));
    await page.getByRole('button', { name: /^q/ }).click();
    await answerWith(app, at('in'));
    await click(page, 'Watch a folder');
    await page.getByText('Watching in: 1 exported').waitFor();
    mkdirSync(at('in/later'));
    writeFileSync(at('in/later/second.mat'), twoArrays);
    await page.getByText('Watching in: 2 exported').waitFor();
    expect(await namesIn(page)).toEqual(['first.mat', 'later/second.mat']);
    await click(page, 'Stop watching');
    await page.getByText('Exported 2 files').waitFor();
    expect([...(await load(at('in/stillgrain-output/later/second.mat'))).samples]).toEqual([3, 3]);
    expect(existsSync(at('in/stillgrain-output/.stillgrain-records/report.csv'))).toBe(true);
  });
});
