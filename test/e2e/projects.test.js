import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import {
  answerWith,
  argumentsFor,
  click,
  drop,
  exportAll,
  launch,
  namesIn,
  previewed,
  rowsOf,
  type,
} from '../support/app';
import { open, soon } from '../support/e2e';
import { infoOf, listed, load, save, scratch } from '../support/files';
import { photoLike } from '../support/random';

async function withStudy(files) {
  const at = scratch(files);
  for (const name of ['a.npy', 'more/b.npy'])
    await save(at('study/raw', name), infoOf('ZYX', [4, 20, 30], 'float32'), photoLike(30, 80));
  return at;
}

const valueOf = (page, name) => page.getByRole('textbox', { name }).inputValue();
const menuItem = (app, id) =>
  app.evaluate(({ Menu }, id) => Menu.getApplicationMenu().getMenuItemById(id).click(), id);

describe('a project', () => {
  it('is saved, saves itself, moves with its data, and comes back whole', async () => {
    const at = await withStudy();
    const first = await launch(at('profile'), at('study/raw'));
    await first.page.getByLabel('Axes').selectOption('TYX');
    await type(first.page, 'Name pattern', '{name}-{steps}');
    await answerWith(first.app, at('study/out'));
    await first.page.getByLabel('Output folder').click();
    await first.page.getByText(at('study/out')).waitFor();
    await answerWith(first.app, at('study/work'));
    await menuItem(first.app, 'saveProject');
    await soon(() => first.page.title()).toBe('work – Stillgrain');
    await type(first.page, 'Strength', 1.5);
    await first.app.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].setSize(1111, 666),
    );
    await first.page.waitForFunction(() => innerWidth === 1111);
    await first.app.close();
    expect(first.errors).toEqual([]);
    expect(JSON.parse(readFileSync(at('study/work.stillgrain')))).toMatchObject({
      version: 1,
      files: [{ path: 'raw/a.npy', axes: 'TYX' }, { path: 'raw/more/b.npy' }],
      recipe: { steps: [{ op: 'nlm', strength: 1.5 }] },
      export: { folder: 'out' },
    });

    const second = await launch(at('profile'));
    expect(await second.page.evaluate(() => innerWidth)).toBe(1111);
    await click(second.page, /^work/);
    await second.page.getByRole('slider', { name: 'T', exact: true }).waitFor();
    await second.app.close();

    renameSync(at('study'), at('moved'));
    const { page } = await open(at, at('moved/work.stillgrain'));
    await previewed(page);
    expect(await valueOf(page, 'Strength')).toBe('1.5');
    await exportAll(page);
    expect(listed(at('moved/out'))).toEqual(['a-nlm.npy', 'more/b-nlm.npy']);
  });

  it('comes back after a crash, though it has no name', async () => {
    const at = await withStudy();
    const first = await launch(at('profile'), at('study/raw'));
    await previewed(first.page);
    await type(first.page, 'Search', 7);
    await soon(() =>
      readFileSync(JSON.parse(readFileSync(at('profile/settings.json'))).open, 'utf8'),
    ).toContain('"search": 7');
    first.app.process().kill('SIGKILL');
    await once(first.app.process(), 'exit');

    const { page } = await open(at);
    await previewed(page);
    expect([await namesIn(page), await valueOf(page, 'Search')]).toEqual([
      ['a.npy', 'more/b.npy'],
      '7',
    ]);
    expect(readFileSync(at('profile/logs/stillgrain.log'), 'utf8')).toContain('Adapter');
  });

  it('finds all its missing files once it is shown one', async () => {
    const files = ['a.npy', 'more/b.npy'].map((name) => ({
      path: `gone/raw/${name}`,
      name,
      axes: 'TYX',
    }));
    const at = await withStudy({
      'p.stillgrain': JSON.stringify({
        version: 1,
        files,
        recipe: { version: 1, steps: [] },
        export: {},
      }),
    });
    const { app, page } = await open(at, at('p.stillgrain'));
    await page.getByText('a.npy is missing').waitFor();
    await answerWith(app, at('study/raw/a.npy'));
    await click(page, 'Find it…');
    await previewed(page);
    await soon(() => JSON.parse(readFileSync(at('p.stillgrain'))).files).toEqual(
      files.map((file) => ({ ...file, path: file.path.replace('gone', 'study') })),
    );
  });

  it('is never overwritten if it is damaged, newer, or changed by another program', async () => {
    const texts = { 'cut.stillgrain': '{"version": 1, "fi', 'new.stillgrain': '{"version": 2}' };
    const at = await withStudy(texts);
    const { app, page } = await open(at, at('cut.stillgrain'));
    await page.getByText(/cut.stillgrain cannot be opened: it is damaged/).waitFor();
    await drop(page, [at('study/raw')]);
    await previewed(page);
    await drop(page, [at('new.stillgrain')]);
    await page.getByText(/new.stillgrain cannot be opened: it is from a newer/).waitFor();
    expect(await namesIn(page)).toHaveLength(2);

    await answerWith(app, at('own.stillgrain'));
    await page.keyboard.press('Control+S');
    await soon(() => page.title()).toContain('own');
    writeFileSync(at('own.stillgrain'), (texts['own.stillgrain'] = '{"version": 3}'));
    await type(page, 'Strength', 2);
    await page.getByText(/another program has changed it/).waitFor();
    for (const [name, text] of Object.entries(texts))
      expect(readFileSync(at(name), 'utf8')).toBe(text);
    const [draft] = listed(at('profile/drafts'));
    expect(readFileSync(at('profile/drafts', draft), 'utf8')).toContain('"strength": 2');
  });

  it('undoes and redoes every kind of edit, and a drag as one', async () => {
    const at = await withStudy();
    const { app, page } = await open(at);
    const seen = async () => {
      await soon(() => page.getByText(/Opening /).count()).toBe(0);
      const fields = await page
        .locator('.recipe :is(input, select), [aria-label=Axes]')
        .evaluateAll((all) =>
          all.map((each) => (each.type === 'checkbox' ? each.checked : each.value)),
        );
      return [
        await namesIn(page),
        await page.locator('fieldset h3').allTextContents(),
        await page.getByLabel('Output folder').textContent(),
        fields.filter((value) => !/^\d$/.test(value)),
      ];
    };
    const edits = [
      () => drop(page, [at('study/raw')]).then(() => previewed(page)),
      () => page.getByLabel('Axes').selectOption('TYX'),
      async () => {
        const { x, y } = await page.getByLabel('Strength slider').boundingBox();
        await page.mouse.move(x + 60, y + 8);
        await page.mouse.down();
        await page.mouse.move(x + 163, y + 8, { steps: 6 });
        await page.mouse.up();
      },
      () => page.getByLabel('Add a step').selectOption('mean'),
      () => page.getByLabel('Move up').last().click(),
      () => page.getByRole('checkbox', { name: 'Non-local means' }).uncheck(),
      () => page.getByLabel('Format').selectOption('NIfTI'),
      async () => {
        await answerWith(app, at('out'));
        await page.getByLabel('Output folder').click();
        await page.getByText(at('out')).waitFor();
      },
      () =>
        rowsOf(page)
          .last()
          .click()
          .then(() => page.keyboard.press('Delete')),
    ];
    const states = [await seen()];
    for (const edit of edits) {
      await edit();
      states.push(await seen());
    }
    expect(new Set(states.map(String)).size).toBe(states.length);
    for (const state of states.slice(0, -1).reverse()) {
      await page.keyboard.press('Control+Z');
      await soon(seen).toEqual(state);
    }
    expect(await page.getByLabel('Undo').isDisabled()).toBe(true);
    for (const state of states.slice(1)) {
      await page.keyboard.press('Control+Shift+Z');
      await soon(seen).toEqual(state);
    }
    await exportAll(page);
    expect(await load(at('out/a.nii'))).toMatchObject({ axes: 'XYZT', shape: [30, 20, 1, 4] });
  });
});

