import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { answerWith, click, exportAll, previewed, rowsOf, type } from '../support/app';
import { open, soon, stillgrain } from '../support/e2e';
import { infoOf, load, save, scratch } from '../support/files';
import { photoLike, withNoise } from '../support/random';

const canvasOf = (page) => page.getByRole('img', { name: /^Preview/ });
const slider = (page, name) => page.getByRole('slider', { name, exact: true });
const indexed = (shape) => Uint16Array.from({ length: shape.reduce((a, b) => a * b) }, (_, i) => i);

/** Points at a place, given as shares of the picture's width and height, and reads the numbers and the colour there. */
async function probe(page, right, down) {
  await previewed(page);
  const { x, y, colour, shape } = await canvasOf(page).evaluate(
    (canvas, [right, down]) => {
      const context = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
      context.drawImage(canvas, 0, 0);
      const span = (...box) =>
        context.getImageData(...box).data.filter((value, i) => i % 4 === 3 && value > 0).length;
      // Off the middle, where the letters for the patient's sides are.
      const shape = [
        span(0, canvas.height / 2 - 16, canvas.width, 1),
        span(canvas.width / 2 - 16, 0, 1, canvas.height),
      ];
      const [x, y] = [
        canvas.width / 2 + (right - 0.5) * shape[0],
        canvas.height / 2 + (down - 0.5) * shape[1],
      ];
      return { x, y, shape, colour: [...context.getImageData(x, y, 1, 1).data.slice(0, 3)] };
    },
    [right, down],
  );
  await canvasOf(page).hover({ position: { x, y } });
  const text = await page.getByLabel('Value under the cursor').textContent();
  return {
    text,
    numbers: text.match(/-?[\d.]+/g).map(Number),
    colour,
    aspect: shape[0] / shape[1],
  };
}

