// Takes the window through its states, and checks each in both themes. With STILLGRAIN_SCREENSHOTS
// naming a folder, it also saves a picture of each at two sizes.

import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { expect, it } from 'vitest';
import { answerWith, click, drop, exportAll, previewed, rowsOf, type } from '../support/app';
import { matArray, matFile } from '../support/array-files';
import { cellStack } from '../support/cells';
import { open, soon } from '../support/e2e';
import { save, scratch } from '../support/files';

const folder = process.env.STILLGRAIN_SCREENSHOTS;
const SIZES = folder
  ? [
      [1920, 1080],
      [1280, 720],
    ]
  : [[1280, 720]];

/** Whatever can be clicked and is not disabled, less what the keyboard cannot get to. */
const unreachable = () =>
  [
    ...document.querySelectorAll(
      'button, input, select, summary, canvas[aria-busy], [role=slider], [role=separator], [role=listbox]',
    ),
  ]
    .filter((each) => each.checkVisibility() && !each.disabled && each.tabIndex < 0)
    .map((each) => each.outerHTML);

const cutOff = () =>
  [...document.querySelectorAll('.column, .bar, fieldset, dialog, body')]
    .filter((each) => each.scrollWidth > each.clientWidth + 1)
    .map((each) => each.outerHTML.slice(0, 120));

it('is accessible, and fits 1280×720, in every state', async () => {
  const at = scratch({
    'more/broken.tif': 'junk',
    'more/scan.mat': matFile([matArray('p', [1, 2], [1, 2]), matArray('q', [2, 2], [1, 2, 3, 4])]),
    'later.stillgrain': '{"version": 99}',
  });
  cpSync('resources/samples', at('Membrane study'), { recursive: true });
  const shape = folder ? [6, 16, 350, 608] : [3, 6, 70, 76];
  await save(at('Membrane study/a time-lapse.tif'), ...cellStack(shape));
  await save(at('clean.tif'), ...cellStack(shape, 0));
  const { app, page } = await open(at);
  await page.evaluate(axe.source);

  const faults = [];
  const settled = () => soon(() => page.locator('[aria-busy=true]').count()).toBe(0);
  async function check(name, isBusy = false) {
    for (const [width, height] of SIZES) {
      await app.evaluate(
        ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0].setSize(...size),
        [width, height],
      );
      await page.waitForFunction((width) => Math.abs(innerWidth - width) < 2, width);
      for (const theme of ['light', 'dark']) {
        await app.evaluate(({ nativeTheme }, theme) => (nativeTheme.themeSource = theme), theme);
        await page.waitForFunction(
          (theme) => matchMedia(`(prefers-color-scheme: ${theme})`).matches,
          theme,
        );
        if (folder) {
          await page.waitForTimeout(400);
          if (!isBusy) await settled();
          await page.screenshot({ path: join(folder, `${name}-${theme}-${width}.png`) });
        }
        if (width > 1280) continue;
        const { violations } = await page.evaluate(() =>
          window.axe.run({ preload: false, resultTypes: ['violations'] }),
        );
        const serious = violations.filter(({ impact }) => ['serious', 'critical'].includes(impact));
        for (const { id, nodes } of serious)
          faults.push(...nodes.map(({ html }) => `${name}, ${theme}: ${id} ${html}`));
      }
    }
    for (const find of [unreachable, cutOff])
      faults.push(...(await page.evaluate(find)).map((html) => `${name}: ${find.name} ${html}`));
  }
  const show = (name) => rowsOf(page).filter({ hasText: name }).click();
  async function preset(name) {
    await page.getByLabel('Presets').selectOption(name);
    await previewed(page);
    await settled();
  }

  await check('empty');
  await drop(page, [at('Membrane study')]);
  await previewed(page);
  await check('nlm');
  await show('dusk');
  await preset('Best quality');
  await page.getByText('Noise model').click();
  await check('denoise');
  await preset('Automatic');
  await click(page, 'Side by side');
  await click(page, 'Line profile');
  await check('profile');
  await page.getByText('Metadata', { exact: true }).click();
  await click(page, 'Difference');
  await click(page, 'Help');
  await check('difference');
  await click(page, 'Help');
  await click(page, 'Split');
  await type(page, 'Search', 'all');
  await page.getByLabel('The preview is under way').waitFor();
  await check('loading', true);

  await preset('Smooth over 3 samples');
  await show('time-lapse');
  await answerWith(app, at('clean.tif'));
  await page.getByLabel('Choose a file for the reference').click();
  await click(page, 'XZ');
  await check('mean');
  await click(page, 'Use no reference');
  await page.getByLabel('Add a step').selectOption('svd');
  await show('phantom');
  await page.getByLabel('Rank on the plot').waitFor();
  await check('svd');

  await show('cells');
  await preset('Power spectrum');
  await page.getByLabel('Colour map').selectOption('Magma');
  await check('calc');
  await drop(page, [at('more')]);
  await show('scan');
  await check('choice');
  await click(page, /^q/);
  await page.getByLabel('Result as numbers').waitFor();
  await check('table');
  await show('broken');
  await check('error');
  await page.getByLabel('Remove this step').click();
  await exportAll(page);
  await show('cells');
  await answerWith(app, at('later.stillgrain'));
  await page.keyboard.press('Control+P');
  await page.getByText(/newer Stillgrain/).waitFor();
  await check('exported');
  await click(page, 'Dismiss');

  await preset('Automatic');
  await type(page, 'Search', 'all');
  await page.getByLabel('Replace earlier').check();
  await click(page, 'Export all');
  await check('exporting', true);
  await click(page, 'Pause');
  await page.getByText(/^Paused/).waitFor();
  await check('paused', true);
  await click(page, 'Cancel');
  await page.getByText(/cancelled/).waitFor();
  await preset('Power spectrum');
  await answerWith(app, at('more'));
  await click(page, 'Watch a folder');
  await page.getByText(/^Watching more/).waitFor();
  await check('watching');
  await click(page, 'Stop watching');

  for (const [name, key] of [
    ['settings', 'Control+,'],
    ['shortcuts', 'F1'],
  ]) {
    await page.keyboard.press(key);
    await page.getByRole('dialog').waitFor();
    await check(name);
    await page.keyboard.press('Escape');
    await page.locator('dialog').waitFor({ state: 'detached' });
  }
  await answerWith(app, at('Cell study.stillgrain'));
  await click(page, 'Save project');
  await page.getByRole('heading', { name: 'Cell study' }).waitFor();
  await page.keyboard.press('Control+N');
  await page.getByLabel('Recent projects').waitFor();
  await check('recent');
  rmSync(at('Membrane study/a time-lapse.tif'));
  await click(page, /^Cell study/);
  await page.getByText('is missing').waitFor();
  await check('missing');
  expect(faults).toEqual([]);
}, 900_000);
