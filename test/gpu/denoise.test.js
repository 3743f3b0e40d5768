import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { OPPONENT } from '../../core/noise/estimate';
import { rms } from '../../core/noise/spectrum';
import { denoiseReference } from '../support/denoise-reference';
import { infoOf } from '../support/files';
import { filter } from '../support/gpu';
import { maxAbs, planesOf, psnr, sameBits } from '../support/measures';
import { withPhotons } from '../support/noises';
import { phantom } from '../support/phantom';
import { photoLike, withNoise } from '../support/random';

const denoise = async (info, samples, values, options) =>
  (await filter(info, samples, [{ op: 'denoise', ...values }], options)).samples;
const plane = (height, width) => infoOf('YX', [height, width], 'float32');
const picture = (height, width, seed) => photoLike(width, height, seed).map((value) => 255 * value);
const steps = (height, width) =>
  Float32Array.from(
    { length: height * width },
    (_, i) => (i % width > width / 3 ? 170 : 60) + Math.floor(i / width) / 4,
  );

/** In σ. Rounding may swap two nearly equal matches, which moves a few pixels more than the rest. */
function expectClose(samples, expected) {
  expect(rms(Array.from(samples, (value, i) => value - expected[i]))).toBeLessThan(0.003);
  expect(maxAbs(samples, expected)).toBeLessThan(0.05);
}

