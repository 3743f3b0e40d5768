import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { unnamedArray } from '../../core/array/info';
import { exportAll, previewed } from '../support/app';
import { matArray, matFile } from '../support/array-files';
import { open, soon, stillgrain } from '../support/e2e';
import { infoOf, listed, load, save, scratch } from '../support/files';
import { maxAbs } from '../support/measures';
import { photoLike } from '../support/random';

const metadata = { spacing: { X: 0.1, Y: 0.2, Z: 0.5 }, spacingUnit: 'um' };
const counts = Uint16Array.from(photoLike(40, 30 * 3), (value) => 100 + 1000 * value);
const flat = photoLike(40, 30, 2).map((value) => value + 1);

async function withStacks(files) {
  const at = scratch(files);
  for (const name of ['a.tif', 'b.tif'])
    await save(at('in', name), infoOf('ZYX', [3, 30, 40], 'uint16', { metadata }), counts);
  await save(at('flat.tif'), infoOf('YX', [30, 40], 'float32'), flat);
  return at;
}

describe('stillgrain calc', () => {
  it('divides a folder by one file, keeps the calibration, and counts what is not finite', async () => {
    const at = await withStacks();
    await save(at('holed.npy'), unnamedArray([30, 40], 'float32'), flat.with(7, 0));
    const { json, stderr } = stillgrain(
      'calc',
      '-a / -b',
      `b=${at('holed.npy')}`,
      `a=${at('in')}`,
      '-o',
      at('out'),
      '--json',
    );
    expect(json.files.map(({ notFinite }) => notFinite)).toEqual([3, 3]);
    expect(stderr).toMatch(/b.tif: 3 samples of the result are not finite/);
    const result = await load(at('out/b.tif'));
    expect(result).toMatchObject({ axes: 'ZYX', dtype: 'float32', metadata });
    expect(result.samples[7]).toBe(Infinity);
    const expected = Array.from(counts, (count, i) => count / flat[i % 1200]);
    expect(maxAbs(result.samples.subarray(8, 1200), expected.slice(8))).toBeLessThan(1e-3);
  });

  it('prints a small result, from the arrays of one file or from none', () => {
    const path = scratch({
      'm.mat': matFile([matArray('p', [2, 2], [1, 3, 2, 4]), matArray('q', [2, 1], [1, 10])]),
    })('m.mat');
    expect(stillgrain('calc', 'p * q', `p=${path}:p`, `q=${path}:q`).stdout).toBe(
      ' 1   2\n30  40\n',
    );
    expect(
      stillgrain('calc', 'x @ x.T', `x=${path}`, '--variable', 'q', '--json').json,
    ).toMatchObject({ shape: [2, 2], values: [1, 10, 10, 100] });
    expect(stillgrain('calc', 'sqrt(-4 + 0j) - 0.1').stdout).toBe('-0.1+2j\n');
  });

  it('points at a mistake, and writes nothing', async () => {
    const at = await withStacks();
    const failure = (text, ...rest) =>
      stillgrain('calc', text, `a=${at('in/a.tif')}`, `flat=${at('flat.tif')}`, ...rest);
    const output = ['-o', at('out/x.tif')];
    for (const [args, status, message] of [
      [['a +* 2', ...output], 2, '  a +* 2\n     ^\nerror: at column 4: syntax error'],
      [['a / flt', ...output], 2, 'did you mean flat?'],
      [['a', '--outptu'], 2, "unknown option '--outptu'"],
      [
        ['a / flat.T', ...output],
        1,
        'a.tif: at column 3: the shapes (3, 30, 40) and (40, 30) do not match',
      ],
      [['a * b', `b=${at('none.tif')}`, ...output], 1, 'none.tif): there is no such file'],
      [['fft2(a)', ...output], 1, 'would lose its phase'],
      [['a'], 1, 'save it (-o FILE)'],
      [['flat * 2', '-o', at('flat.tif'), '--overwrite'], 1, 'inputs are never replaced'],
    ])
      expect(failure(...args)).toMatchObject({ status, stderr: expect.stringContaining(message) });
    expect(listed(at('out'))).toEqual([]);
  });

  it("maps the result's range to a picture, and copies sidecars only while the shape stays", async () => {
    const at = await withStacks({ 'in/a.json': '{}' });
    stillgrain(
      'calc',
      'log(a[0])',
      `a=${at('in/a.tif')}`,
      '-o',
      at('out/log.png'),
      '--window',
      'auto',
    );
    const { samples } = await load(at('out/log.png'));
    expect([Math.min(...samples), Math.max(...samples)]).toEqual([0, 255]);
    stillgrain('calc', 'a * 2', `a=${at('in/a.tif')}`, '-o', at('out/same.tif'));
    expect(listed(at('out'))).toEqual(['log.png', 'same.json', 'same.tif']);
  });

  it('runs a long chain', async () => {
    const at = await withStacks();
    const { status } = stillgrain(
      'calc',
      `a = a[0, 0]\n${'a=-a\n'.repeat(1900)}`,
      `a=${at('in/a.tif')}`,
      '-o',
      at('o.npy'),
    );
    expect(status).toBe(0);
    expect([...(await load(at('o.npy'))).samples]).toEqual([...counts.subarray(0, 40)]);
  });
});