describe('the viewer', () => {
  it('cuts a stack three ways in true proportion, and shows what the export holds', async () => {
    const at = scratch();
    const metadata = { spacing: { X: 0.5, Y: 0.5, Z: 2 }, spacingUnit: 'um' };
    const [shape, samples] = [
      [2, 6, 20, 30],
      Uint16Array.from(photoLike(30, 240), (value) => 900 * value),
    ];
    await save(at('a.tif'), infoOf('TZYX', shape, 'uint16', { metadata }), samples);
    const { page } = await open(at, at('a.tif'));
    await page.getByLabel('Presets').selectOption('Smooth over 3 samples');
    await page.getByLabel('Sample type').selectOption('float32');
    await exportAll(page);
    const result = (await load(at('stillgrain-output/a.tif'))).samples;
    const pair = (z, y, x) =>
      [samples, result].map((all) => Number(all[((6 + z) * 20 + y) * 30 + x].toPrecision(4)));

    await slider(page, 'T').fill('1');
    expect(await probe(page, 0.11, 0.12)).toMatchObject({
      numbers: [3, 2, ...pair(3, 2, 3)],
      aspect: 1.5,
    });
    expect(await canvasOf(page).getAttribute('aria-description')).toBe('Scale bar: 2 µm');
    await click(page, 'XZ');
    await slider(page, 'Y').fill('7');
    expect(await probe(page, 0.91, 0.4)).toMatchObject({
      text: expect.stringMatching(/^x 27 +z 2/),
      numbers: [27, 2, ...pair(2, 7, 27)],
      aspect: 30 / 24,
    });
    await click(page, 'YZ');
    expect(await probe(page, 0.22, 0.9)).toMatchObject({
      numbers: [4, 5, ...pair(5, 4, 15)],
      aspect: 20 / 24,
    });

    await click(page, 'Play X');
    await soon(async () => Number(await slider(page, 'X').inputValue())).toBeLessThan(15);
    await click(page, 'Pause X');
  });

  it('draws a photo on one side of the divider and its export on the other, pixel for pixel', async () => {
    const at = scratch();
    const [width, height] = [600, 40];
    const input = Uint8Array.from({ length: 3 * width * height }, (_, i) => (i * i) % 251);
    await sharp(input, { raw: { width, height, channels: 3 } }).toFile(at('a.png'));
    const { page } = await open(at, at('a.png'));
    await page.getByLabel('Presets').selectOption('Smooth over 3 samples');
    await exportAll(page);
    const result = await sharp(at('stillgrain-output/a.png')).raw().toBuffer();
    const rowOf = (samples) => [...samples.subarray(3 * width * 20, 3 * width * 21)];
    const drawn = () =>
      canvasOf(page).evaluate((canvas) => {
        const { data } = canvas
          .getContext('2d')
          .getImageData(0, Math.round(canvas.height / 2), canvas.width, 1);
        return [...data.filter((_, i) => i % 4 < 3 && data[i | 3] === 255)];
      });

    await previewed(page);
    expect(await drawn()).toEqual([...rowOf(input).slice(0, 900), ...rowOf(result).slice(900)]);
    for (let i = 0; i < 10; i++) await page.getByLabel('Divider').press('ArrowLeft');
    expect(await drawn()).toEqual(rowOf(result));
  });

  it('shows NIfTI volumes the right way up, however they are stored', async () => {
    const at = scratch();
    // The one bright voxel is at the patient's right, front and top.
    const volumes = {
      'ras.nii': [
        [
          [1, 0, 0],
          [0, 1, 0],
          [0, 0, 1],
        ],
        63,
      ],
      'lps.nii': [
        [
          [-1, 0, 0],
          [0, -1, 0],
          [0, 0, 1],
        ],
        48,
      ],
      'ira.nii': [
        [
          [0, 1, 0],
          [0, 0, 1],
          [-1, 0, 0],
        ],
        60,
      ],
    };
    for (const [name, [rows, bright]] of Object.entries(volumes)) {
      const metadata = { affine: [...rows.map((row) => [...row, 0]), [0, 0, 0, 1]] };
      await save(
        at('in', name),
        infoOf('ZYX', [4, 4, 4], 'uint8', { metadata }),
        new Uint8Array(64).fill(10).with(bright, 255),
      );
    }
    const { page } = await open(at, at('in'));
    await page.getByLabel('Remove this step').click();
    for (const [name, sides] of [
      ['ras', 'R L A P'],
      ['lps', 'R L A P'],
      ['ira', 'R L S I'],
    ]) {
      await rowsOf(page).filter({ hasText: name }).click();
      await page.getByRole('img', { name: `Preview of ${name}` }).waitFor();
      await slider(page, 'Z').fill('3');
      expect((await probe(page, 0.1, 0.1)).colour, name).toEqual([255, 255, 255]);
      expect(await canvasOf(page).getAttribute('aria-description')).toContain(sides);
    }
  });

  it('mixes channels, sets their contrast and colours, and saves the view', async () => {
    const at = scratch();
    await save(at('a.tif'), infoOf('CYX', [2, 10, 10], 'uint16'), indexed([2, 10, 10]));
    const { app, page } = await open(at, at('a.tif'));
    await page.getByLabel('Remove this step').click();
    await previewed(page);
    for (const [channel, black, white] of [
      [1, 0, 255],
      [0, 0, 51],
    ]) {
      await slider(page, 'C').fill(String(channel));
      await type(page, 'Black level', black);
      await type(page, 'White level', white);
    }
    expect(await probe(page, 0.25, 0.15)).toMatchObject({
      numbers: [2, 1, 12, 112, 12, 112],
      colour: [112, 60, 112],
    });
    await click(page, 'Composite');
    expect((await probe(page, 0.25, 0.15)).colour).toEqual([60, 60, 60]);
    await page.getByLabel('Colour map').selectOption('Viridis');
    expect((await probe(page, 0.25, 0.95)).colour).toEqual([253, 231, 37]);

    await soon(() => page.getByLabel('Histogram').locator('path').getAttribute('d')).toContain(
      'V0H',
    );
    await click(page, 'Auto contrast');
    expect(await page.getByLabel('White level').inputValue()).toBe('99');
    await slider(page, 'White handle').press('PageDown');
    expect(Number(await page.getByLabel('White level').inputValue())).toBeLessThan(98);

    await answerWith(app, at('view.png'));
    await click(page, 'Save the view as a picture');
    await page.getByText('The view was saved').waitFor();
    const { width } = await canvasOf(page).boundingBox();
    const picture = sharp(at('view.png'));
    expect([(await picture.metadata()).width, (await picture.stats()).channels[0].max]).toEqual([
      width,
      253,
    ]);
  });

  it('zooms about the cursor, pans by keyboard, and measures a line', async () => {
    const at = scratch();
    const metadata = { spacing: { X: 2, Y: 2 }, spacingUnit: 'mm' };
    await save(at('a.tif'), infoOf('YX', [200, 300], 'uint16', { metadata }), indexed([200, 300]));
    const { page } = await open(at, at('a.tif'));
    await page.getByLabel('Remove this step').click();
    await click(page, 'Zoom in');
    const readout = async () =>
      (await page.getByLabel('Value under the cursor').textContent()).match(/\d+/g).map(Number);
    await canvasOf(page).hover({ position: { x: 201, y: 203 } });
    await previewed(page);
    const before = await readout();
    await page.mouse.wheel(0, -400);
    await page.getByRole('button', { name: '800%' }).waitFor();
    await previewed(page);
    expect(await readout()).toEqual(before);
    await canvasOf(page).press('ArrowDown');
    const [x, y] = await readout();
    await canvasOf(page).press('Shift+ArrowRight');
    expect(await readout()).toEqual([x + 1, y, 300 * y + x + 1, 300 * y + x + 1]);

    await page.keyboard.press('Control+K');
    const box = await canvasOf(page).boundingBox();
    await page.mouse.move(box.x + 20, box.y + 60);
    await page.mouse.down();
    await page.mouse.move(box.x + 20 + 8 * 30, box.y + 60 + 8 * 40);
    await page.mouse.up();
    expect(await page.getByLabel('Length of the line').textContent()).toMatch(/^\s*100 mm/);
  });

  it('gives the noise, and the PSNR and SSIM that the command gives', async () => {
    const at = scratch();
    const clean = Float32Array.from({ length: 128 * 128 }, (_, i) => i % 128);
    await save(at('clean.npy'), infoOf('YX', [128, 128], 'float32'), clean);
    await save(at('noisy.npy'), infoOf('YX', [128, 128], 'float32'), withNoise(clean, 5));
    const { app, page } = await open(at, at('noisy.npy'));
    const numbers = async (label) =>
      (await page.getByLabel(label).textContent()).match(/[\d.]+/g)?.map(Number);
    await soon(async () => (await numbers('Estimated noise'))?.[0]).toBeCloseTo(5, 0);
    await answerWith(app, at('clean.npy'));
    await page.getByLabel('Choose a file for the reference').click();
    await type(page, 'Strength', 0.7);
    await exportAll(page);
    const scores = ['noisy.npy', 'stillgrain-output/noisy.npy'].map(
      (name) => stillgrain('compare', at('clean.npy'), at(name), '--json').json,
    );
    await soon(() => numbers('PSNR before')).toEqual(
      scores.map(({ psnr }) => Number(psnr.toFixed(2))),
    );
    expect(await numbers('SSIM before')).toEqual(scores.map(({ ssim }) => Number(ssim.toFixed(4))));
  });
});
