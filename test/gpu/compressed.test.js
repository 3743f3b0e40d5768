import { spawnSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { convert } from '../../core/array/convert';
import { countOf } from '../../core/array/info';
import { partsOf, toFloat64 } from '../../core/array/samples';
import {
  convertFile,
  CORPUS,
  hasCorpus,
  infoOf,
  listed,
  load,
  save,
  scratch,
} from '../support/files';
import { engine } from '../support/gpu';
import { maxAbs } from '../support/measures';
import { photoLike } from '../support/random';
import { distance } from '../support/svd-reference';

const compress = (input, output, values, options) =>
  convertFile(input, output, { steps: [{ op: 'svd', ...values }], compute: engine, ...options });

function psnrOf(original, result, peak) {
  const [a, b] = [toFloat64(original), toFloat64(result)];
  peak ??= a.reduce((x, y) => Math.max(x, y)) - a.reduce((x, y) => Math.min(x, y));
  return 20 * Math.log10((peak * Math.sqrt(a.length)) / distance(a, b));
}

async function saved(at, name, axes, shape, dtype, top, extra) {
  const floats = photoLike(partsOf(dtype) * (countOf(shape) / shape[0]), shape[0]);
  const { samples } = convert(
    toFloat64(floats).map((value) => top * value),
    dtype,
  );
  await save(at(name), infoOf(axes, shape, dtype, extra), samples);
  return samples;
}

describe('the compressed form', () => {
  it.each([
    ['uint8', 255],
    ['uint16', 4000],
    ['int64', -1e12],
    ['float16', 9],
    ['float32', 1e-30],
    ['float64', 1e20],
  ])('of %s meets a PSNR closely, and reports what was written', async (dtype, top) => {
    const at = scratch();
    const samples = await saved(at, 'a.npy', 'YX', [61, 83], dtype, top);
    const { bytes, ratio, psnr } = await compress(at('a.npy'), at('a.npz'), {});
    const opened = await load(at('a.npz'));
    expect(opened).toMatchObject({ dtype, shape: [61, 83] });
    expect(psnr).toBeCloseTo(
      psnrOf(samples, opened.samples, dtype === 'uint8' ? 255 : undefined),
      6,
    );
    expect(psnr).toBeGreaterThanOrEqual(40);
    expect(psnr).toBeLessThan(40.15);
    expect(bytes).toBe(statSync(at('a.npz')).size);
    expect(ratio * bytes).toBeCloseTo(statSync(at('a.npy')).size - 128);
  });

  it('meets a ratio closely, and gives the same bytes each time', async () => {
    const at = scratch();
    await saved(at, 'a.npy', 'YX', [150, 200], 'uint16', 60000);
    const { ratio } = await compress(at('a.npy'), at('a.npz'), { ratio: 8 });
    await compress(at('a.npy'), at('b.npz'), { ratio: 8 });
    await compress(at('a.npy'), at('b.npy'), { ratio: 8 });
    expect(ratio).toBeGreaterThanOrEqual(8);
    expect(ratio).toBeLessThan(8.3);
    expect(readFileSync(at('a.npz'))).toEqual(readFileSync(at('b.npz')));
    expect(
      maxAbs((await load(at('a.npz'))).samples, (await load(at('b.npy'))).samples),
    ).toBeLessThanOrEqual(1);
  });

  it.each([
    [{ ratio: 1000 }, /the highest ratio that it can reach is \d/],
    [{ psnr: 200 }, /the highest PSNR that its compressed form can reach is 1\d\d/],
  ])('says what can be reached if %j cannot', async (values, message) => {
    const at = scratch();
    await saved(at, 'a.npy', 'YX', [40, 50], 'float64', 1);
    await expect(compress(at('a.npy'), at('a.npz'), values)).rejects.toThrow(message);
    expect(listed(at('.'))).toEqual(['a.npy']);
  });

  it('keeps axes, calibration and the own header through to the original format', async () => {
    const at = scratch();
    const metadata = { spacing: { X: 0.5, Y: 0.5, Z: 2, T: 3 }, spacingUnit: 'mm', timeUnit: 's' };
    for (const name of ['a.nii', 'a.tif', 'a.ome.tif', 'a.mat']) {
      await saved(at, name, 'TZYX', [6, 3, 10, 12], 'int16', 900, { metadata });
      await compress(at(name), at('b.npz'), { unfold: 'T', rank: 6 });
      await convertFile(at('b.npz'), at('back', name));
      expect(await load(at('back', name))).toEqual(await load(at(name)));
    }
  });

  it('keeps EXIF and a colour profile, unless asked to strip them', async () => {
    const picture = sharp({ create: { width: 9, height: 9, channels: 3, background: '#789' } });
    const at = scratch({
      'a.jpg': await picture
        .withIccProfile('p3')
        .withExif({ IFD0: { Make: 'Acme' } })
        .jpeg()
        .toBuffer(),
    });
    await compress(at('a.jpg'), at('a.npz'), {});
    await compress(at('a.jpg'), at('b.npz'), {}, { stripMetadata: true });
    const [original, kept, stripped] = await Promise.all(
      ['a.jpg', 'a.npz', 'b.npz'].map(async (name) => (await load(at(name))).metadata),
    );
    expect([[...kept.exif], [...kept.icc]]).toEqual([[...original.exif], [...original.icc]]);
    expect([stripped.exif, stripped.icc]).toEqual([undefined, kept.icc]);
  });

  it('keeps alpha and missing samples exactly', async () => {
    const at = scratch();
    const samples = photoLike(4 * 21, 19)
      .with(8, NaN)
      .with(501, Infinity);
    await save(at('a.tif'), infoOf('YXC', [19, 21, 4], 'float32'), samples);
    const { psnr } = await compress(at('a.tif'), at('a.npz'), { psnr: 25 });
    const exact = (all) => all.filter((value, i) => i % 4 === 3 || !Number.isFinite(value));
    expect(exact((await load(at('a.npz'))).samples)).toEqual(exact(samples));
    expect(psnr).toBeGreaterThanOrEqual(25);
  });

  it("keeps a fill value near float32's largest finite", async () => {
    const at = scratch();
    await save(at('a.npy'), infoOf('YX', [20, 30], 'float32'), photoLike(30, 20).with(77, 3.4e38));
    const { psnr } = await compress(at('a.npy'), at('a.npz'), {});
    expect((await load(at('a.npz'))).samples.every(Number.isFinite)).toBe(true);
    expect(psnr).toBeGreaterThanOrEqual(40);
  });

  it('is refused where the last step does not compress, or the type would change', async () => {
    const at = scratch();
    await saved(at, 'a.npy', 'YX', [8, 8], 'uint8', 255);
    await expect(convertFile(at('a.npy'), at('a.npz'))).rejects.toThrow('must be the last step');
    await expect(compress(at('a.npy'), at('a.npz'), {}, { dtype: 'float32' })).rejects.toThrow(
      'in its own type',
    );
  });

  const hasNumpy = spawnSync('python3', ['-c', 'import numpy']).status === 0;
  it.skipIf(!hasNumpy).each([
    ['a.tif', 'YXC', [19, 21, 4], 'uint16', {}],
    ['a.tif', 'YXC', [19, 21, 3], 'float32', { rank: 4 }],
    ['a.nii', 'TZYX', [9, 3, 5, 6], 'complex64', { unfold: 'T', rank: 4, skip: 1 }],
    ['a.mat', 'ZYX', [5, 9, 6], 'float64', { unfold: 'Z' }],
  ])(
    "is rebuilt by the manual's NumPy: %s %s %j %s %j",
    async (name, axes, shape, dtype, values) => {
      const at = scratch();
      const samples = await saved(at, name, axes, shape, dtype, 1000);
      if (dtype !== 'uint16')
        await save(at(name), infoOf(axes, shape, dtype), samples.with(5, NaN));
      await compress(at(name), at('image.npz'), values);
      const [, script] = /```python\n([^]*?)```/.exec(
        readFileSync('docs/compressed-files.md', 'utf8'),
      );
      const { stderr } = spawnSync('python3', ['-c', `${script}\nnp.save("b.npy", a)`], {
        cwd: at('.'),
        encoding: 'utf8',
      });
      expect(stderr).toBe('');
      const [own, numpy] = [await load(at('image.npz')), await load(at('b.npy'))];
      const marked = ({ samples }) =>
        toFloat64(samples).map((value) => (Number.isNaN(value) ? -1e6 : value));
      expect(numpy.shape).toEqual(own.shape);
      expect(maxAbs(marked(own), marked(numpy))).toBeLessThan(dtype === 'uint16' ? 0.501 : 1e-3);
    },
  );
});

describe('a rebuilt image', () => {
  const picture = ['YXC', [20, 24, 3]];
  const stack = ['TYX', [3, 20, 24]];
  it.each([
    ...['png', 'jpg', 'webp', 'tif', 'ome.tif', 'nii.gz', 'mat', 'npy'].map((format) => [
      format,
      ...picture,
    ]),
    ...['webp', 'jpg', 'csv', 'nii', 'mat'].map((format) => [format, 'XY', [24, 20]]),
    ...['tif', 'nii', 'mat', 'npy'].map((format) => [format, ...stack]),
  ])('in %s (%s) is measured as it was written', async (format, axes, shape) => {
    const at = scratch();
    const samples = await saved(at, 'a.npy', axes, shape, 'uint8', 255);
    const { psnr, bytes } = await compress(at('a.npy'), at(`b.${format}`), { rank: 3 }, { axes });
    const names = ['npy', 'csv'].includes(format) ? { axes } : {};
    const isWidened = format === 'webp' && axes === 'XY';
    const written = await load(at(`b.${format}`), { ...names, order: isWidened ? 'CXY' : axes });
    expect(psnr).toBeCloseTo(psnrOf(samples, written.samples.subarray(0, samples.length), 255), 6);
    expect(bytes).toBe(statSync(at(`b.${format}`)).size);
  });

  it('is measured over all its files when it is split, and without the alpha that JPEG drops', async () => {
    const at = scratch();
    await saved(at, 'a.tif', 'TYXC', [3, 20, 24, 4], 'uint8', 255);
    const whole = await compress(at('a.tif'), at('b.tif'), { rank: 3 });
    const split = await compress(
      at('a.tif'),
      at('png'),
      { rank: 3 },
      { split: true, extension: '.png' },
    );
    const lossy = await compress(
      at('a.tif'),
      at('jpg'),
      { rank: 3 },
      { split: true, extension: '.jpg' },
    );
    expect(split.psnr).toBeCloseTo(whole.psnr, 6);
    expect(split.bytes).toBe(
      listed(at('png')).reduce((sum, name) => sum + statSync(at('png', name)).size, 0),
    );
    expect(Math.abs(whole.psnr - lossy.psnr)).toBeLessThan(1);
  });
});

describe.skipIf(!hasCorpus)('Kodak photos', () => {
  const photos = ['kodim03', 'kodim19', 'kodim23'].map((name) =>
    join(CORPUS, 'photos', `${name}.png`),
  );

  it('at 40 dB take less than JPEGs of that PSNR', async () => {
    const at = scratch();
    let [own, jpeg] = [0, 0];
    for (const photo of photos) {
      const { samples } = await load(photo);
      // The last quality that falls short of 40 dB, so the comparison favours JPEG.
      for (let quality = 97; ; quality--) {
        const file = await sharp(photo).jpeg({ quality, chromaSubsampling: '4:4:4' }).toBuffer();
        if (psnrOf(samples, await sharp(file).raw().toBuffer(), 255) >= 40) continue;
        jpeg += file.length;
        break;
      }
      own += (await compress(photo, at('a.npz'), { psnr: 40 })).bytes;
    }
    expect(own / jpeg).toBeLessThan(0.9);
  });

  it('as planes take under a fifth of their float32 factors, for under 0.1 dB', async () => {
    const at = scratch();
    const exact = await compress(photos[0], at('a.png'), { rank: 30 });
    const { bytes, psnr } = await compress(photos[0], at('a.npz'), { rank: 30 });
    expect(bytes).toBeLessThan((3 * 30 * (512 + 768) * 4) / 5);
    expect(exact.psnr - psnr).toBeLessThan(0.1);
  });
});
