import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import sharp from 'sharp';
import { describe, expect, it, onTestFinished } from 'vitest';
import { answerWith, drop, exportAll, launch, previewed, type } from '../support/app';
import { open, soon } from '../support/e2e';
import { matArray, matFile } from '../support/array-files';
import { dicomFile, losslessJpeg } from '../support/dicom-files';
import { infoOf, listed, load, save, scratch } from '../support/files';
import { meanReference } from '../support/mean-reference';
import { maxAbs, planesOf } from '../support/measures';
import { nlmReferenceImage } from '../support/nlm-reference';
import { denoiseReference } from '../support/denoise-reference';
import { photoLike, withNoise } from '../support/random';
import { distance, matrixOf, svdReference } from '../support/svd-reference';

describe('the app', () => {
  it('averages a 4-D stack with a side for each axis, then denoises it as a volume', async () => {
    const at = scratch();
    const [info, stack] = [infoOf('TZYX', [4, 6, 23, 31], 'float32'), photoLike(31, 23 * 24)];
    await save(at('in/stack.tif'), info, stack);
    const { page } = await open(at, at('in/stack.tif'));
    const exported = async () => {
      await previewed(page);
      await exportAll(page);
      const { samples } = await load(at('in/stillgrain-output/stack.tif'), { order: 'TZYX' });
      rmSync(at('in/stillgrain-output'), { recursive: true });
      return samples;
    };

    await page.getByLabel('Presets').selectOption('Smooth over 3 samples');
    // What is being typed outlasts the preview of an earlier change.
    await page.getByLabel('Size along X').evaluate((field) => {
      const earlier = document.querySelector('[aria-label="Size along T"]');
      Object.assign(earlier, { value: 5 }).dispatchEvent(new Event('change'));
      field.value = 9;
    });
    await previewed(page);
    expect(await page.getByLabel('Size along X').inputValue()).toBe('9');
    for (const [axis, side] of [
      ['T', 1],
      ['X', 7],
      ['Y', 4],
    ]) {
      await page.getByLabel(`Size along ${axis}`).fill(String(side));
      await page.keyboard.press('Enter');
    }
    expect(await page.getByRole('alert').textContent()).toContain('must be an odd number');
    expect(await page.getByLabel('Size along Y').inputValue()).toBe('3');
    expect(maxAbs(await exported(), meanReference(info, stack, [1, 3, 3, 7]))).toBeLessThan(2e-6);

    await page.getByLabel('Presets').selectOption('Automatic');
    await page.getByRole('checkbox', { name: 'Volume' }).check();
    await type(page, 'Search', 3);
    await type(page, 'Classic h', 0.1);
    const values = { volume: true, depth: 6, patch: 3, patchSigma: 3.155, search: 3, h: 0.1 };
    const first = (samples) => samples.subarray(0, 6 * 23 * 31);
    expect(
      maxAbs(first(await exported()), nlmReferenceImage([first(stack)], 31, values)),
    ).toBeLessThan(2e-6);
  });

  it('denoises at the best quality, and exports what the reference gives', async () => {
    const at = scratch();
    const noisy = withNoise(
      photoLike(40, 30).map((value) => 20 * value),
      1,
    );
    await save(at('a.tif'), infoOf('YX', [30, 40], 'float32'), noisy);
    const { page } = await open(at, at('a.tif'));
    await page.getByLabel('Presets').selectOption('Best quality');
    expect(await page.getByLabel('Gain').isVisible()).toBe(false);
    await type(page, 'Noise σ', 1);
    await previewed(page);
    await exportAll(page);
    const [expected] = denoiseReference([Float64Array.from(noisy)], 40);
    expect(maxAbs((await load(at('stillgrain-output/a.tif'))).samples, expected)).toBeLessThan(
      0.05,
    );
  });

  it('denoises dropped photos on WebGPU, and exports what the reference gives', async () => {
    const at = scratch({ 'in/broken.jpg': 'junk' });
    const colour = Uint8Array.from(photoLike(3 * 75, 51), (value) => 255 * value);
    const deep = Uint16Array.from(photoLike(67, 43), (value) => 1000 * value);
    const markup = '<img src=x onerror=alert(1)>.png';
    await save(at('in/colour.png'), infoOf('YXC', [51, 75, 3], 'uint8'), colour);
    await save(at('in', markup), infoOf('YX', [43, 67], 'uint16'), deep);
    const { page } = await open(at);

    await page.getByText('Drop images or folders here').waitFor();
    await drop(page, [at('in/colour.png'), at('in', markup), at('in/broken.jpg')]);
    await previewed(page);
    await type(page, 'Patch px', 4);
    expect(await page.getByRole('alert').textContent()).toContain('an odd number from 1 to 31');
    const values = { patch: 5, patchSigma: 1.5, search: 9, h: 25 };
    for (const [label, value] of [
      ['Patch px', 5],
      ['Patch σ', 1.5],
      ['Search', 9],
      ['Classic h', 25],
    ])
      await type(page, label, value);
    await previewed(page);
    await exportAll(page);

    const output = (name) => at('in/stillgrain-output', name);
    expect(listed(output('.'))).toEqual([markup, 'colour.png']);
    const exported = (await load(output('colour.png'))).samples;
    expect(
      maxAbs(exported, nlmReferenceImage(planesOf(colour, 3), 75, { ...values, divisor: 3 })),
    ).toBeLessThan(0.501);
    expect(
      maxAbs((await load(output(markup))).samples, nlmReferenceImage([deep], 67, values)),
    ).toBeLessThan(0.501);
    expect(await page.getByRole('option', { name: markup }).count()).toBe(1);

    // The preview shows the very values that were exported.
    await page
      .getByRole('img', { name: 'Preview of colour.png' })
      .hover({ position: { x: 200, y: 250 } });
    const [x, y, ...shown] = (await page.getByLabel('Value under the cursor').textContent())
      .match(/\d+/g)
      .map(Number);
    const pixel = (samples) => [...samples.subarray(3 * (75 * y + x), 3 * (75 * y + x + 1))];
    expect(shown).toEqual([...pixel(colour), ...pixel(exported)]);

    await page.getByRole('button', { name: '1 failed' }).click();
    expect(await page.getByRole('main').getByRole('alert').textContent()).toMatch(
      /broken\.jpg.*does not begin as JPEG/,
    );
  });

  it('opens its arguments, steps through a stack, and asks for doubtful axes', async () => {
    const at = scratch();
    await save(
      at('stack.npy'),
      infoOf('TZYX', [2, 3, 8, 8], 'uint8'),
      Uint8Array.from({ length: 384 }, (_, i) => 10 * (i >> 6)),
    );
    await save(at('doubtful.npy'), infoOf('ZYX', [20, 20, 3], 'float32'), photoLike(60, 20));
    const { page } = await open(at, at('stack.npy'), at('doubtful.npy'));

    await page.getByRole('slider', { name: 'T', exact: true }).fill('1');
    await page.getByRole('slider', { name: 'Z', exact: true }).fill('2');
    await page.getByRole('img', { name: /Preview/ }).hover({ position: { x: 250, y: 250 } });
    await soon(() => page.getByLabel('Value under the cursor').textContent()).toMatch(/50 +→ +50/);

    await page.getByRole('option', { name: 'doubtful.npy' }).click();
    await page.getByText(/two readings/).waitFor();
    await page.getByLabel('Axes').selectOption('YXC');
    await page.getByRole('button', { name: 'Use these values for every file' }).click();
    expect(
      (await page.getByRole('textbox', { name: 'Noise σ' }).inputValue()).split(','),
    ).toHaveLength(3);
  });

  it('says when a photo holds a location, and removes it on request', async () => {
    const at = scratch();
    await sharp({ create: { width: 9, height: 9, channels: 3, background: '#789' } })
      .withExif({ IFD3: { GPSLatitudeRef: 'N', GPSLatitude: '51/1 30/1 0/1' } })
      .toFile(at('a.jpg'));
    const { page } = await open(at, at('a.jpg'));
    await page.getByText('The metadata of 1 file holds a location').waitFor();
    await page.getByLabel('Remove metadata').check();
    await page.getByLabel('Format').selectOption('PNG');
    await exportAll(page);
    expect(await load(at('stillgrain-output/a.png'))).toMatchObject({
      shape: [9, 9, 3],
      metadata: { exif: undefined },
    });
  });

  it('offers the samples, and saves and opens recipes', async () => {
    const at = scratch();
    const { app, page } = await open(at);
    await answerWith(app, at('recipe.json'));

    await page.getByRole('button', { name: 'Try the samples' }).click();
    await previewed(page);
    expect(await page.getByRole('listbox').getByRole('option').count()).toBe(3);
    await page.getByLabel('Presets').selectOption('Gentle');
    await page.getByLabel('Save this recipe').click();
    await soon(() => JSON.parse(readFileSync(at('recipe.json')))).toEqual({
      version: 1,
      steps: [{ op: 'nlm', strength: 0.6 }],
    });
    writeFileSync(at('recipe.json'), '{"version": 1, "steps": [{"op": "nlm", "search": 5}]}');
    await page.getByLabel('Open a recipe').click();
    await soon(() => page.getByRole('textbox', { name: 'Search' }).inputValue()).toBe('5');
  });

  it('opens a DICOM series and a chosen array, and exports them with their calibration', async () => {
    const pixels = Uint16Array.from(photoLike(40, 30), (value) => 1000 * value);
    const slice = (z) =>
      dicomFile(
        {
          series: '1',
          position: [0, 0, z],
          orientation: [1, 0, 0, 0, 1, 0],
          spacing: [0.5, 0.5],
          rows: 30,
          columns: 40,
          pixels: { fragments: [losslessJpeg(pixels, 30, 40)] },
        },
        'lossless',
      );
    const arrays = matFile([
      matArray('p', [1, 2], [1, 2]),
      matArray('q', [2, 3], [1, 2, 3, 4, 5, 6]),
    ]);
    const at = scratch({
      'in/a.mat': arrays,
      'in/b.mat': arrays,
      'in/ct/1': slice(0),
      'in/ct/2': slice(3),
    });
    const { page } = await open(at, at('in'));

    await page.getByRole('group', { name: 'Arrays' }).getByRole('button', { name: /^q/ }).click();
    await previewed(page);
    await page.getByRole('option', { name: /^ct/ }).click();
    await page.getByText('0.5 × 0.5 × 3 mm').waitFor();
    await page.getByLabel('Format').selectOption('OME-TIFF');
    await page.getByLabel('Compress').check();
    await exportAll(page);
    const output = (name) => load(at('in/stillgrain-output', name));
    expect((await output('b.ome.tif')).shape).toEqual([2, 3]);
    expect(await output('ct.ome.tif')).toMatchObject({
      shape: [2, 30, 40],
      metadata: { spacing: { X: 0.5, Z: 3 }, compressed: true },
    });
  });

  it('joins a folder of pictures into a stack, and splits it again', async () => {
    const at = scratch();
    for (const z of [1, 2, 10])
      await save(at(`cells/c${z}.png`), infoOf('YX', [8, 8], 'uint8'), new Uint8Array(64).fill(z));
    const { app, page } = await open(at);
    await answerWith(app, at('cells'));
    await page.getByLabel('Add a folder as one stack').click();
    await page.getByRole('slider', { name: 'Z' }).waitFor();
    await page.getByLabel('Format').selectOption('PNG');
    await page.getByLabel('A file for each plane').check();
    await exportAll(page);
    expect((await load(at('stillgrain-output/cells/cells_z3.png'))).samples[0]).toBe(10);
  });

  it('leaves no output when an export is cancelled, or the user agrees to close during one', async () => {
    const at = scratch();
    await save(at('large.npy'), infoOf('YX', [2000, 2000], 'float32'), photoLike(2000, 2000));
    const { app, page } = await launch(at('profile'), at('large.npy'));
    await type(page, 'Search', 'all');
    const startExport = async () => {
      await page.getByRole('button', { name: 'Export all' }).click();
      await soon(() => listed(at('stillgrain-output'))).toHaveLength(1);
    };

    await startExport();
    await page.getByRole('button', { name: 'Cancel' }).click();
    await page.getByText('Exported 0 files, 1 cancelled').waitFor();
    expect(listed(at('stillgrain-output'))).toEqual([]);
    await startExport();
    await app.evaluate(async ({ dialog, BrowserWindow }) => {
      const asked = new Promise(
        (resolve) => (dialog.showMessageBox = async () => (resolve(), { response: 1 })),
      );
      BrowserWindow.getAllWindows()[0].close();
      await asked;
      dialog.showMessageBox = async () => ({ response: 0 });
    });
    await page.getByText(/^Exporting/).waitFor();
    await app.close();
    expect(listed(at('stillgrain-output'))).toEqual([]);
  });

  it('keeps the page from Node, other addresses and other windows', async () => {
    const { app, page } = await launch(scratch()('profile'));
    onTestFinished(() => app.close());
    const reached = await page.evaluate(async () => ({
      node: typeof require !== 'undefined' || typeof process !== 'undefined',
      fetched: await fetch('index.html').then(
        () => true,
        () => false,
      ),
      opened: window.open('probe.html') !== null,
    }));
    expect(reached).toEqual({ node: false, fetched: false, opened: false });
  });

  it('follows a rank dragged on the singular values, and exports what it showed', async () => {
    const at = scratch();
    const series = Uint16Array.from(photoLike(40 * 30, 24), (value) => 4000 * value);
    await save(at('a.tif'), infoOf('TYX', [24, 30, 40], 'uint16'), series);
    const { page } = await open(at, at('a.tif'));
    const shown = (label) => page.getByLabel(label).textContent();
    const settled = () => soon(() => page.locator('[aria-busy=true]').count()).toBe(0);

    await page.getByLabel('Presets').selectOption('Compress at 40 dB');
    await page.getByLabel('Unfold').selectOption('T');
    await page.getByLabel('Format').selectOption('Compressed (NPZ)');
    await page.getByText('Time course').waitFor();
    await settled();
    const { x, y, width } = await page.getByLabel('Rank on the plot').boundingBox();
    await page.mouse.move(x + width - 4, y + 20);
    await page.mouse.down();
    await page.mouse.move(x + 6 + ((width - 12) * 4) / 23, y + 20, { steps: 8 });
    await page.mouse.up();
    await soon(() => shown('Rank kept')).toBe('Rank 5 of 24');
    expect(await page.getByRole('textbox', { name: 'PSNR' }).inputValue()).toBe('');
    await page.getByLabel('Rank on the plot').press('ArrowRight');
    await soon(() => shown('Rank kept')).toBe('Rank 6 of 24');
    await page.getByLabel('Next component').click();
    await page.getByRole('img', { name: 'Map of component 2' }).waitFor();
    await type(page, 'Component number', 2.2);
    await soon(() => page.getByLabel('Component number').inputValue()).toBe('2');

    await settled();
    await exportAll(page);
    const { samples } = await load(at('stillgrain-output/a.npz'));
    const optimum = svdReference(matrixOf(24, 1200, 1, (t, i) => series[1200 * t + i])).optimum(6);
    expect(distance(series, samples) / optimum).toBeCloseTo(1.01, 1.7);
    const row = await page.getByRole('option', { name: /a\.tif/ }).textContent();
    expect(row).toContain(await shown('PSNR of the result'));
    expect(parseFloat(await shown('Compressed size')) * 1000).toBeCloseTo(
      readFileSync(at('stillgrain-output/a.npz')).length,
      -2,
    );

    await page.getByLabel('Presets').selectOption('Remove clutter');
    await page.getByText(/^After, from -\d/).waitFor();
    await page.getByLabel('Remove this step').click();
    await soon(() => page.getByLabel('Format').locator('option:checked').textContent()).toContain(
      'Same as',
    );
  });
});