describe('the app on the desktop', () => {
  it('hands its paths to the copy that is running', async () => {
    const at = await withStudy();
    const { page } = await open(at);
    const options = { cwd: at('study'), timeout: 60_000, stdio: 'ignore' };
    expect(
      spawnSync(process.env.STILLGRAIN_ELECTRON, argumentsFor(at('profile'), 'raw/a.npy'), options)
        .status,
    ).toBe(0);
    await soon(() => namesIn(page)).toEqual(['a.npy']);
  });

  it('remembers its theme, its GPU settings and its folders', async () => {
    const at = await withStudy();
    const first = await launch(at('profile'));
    await answerWith(first.app, at('study/raw/a.npy'));
    await first.page.keyboard.press('Control+O');
    await previewed(first.page);
    await first.page.getByLabel('Adapter').click();
    await first.page.getByLabel('Theme').selectOption('Dark');
    await first.page.getByLabel('Memory to use').selectOption('256 MB');
    await first.page.getByText('Restart to apply').waitFor();
    await first.app.close();
    expect(existsSync(at('profile/drafts'))).toBe(true);

    const { app, page } = await open(at);
    expect(await page.evaluate(() => matchMedia('(prefers-color-scheme: dark)').matches)).toBe(
      true,
    );
    await soon(() => readFileSync(at('profile/logs/stillgrain.log'), 'utf8')).toContain(
      `"memory":${2 ** 28}`,
    );
    await app.evaluate(({ dialog }) => {
      dialog.showOpenDialog = async (_, { defaultPath }) => ({
        filePaths: [`${defaultPath}/more`],
      });
    });
    await page.keyboard.press('Control+Shift+O');
    await soon(() => namesIn(page)).toEqual(['b.npy']);
  });
});
