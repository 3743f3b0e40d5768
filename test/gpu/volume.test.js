import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { infoOf } from '../support/files';
import { asIf, filter } from '../support/gpu';
import { maxAbs, planesOf, psnr } from '../support/measures';
import { nlmReferenceImage } from '../support/nlm-reference';
import { phantom } from '../support/phantom';
import { photoLike, withNoise } from '../support/random';

const TOLERANCE = 2e-6;
const usual = { volume: true, patch: 3, patchSigma: 1.2, search: 5, h: 0.15 };
const nlm = (info, samples, values, options) =>
  filter(info, samples, [{ op: 'nlm', ...values }], options);

describe('non-local means of a volume', () => {
  it('matches the float64 reference at any size and setting, whole and in tiles', () =>
    fc.assert(
      fc.property(
        fc.tuple(
          fc.integer({ min: 2, max: 7 }),
          fc.integer({ min: 1, max: 11 }),
          fc.integer({ min: 1, max: 70 }),
        ),
        fc.constantFrom([1, 3], [3, 3], [3, 7], [5, 5], [7, 3]),
        fc.boolean(),
        // On a GPU, a small array's search is dealt out to several slices.
        (shape, [patch, search], software) =>
          asIf({ software }, async () => {
            const [depth, height, width] = shape;
            const [info, values] = [infoOf('ZYX', shape, 'float32'), { ...usual, patch, search }];
            const volume = photoLike(width, height * depth, width);
            const { samples } = await nlm(info, volume, values);
            expect(
              maxAbs(samples, nlmReferenceImage([volume], width, { ...values, depth })),
            ).toBeLessThan(TOLERANCE);
            expect((await nlm(info, volume, values, { parts: [2, 6, 40] })).samples).toEqual(
              samples,
            );
          }),
      ),
      { numRuns: 12 },
    ));

  it('searches all of it, in several passes', async () => {
    const [volume, values] = [photoLike(13, 12 * 14), { ...usual, search: 'all' }];
    const { samples } = await nlm(infoOf('ZYX', [14, 12, 13], 'float32'), volume, values);
    expect(maxAbs(samples, nlmReferenceImage([volume], 13, { ...values, depth: 14 }))).toBeLessThan(
      TOLERANCE,
    );
  });

  it.each([
    ['ZYXC', [5, 7, 9, 3], 'float32', 3],
    ['ZYX', [5, 7, 9], 'complex64', 2],
  ])('shares one weight in %s %j %s, around a NaN', async (axes, shape, dtype, components) => {
    const volume = photoLike(9 * components, 35).with(100, NaN);
    const info = infoOf(axes, shape, dtype, { rgb: components === 3 });
    const divisor = components === 3 ? 3 : 1;
    const expected = nlmReferenceImage(planesOf(volume, components), 9, {
      ...usual,
      depth: 5,
      divisor,
    });
    const { samples } = await nlm(info, volume, usual);
    expect(samples[100]).toBeNaN();
    expect(maxAbs(samples.with(100, 0), expected.with(100, 0))).toBeLessThan(TOLERANCE);
  });

  it('keeps the times and channels of a series apart', async () => {
    const series = photoLike(9, 2 * 4 * 2 * 7);
    const own = (all, t, c) =>
      all.filter((_, i) => Math.floor(i / 504) === t && Math.floor(i / 63) % 2 === c);
    const { samples } = await nlm(infoOf('TZCYX', [2, 4, 2, 7, 9], 'float32'), series, usual);
    for (const [t, c] of [
      [0, 1],
      [1, 0],
    ]) {
      const expected = nlmReferenceImage([own(series, t, c)], 9, { ...usual, depth: 4 });
      expect(maxAbs(own(samples, t, c), expected)).toBeLessThan(TOLERANCE);
    }
  });

  it.each([10, 25, 50])(
    'is automatically at least 1 dB above planes on a phantom at σ = %d',
    async (sigma) => {
      const [info, clean] = [infoOf('ZYX', [48, 48, 48], 'float32'), phantom(48)];
      const noisy = withNoise(clean, sigma);
      const [planes, volume] = [
        await nlm(info, noisy, {}),
        await nlm(info, noisy, { volume: true }),
      ];
      const [before, after] = [psnr(clean, planes.samples), psnr(clean, volume.samples)];
      console.log(
        `σ = ${sigma}: ${before.toFixed(2)} dB by planes, ${after.toFixed(2)} dB as a volume`,
      );
      expect(volume.used[0]).toMatchObject({ volume: true, search: 7 });
      expect(after).toBeGreaterThan(before + 1);
    },
  );

  it('gives the same bits in tiles with automatic values, which mirror its ends', async () => {
    const [info, noisy] = [infoOf('ZYX', [16, 16, 16], 'float32'), withNoise(phantom(16), 20)];
    const tiled = await nlm(info, noisy, { volume: true }, { parts: [5, 9, 11] });
    expect(tiled.samples).toEqual((await nlm(info, noisy, { volume: true })).samples);
  });

  it('is that of its plane if it has one, and is refused with no Z axis', async () => {
    const [info, noisy] = [
      infoOf('ZYX', [1, 30, 30], 'float32'),
      withNoise(new Float32Array(900), 5),
    ];
    expect((await nlm(info, noisy, { volume: true })).samples).toEqual(
      (await nlm(info, noisy, {})).samples,
    );
    await expect(
      nlm(infoOf('TYX', [2, 15, 30], 'float32'), noisy, { volume: true }),
    ).rejects.toThrow('no Z axis');
  });
});
