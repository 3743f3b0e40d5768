import { describe, expect, it } from 'vitest';
import { hasCorpus, picturesIn } from '../support/corpus';
import { infoOf } from '../support/files';
import { filter } from '../support/gpu';
import { maxAbs, psnr } from '../support/measures';
import { photoLike, withNoise } from '../support/random';

const AUTOMATIC = [{ op: 'nlm' }];
const plane = (dtype) => infoOf('YX', [64, 80], dtype);
const clean = Float32Array.from(
  { length: 64 * 80 },
  (_, i) => (i % 80 > 30 ? 170 : 60) + Math.floor(i / 80) / 2,
);
const noisy = withNoise(clean, 12);

describe('automatic non-local means', () => {
  it('removes most of the noise, at the border as in the middle', async () => {
    const { samples, used } = await filter(plane('float32'), noisy, AUTOMATIC);
    const border = (values) => values.filter((_, i) => i < 160 || i % 80 < 2);
    expect(used[0].sigma).toBeCloseTo(12, -0.3);
    expect(psnr(clean, samples)).toBeGreaterThan(psnr(clean, noisy) + 10);
    expect(psnr(border(clean), border(samples))).toBeGreaterThan(psnr(clean, noisy) + 8);
  });

  it('smooths more as the strength rises', async () => {
    const changes = [];
    for (const strength of [0.3, 1, 3])
      changes.push(
        psnr(noisy, (await filter(plane('float32'), noisy, [{ op: 'nlm', strength }])).samples),
      );
    expect(changes[0]).toBeGreaterThan(changes[1]);
    expect(changes[1]).toBeGreaterThan(changes[2]);
  });

  it.each([
    ['float32', Float32Array, 1e-30, 0],
    ['float32', Float32Array, 1e20, 0],
    ['float64', Float64Array, 1e-3, 1e9],
    ['float64', Float64Array, 1e200, 0],
  ])(
    'commutes with scale and offset in %s (%o × %d + %d)',
    async (dtype, Storage, scale, offset) => {
      const expected = (await filter(plane('float32'), noisy, AUTOMATIC)).samples;
      const { samples } = await filter(
        plane(dtype),
        Storage.from(noisy, (value) => value * scale + offset),
        AUTOMATIC,
      );
      expect(
        maxAbs(
          Array.from(samples, (value) => (value - offset) / scale),
          expected,
        ),
      ).toBeLessThan(0.01);
    },
  );

  it('is not misled by a fill value that covers most of the array', async () => {
    const filled = noisy.map((value, i) => (i < 40 * 80 ? -3e38 : value));
    const { samples } = await filter(plane('float32'), filled, AUTOMATIC);
    const below = (values) => values.subarray(40 * 80);
    expect(samples.subarray(0, 40 * 80)).toEqual(filled.subarray(0, 40 * 80));
    expect(psnr(below(clean), below(samples))).toBeGreaterThan(psnr(clean, noisy) + 8);
  });

  it('filters alike in any file once the values that it reported are given', async () => {
    const { samples, used } = await filter(plane('float32'), noisy, AUTOMATIC);
    const brighter = noisy.map((value, i) => (i >= 50 * 80 ? 100 * value : value));
    const locked = await filter(plane('float32'), brighter, [{ op: 'nlm', ...used[0] }]);
    expect(maxAbs(locked.samples.subarray(0, 30 * 80), samples)).toBeLessThan(1e-3);
  });

  it('refuses a grain in colour, where it would do nothing, but not in place of denoise', async () => {
    const run = (op) =>
      filter(infoOf('YXC', [8, 20, 3], 'float32'), photoLike(60, 8), [
        { op, sigma: 0.1, grain: [1, 1, 2, 2] },
      ]);
    await expect(run('nlm')).rejects.toThrow('--grain');
    expect((await run('denoise')).used).toEqual([{ sigma: 0.1 }]);
  });

  it('takes each channel alone in a colour picture that a calculation has made complex', async () => {
    const steps = [
      { op: 'calc', expression: 'a * 1j' },
      { op: 'nlm', sigma: 0.1 },
    ];
    const run = (rgb) =>
      filter(infoOf('YXC', [8, 20, 3], 'float32', { rgb }), photoLike(60, 8), steps);
    expect((await run(true)).samples).toEqual((await run(false)).samples);
  });

  it('finds each channel its own noise level', async () => {
    const channels = Float32Array.from([...withNoise(clean, 3), ...withNoise(clean, 30, 2)]);
    const { used } = await filter(infoOf('CYX', [2, 64, 80], 'float32'), channels, AUTOMATIC);
    expect(used[0].sigma[0] / 3).toBeCloseTo(1, 0.8);
    expect(used[0].sigma[1] / 30).toBeCloseTo(1, 0.8);
  });

  it.each([{}, { sigma: 500 }, { h: 500, search: 'all' }])(
    'leaves a flat image at the top of its range unchanged (%o)',
    async (values) => {
      const flat = new Uint16Array(64 * 80).fill(65535);
      expect((await filter(plane('uint16'), flat, [{ op: 'nlm', ...values }])).samples).toEqual(
        flat,
      );
    },
  );

  it('leaves a noise-free image alone, and says so', async () => {
    const { samples, notes } = await filter(plane('float32'), clean, AUTOMATIC);
    expect(maxAbs(samples, clean)).toBeLessThan(0.01);
    expect(notes.join()).toContain('no noise');
  });

  it.each([
    [1, 1],
    [1, 50],
    [50, 1],
    [2, 3],
  ])('gives values within the input range for %i×%i', async (height, width) => {
    const image = photoLike(width, height);
    const { samples } = await filter(infoOf('YX', [height, width], 'float32'), image, [
      { op: 'nlm', sigma: 0.05 },
    ]);
    expect(Math.min(...samples)).toBeGreaterThanOrEqual(Math.min(...image));
    expect(Math.max(...samples)).toBeLessThanOrEqual(Math.max(...image));
  });

  describe.skipIf(!hasCorpus)('on Set12', () => {
    it.each([
      [15, 31.3],
      [25, 28.8],
      [50, 25.3],
    ])('at σ = %i reaches %d dB', async (sigma, target) => {
      const scores = [];
      for (const { info, clean } of await picturesIn('set12')) {
        const noisy = withNoise(clean, sigma, sigma + scores.length);
        scores.push(psnr(clean, (await filter(info, noisy, AUTOMATIC)).samples));
      }
      const mean = scores.reduce((a, b) => a + b) / 12;
      console.log(`Set12 at σ = ${sigma}: ${mean.toFixed(2)} dB`);
      expect(mean).toBeGreaterThanOrEqual(target);
    });
  });
});