describe('a calculation in the app', () => {
  it('is typed with help, bound to a file, exported, and saved as a recipe that the command runs', async () => {
    const at = await withStacks();
    const { app, page } = await open(at, at('in'));
    await app.evaluate(
      ({ dialog }, [flat, recipe]) => {
        dialog.showOpenDialog = async () => ({ filePaths: [flat] });
        dialog.showSaveDialog = async () => ({ filePath: recipe });
      },
      [at('flat.tif'), at('recipe.json')],
    );
    const [panel, shape] = [
      page.getByRole('group', { name: 'Calculate' }),
      page.getByLabel("Result's shape"),
    ];
    const retype = async (text) => {
      await page.getByRole('textbox', { name: 'Expression' }).press('Control+a');
      await page.keyboard.type(text);
    };
    await page.getByLabel('Presets').selectOption('Flat-field correction');
    await page.getByLabel('Choose a file for flat').click();
    await soon(() => shape.textContent()).toBe('3×30×40 ZYX float32');

    await retype('a @ flat');
    await soon(() => panel.getByRole('alert').textContent()).toMatch('(3, 30, 40) and (30, 40)');
    expect(await panel.locator('.cm-lintRange-error').textContent()).toBe('@');

    await retype('mean(a, axis="YX")');
    await page.getByRole('cell').first().waitFor();
    const means = (await page.getByRole('cell').allTextContents()).map(Number);
    const meanOf = (z) => counts.subarray(1200 * z, 1200 * (z + 1)).reduce((a, b) => a + b) / 1200;
    expect(maxAbs(means, [0, 1, 2].map(meanOf))).toBeLessThan(1e-3);

    await retype('pol');
    await page.getByRole('option', { name: /^polar/ }).click();
    await page.keyboard.type('a[1] / flat, 2');
    await soon(() => shape.textContent()).toBe('30×40 YX complex64');
    await page.getByLabel('Part of complex values').selectOption('phase');
    await page.getByText('After, from -3.142 to 3.142').waitFor();
    await previewed(page);
    await page.getByRole('img', { name: /^Preview/ }).hover();
    await soon(() => page.getByLabel('Value under the cursor').textContent()).toMatch(/ 2$/);

    await page.getByLabel('Format').selectOption('NPY');
    await exportAll(page);
    const { samples } = await load(at('in/stillgrain-output/a.npy'));
    expect(samples[1]).toBeCloseTo((counts[1200] / flat[0]) * Math.sin(2), 2);

    await page.getByLabel('Save this recipe').click();
    await soon(() => JSON.parse(readFileSync(at('recipe.json'))).steps[0].files).toEqual({
      flat: { path: 'flat.tif' },
    });
    stillgrain('run', at('recipe.json'), at('in/a.tif'), '-o', at('again.npy'));
    expect(maxAbs((await load(at('again.npy'))).samples, samples)).toBeLessThan(1e-3);
  });

  it('exports what is typed, even when that is wrong, and opens the files of a recipe', async () => {
    const at = await withStacks();
    writeFileSync(
      at('r.json'),
      JSON.stringify({
        version: 1,
        steps: [{ op: 'calc', expression: 'a - b', files: { b: 'flat.tif' } }],
      }),
    );
    const { app, page } = await open(at, at('in/a.tif'));
    await app.evaluate(
      ({ dialog }, path) => void (dialog.showOpenDialog = async () => ({ filePaths: [path] })),
      at('r.json'),
    );
    await page.getByLabel('Open a recipe').click();
    await soon(() => page.getByLabel("Result's shape").textContent()).toBe('3×30×40 ZYX float32');
    await page.getByRole('textbox', { name: 'Expression' }).press('End');
    await page.keyboard.type(' *');
    await page.getByRole('button', { name: 'Export all' }).click();
    await page.getByText(/was not exported.*syntax error/).waitFor();
    expect(listed(at('in/stillgrain-output'))).toEqual([]);
  });
});