describe('collaborative denoising', () => {
  it('matches the float64 reference at any size, borders included', () =>
    fc.assert(
      fc.property(
        fc.integer({ min: 16, max: 50 }),
        fc.integer({ min: 16, max: 50 }),
        async (height, width) => {
          const noisy = withNoise(
            photoLike(width, height, width).map((value) => 20 * value),
            1,
          );
          const [expected] = denoiseReference([Float64Array.from(noisy)], width);
          expectClose(await denoise(plane(height, width), noisy, { sigma: 1 }), expected);
        },
      ),
      { numRuns: 6 },
    ));

  it('filters luminance and two colour differences, with the matches of the first', async () => {
    const noisy = withNoise(
      photoLike(3 * 30, 24).map((value) => 20 * value),
      1,
    );
    const opponent = (samples) => {
      const [r, g, b] = planesOf(samples, 3);
      return OPPONENT.map(([x, y, z]) => r.map((_, i) => x * r[i] + y * g[i] + z * b[i]));
    };
    const info = infoOf('YXC', [24, 30, 3], 'float32');
    const result = opponent(await denoise(info, noisy, { sigma: 1 }));
    for (const [c, expected] of denoiseReference(opponent(noisy), 30).entries())
      expectClose(result[c], expected);
  });

  it.each([
    ['across', [20, 330], [20, 113], {}],
    ['down', [330, 20], [58, 20], {}],
    ['with a gain', [17, 350], [17, 124], { gain: 1, level: 100 }],
  ])('gives the same bits in tiles %s, around holes too', async (_, shape, parts, values) => {
    const noisy = withNoise(picture(...shape), 10).map((value, i) => (i % 997 < 140 ? NaN : value));
    const run = (options) => denoise(plane(...shape), noisy, { sigma: 10, ...values }, options);
    expect(sameBits(await run({ parts }), await run())).toBe(true);
  });

  it('leaves missing samples as they were, and takes nothing from them', async () => {
    const clean = steps(60, 64);
    const noisy = withNoise(clean, 10);
    const isHole = (i) =>
      i % 37 === 0 || (i % 64 > 28 && i % 64 < 54 && i > 64 * 15 && i < 64 * 45);
    const present = (values) => values.filter((_, i) => !isHole(i));
    const results = [];
    for (const hole of [NaN, -Infinity]) {
      const holed = noisy.map((value, i) => (isHole(i) ? hole : value));
      const result = await denoise(plane(60, 64), holed, { sigma: 10 });
      expect(result.every((value, i) => !isHole(i) || Object.is(value, holed[i]))).toBe(true);
      results.push(present(result));
    }
    const withAlpha = Float32Array.from(
      [...noisy].flatMap((value, i) => (isHole(i) ? [7, 0] : [value, 1])),
    );
    const info = infoOf('YXC', [60, 64, 2], 'float32', { alpha: true });
    const [grey, alpha] = planesOf(await denoise(info, withAlpha, { sigma: 10 }), 2);
    expect(alpha).toEqual(planesOf(withAlpha, 2)[1]);
    for (const result of [...results, Float32Array.from(present(grey))])
      expect(result).toEqual(results[0]);
    expect(psnr(present(clean), results[0])).toBeGreaterThan(psnr(clean, noisy) + 10);
  });

  it('filters each channel, plane and complex part alone', async () => {
    const parts = [1, 2].map((seed) => withNoise(picture(20, 24, seed), 10, seed));
    const alone = [];
    for (const part of parts) alone.push(...(await denoise(plane(20, 24), part, { sigma: 10 })));
    const [joined, woven] = [
      Float32Array.from(parts.flatMap((part) => [...part])),
      Float32Array.from([...parts[0]].flatMap((value, i) => [value, parts[1][i]])),
    ];
    for (const axes of ['CYX', 'TYX'])
      expect([
        ...(await denoise(infoOf(axes, [2, 20, 24], 'float32'), joined, { sigma: 10 })),
      ]).toEqual(alone);
    const complex = await denoise(infoOf('YX', [20, 24], 'complex64'), woven, { sigma: 10 });
    expect(planesOf(complex, 2).flatMap((part) => [...part])).toEqual(alone);
  });

  it('keeps an empty colour of a composite empty', async () => {
    const counts = withPhotons(steps(48, 3 * 48).map((value, i) => (i % 3 === 2 ? 0 : value / 20)));
    const [red, , blue] = planesOf(await denoise(infoOf('YXC', [48, 48, 3], 'float32'), counts), 3);
    expect(blue.some(Boolean)).toBe(false);
    expect(maxAbs(red, planesOf(counts, 3)[0])).toBeGreaterThan(3);
  });

  it.each(['ZYX', 'TYX'])(
    'gains from the neighbouring planes of %s, whatever the tiles',
    async (axes) => {
      const [info, clean] = [
        infoOf(axes, [12, 40, 40], 'float32'),
        phantom(40).slice(14 * 1600, 26 * 1600),
      ];
      const noisy = withNoise(clean, 25);
      const across = await denoise(info, noisy, { volume: true });
      expect(psnr(clean, across)).toBeGreaterThan(psnr(clean, await denoise(info, noisy)) + 1);
      expect(await denoise(info, noisy, { volume: true }, { parts: [5, 40, 40] })).toEqual(across);
    },
  );

  it('refuses to look across the planes of a picture', () =>
    expect(denoise(plane(20, 20), picture(20, 20), { volume: true })).rejects.toThrow(
      'not a stack',
    ));

  it.each([{}, { sigma: 500 }, { sigma: 20, gain: 3 }])(
    'leaves a constant image unchanged (%o)',
    async (values) => {
      const flat = new Uint16Array(30 * 40).fill(65535);
      expect(await denoise(infoOf('YX', [30, 40], 'uint16'), flat, values)).toEqual(flat);
    },
  );

  it.each([
    [1, 1],
    [1, 200],
    [5, 7],
    [200, 15],
  ])('denoises %i×%i, which has too few patches, by non-local means', async (height, width) => {
    const clean = new Float32Array(height * width).fill(100);
    const noisy = withNoise(clean, 10);
    const { samples, notes } = await filter(plane(height, width), noisy, [
      { op: 'denoise', sigma: 10 },
    ]);
    expect(notes.join()).toContain('non-local means');
    if (clean.length === 1) expect(samples).toEqual(noisy);
    else expect(psnr(clean, samples)).toBeGreaterThan(psnr(clean, noisy) + 4);
  });
});
