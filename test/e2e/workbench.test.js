import { execSync } from 'node:child_process';
import { readFileSync, rmSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { bin } from '../../package.json';
import {
  answerWith,
  click,
  drop,
  exportAll,
  namesIn,
  previewed,
  rowsOf,
  type,
} from '../support/app';
import { open, soon, stillgrain } from '../support/e2e';
import { infoOf, listed, load, save, scratch } from '../support/files';
import { maxAbs } from '../support/measures';
import { photoLike } from '../support/random';

describe('the list', () => {
  it('searches, sorts, selects several, and exports or removes just those', async () => {
    const at = scratch();
    const sides = { 'b10.npy': 8, 'b2.npy': 40, 'a.tif': 16, 'B3.npy': 24 };
    for (const [name, side] of Object.entries(sides))
      await save(at(name), infoOf('YX', [side, side], 'float32'), photoLike(side, side));
    const { app, page } = await open(at);
    await drop(
      page,
      Object.keys(sides).map((name) => at(name)),
    );
    await previewed(page);
    const rows = rowsOf(page);
    await page.getByLabel('Sort by').selectOption('Size');
    expect(await namesIn(page)).toEqual(['b2.npy', 'B3.npy', 'a.tif', 'b10.npy']);
    await page.getByLabel('Sort by').selectOption('Name');
    await page.keyboard.press('Control+F');
    await page.keyboard.type('NPY b');
    expect(await namesIn(page)).toEqual(['b2.npy', 'B3.npy', 'b10.npy']);

    await rows.first().click();
    await rows.last().click({ modifiers: ['Shift'] });
    await rows.nth(1).click({ modifiers: ['Control'] });
    await click(page, 'Export 2 selected');
    await page.getByText('Exported 2 files').waitFor();
    expect(listed(at('stillgrain-output'))).toEqual(['b10.npy', 'b2.npy']);

    await app.evaluate(({ shell }) => {
      shell.showItemInFolder = (path) => (globalThis.revealed = path);
    });
    await click(page, 'Show in the file manager');
    await soon(() => app.evaluate(() => globalThis.revealed)).toBe(at('b10.npy'));
    await page.getByRole('listbox').press('Control+a');
    await page.keyboard.press('Delete');
    await page.getByLabel('Find files').fill('');
    expect(await namesIn(page)).toEqual(['a.tif']);
  });

  it('shows metadata as text', async () => {
    const at = scratch();
    await sharp({ create: { width: 9, height: 9, channels: 3, background: '#789' } })
      .withExif({ IFD0: { Model: '<b>Scope</b>' } })
      .toFile(at('a.jpg'));
    const { page } = await open(at, at('a.jpg'));
    await page.getByText('Metadata', { exact: true }).click();
    await soon(() => page.getByLabel('Inspector').textContent()).toContain('Model<b>Scope</b>');
  });

  it("never saves a recipe over an input's sidecar", async () => {
    const at = scratch({ 'a.json': '{}' });
    await save(at('a.npy'), infoOf('YX', [8, 8], 'float32'), photoLike(8, 8));
    const { app, page } = await open(at, at('a.npy'));
    await previewed(page);
    await answerWith(app, at('a.json'));
    await click(page, 'Save this recipe');
    await soon(() => page.getByRole('main').textContent()).toContain('inputs are never replaced');
    expect(readFileSync(at('a.json'), 'utf8')).toBe('{}');
  });

  it('never lets an export replace a file that stays behind', async () => {
    const at = scratch();
    for (const name of ['a.npy', 'a2.npy'])
      await save(at(name), infoOf('YX', [8, 8], 'float32'), photoLike(8, 8));
    const { app, page } = await open(at, at('a.npy'), at('a2.npy'));
    await answerWith(app, at('.'));
    await page.getByLabel('Output folder').click();
    await soon(() => page.getByLabel('Output folder').textContent()).not.toContain('output');
    await type(page, 'Name pattern', '{name}2');
    await page.getByLabel('Replace earlier').check();
    await click(page, 'Export 1 selected');
    await soon(() => page.getByRole('main').textContent()).toContain('inputs are never replaced');
  });
});

describe('the recipe', () => {
  it('takes a 4-D stack through mean and SVD, in the order shown and less what is off', async () => {
    const at = scratch();
    await save(at('a.npy'), infoOf('TZYX', [8, 4, 20, 24], 'float32'), photoLike(24, 640));
    const { app, page } = await open(at, at('a.npy'));
    await page.getByLabel('Add a step').selectOption('svd');
    await type(page, 'Rank', 3);
    await page.getByLabel('Add a step').selectOption('mean');
    await page.getByLabel('Move up').last().click();
    await page.getByRole('checkbox', { name: 'Non-local means' }).uncheck();
    await soon(() => page.getByLabel('Rank kept').textContent()).toContain('Rank 3');
    await exportAll(page);

    const steps = [{ op: 'mean' }, { op: 'svd', rank: 3 }];
    stillgrain('run', JSON.stringify({ version: 1, steps }), at('a.npy'), '-o', at('plain.npy'));
    await answerWith(app, at('recipe.json'));
    await click(page, 'Save this recipe');
    await soon(() => JSON.parse(readFileSync(at('recipe.json'))).steps).toEqual([
      { op: 'nlm', disabled: true },
      ...steps,
    ]);
    stillgrain('run', at('recipe.json'), at('a.npy'), '-o', at('saved.npy'));
    const { samples } = await load(at('plain.npy'));
    for (const name of ['saved.npy', 'stillgrain-output/a.npy'])
      expect(maxAbs((await load(at(name))).samples, samples)).toBeLessThan(1e-5);
  });

  it.skipIf(process.platform === 'win32')(
    'is copied as a command that writes what the window does',
    async () => {
      const at = scratch();
      const name = `it's $(a) "b".png`;
      await save(
        at(name),
        infoOf('YX', [60, 70], 'uint8'),
        Uint8Array.from(photoLike(70, 60), (value) => 255 * value),
      );
      const { app, page } = await open(at, at(name));
      const output = at('stillgrain-output', name.replace('.png', '_small.jpg'));
      await page.getByLabel('Format').selectOption('JPEG');
      await type(page, 'Name pattern', '{name}_small');
      await type(page, 'Strength', 0.5);

      async function sizeBothWays(start) {
        await exportAll(page);
        const exported = readFileSync(output);
        rmSync(output);
        await click(page, 'Copy as command');
        const copied = () => app.evaluate(({ clipboard }) => clipboard.readText());
        await soon(copied).toContain(start);
        execSync((await copied()).replace(/^stillgrain/, `node ${resolve(bin.stillgrain)}`), {
          stdio: 'pipe',
        });
        expect(readFileSync(output).equals(exported)).toBe(true);
        const { size } = statSync(output);
        rmSync(output);
        return size;
      }
      const usual = await sizeBothWays('stillgrain nlm --strength 0.5 ');
      await type(page, 'Quality', 30);
      expect(await sizeBothWays('--quality 30')).toBeLessThan(usual / 2);
      await page.getByLabel('Add a step').selectOption('mean');
      await sizeBothWays('stillgrain run ');
    },
  );

  it('is tuned and exported with the keyboard alone', async () => {
    const at = scratch();
    await save(at('a.npy'), infoOf('ZYX', [3, 20, 20], 'float32'), photoLike(20, 60));
    const { page } = await open(at, at('a.npy'));
    await previewed(page);
    const focused = () =>
      page.evaluate(
        () =>
          document.activeElement.ariaLabel ??
          (document.activeElement.labels?.[0] ?? document.activeElement).textContent.trim(),
      );
    const passed = [];
    for (const wanted of [
      'Open files',
      'Axes',
      'Preview of a.npy',
      'Z',
      'White handle',
      'Presets',
      'Patch px',
    ]) {
      while (passed.at(-1) !== wanted && passed.length < 80)
        passed.push(await page.keyboard.press('Tab').then(focused));
      expect(passed.at(-1)).toBe(wanted);
    }
    // What has been typed counts, though it has not been entered.
    await page.keyboard.type('3');
    await page.keyboard.press('Control+E');
    await page.getByText('Exported 1 file').waitFor();
    expect(readFileSync(at('profile/logs/stillgrain.log'), 'utf8')).toContain('"patch":3');
  });
});
