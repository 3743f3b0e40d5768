import { describe, expect, it } from 'vitest';
import { mean } from '../../core/noise/spectrum';
import { formatValue, parseValue } from '../../core/ops/parameters';
import { hasCorpus, picturesIn } from '../support/corpus';
import { infoOf } from '../support/files';
import { filter } from '../support/gpu';
import { maxAbs, psnr, sameBits } from '../support/measures';
import { asPhoneJpeg, spotField, withPhotons, withRician } from '../support/noises';
import { withNoise } from '../support/random';

const SIDE = 128;
const info = infoOf('YX', [SIDE, SIDE], 'float32');
const scene = (of) =>
  Float32Array.from({ length: SIDE ** 2 }, (_, i) => of(i % SIDE, Math.floor(i / SIDE)));
/** Four flat quarters, from 0.1 to 1. */
const quarters = scene((x, y) => [0.1, 0.3, 0.6, 1][(x >> 6) + 2 * (y >> 6)]);
const inside = (samples, level) =>
  samples.filter(
    (_, i) =>
      quarters[i] === Math.fround(level) &&
      Math.abs((i % SIDE) - 64) > 8 &&
      Math.abs((i >> 7) - 64) > 8,
  );

describe.each(['nlm', 'denoise'])('the noise model of %s', (op) => {
  const run = (samples, values, described = info) =>
    filter(described, samples, [{ op, ...values }]);

  it.each([0.5, 2, 10])('keeps the mean of up to %d photons', async (peak) => {
    const means = quarters.map((value) => peak * value);
    const counts = withPhotons(means);
    const { samples, used } = await run(counts);
    expect(used[0].gain).toBeCloseTo(1, 0.3);
    expect(Math.abs(mean(samples) / mean(counts) - 1)).toBeLessThan(0.01);
    expect(psnr(means, samples)).toBeGreaterThan(psnr(means, counts) + 8);
  });

  it('smooths bright and dark parts alike, where even noise would leave the bright ones', async () => {
    const clean = quarters.map((value) => 100 + 200 * value);
    const noisy = withNoise(
      withPhotons(quarters.map((value) => 100 * value)).map((count) => 100 + 2 * count),
      1,
    );
    const left = ({ samples }) => psnr(inside(clean, 0.6), inside(samples, 0.6));
    expect(left(await run(noisy))).toBeGreaterThan(left(await run(noisy, { gain: 0 })) + 0.5);
  });

  it('removes the floor of a magnitude image', async () => {
    const clean = quarters.map((value) => 200 * value - 10);
    const noisy = withRician(clean, 10);
    const { samples, used } = await run(noisy, { rician: true });
    expect(Math.abs(used[0].sigma / 10 - 1)).toBeLessThan(0.08);
    expect(mean(inside(noisy, 0.1))).toBeGreaterThan(15);
    expect(Math.abs(mean(inside(samples, 0.1)) - 10)).toBeLessThan(1.5);
    expect(Math.abs(mean(inside(samples, 0.3)) - 50)).toBeLessThan(0.5);
  });

  it('refuses to take signed values for a magnitude', async () => {
    const phase = withNoise(
      quarters.map((value) => 200 * value - 100),
      5,
    );
    await expect(run(phase, { rician: true })).rejects.toThrow('not a magnitude');
  });

  const counts = withPhotons(quarters.map((value) => 50 * value));
  it.each([
    ['float32', Float32Array, 2 ** -100, 0],
    ['float32', Float32Array, 2 ** 66, 0],
    ['float64', Float64Array, 2 ** -10, 2 ** 30],
    ['float64', Float64Array, 2 ** 600, 0],
  ])(
    'commutes with scale and offset in %s (%o × %d + %d)',
    async (dtype, Storage, scale, offset) => {
      const moved = Storage.from(counts, (value) => value * scale + offset);
      const { samples } = await run(moved, {}, { ...info, dtype });
      const back = Array.from(samples, (value) => (value - offset) / scale);
      expect(psnr((await run(counts)).samples, back)).toBeGreaterThan(85);
    },
  );

  it('filters alike once the values that it reported are given', async () => {
    const { samples, used } = await run(counts);
    const typed = Object.entries(used[0]).map(([name, value]) => [
      name,
      parseValue(formatValue(value), {}),
    ]);
    expect(psnr(samples, (await run(counts, Object.fromEntries(typed))).samples)).toBeGreaterThan(
      75,
    );
  });

  it('keeps a hole and a dead pixel from spreading', async () => {
    const spoilt = counts
      .map((value) => value + 1000)
      .fill(NaN, 500, 520)
      .fill(0, 9000, 9001);
    const { samples } = await run(spoilt);
    const sound = (values) => values.filter((_, i) => spoilt[i] > 0);
    expect(
      maxAbs(
        sound(samples),
        sound(quarters).map((value) => 1000 + 50 * value),
      ),
    ).toBeLessThan(25);
    expect(samples[510]).toBeNaN();
  });

  it.each([
    ['float32', 1],
    ['complex64', 2],
  ])('gives the same bits in tiles of %s', async (dtype, parts) => {
    const described = infoOf('CYX', [2, SIDE / 2 / parts, SIDE], dtype);
    const steps = [{ op, sigma: 3, ...(parts === 1 && { gain: 1 }) }];
    const [whole, tiled] = [undefined, [2, 23, 70]].map((parts) =>
      filter(described, counts, steps, { parts }),
    );
    expect(sameBits((await whole).samples, (await tiled).samples)).toBe(true);
    expect(maxAbs((await whole).samples, counts)).toBeGreaterThan(3);
  });

  it('refuses what is not for complex samples', () =>
    expect(
      run(new Float32Array(2 * SIDE ** 2), { rician: true }, { ...info, dtype: 'complex64' }),
    ).rejects.toThrow('it is complex'));
});

describe('denoise', () => {
  const run = async (described, samples, op = 'denoise') =>
    (await filter(described, samples, [{ op }])).samples;

  it.each([
    ['denoise', 0.85],
    ['nlm', 0.65],
  ])('keeps most of a faint spot, as %s', async (op, least) => {
    const { clean, intensityOf } = spotField(192, 3);
    const noisy = withNoise(clean, 1);
    const kept = intensityOf(await run(infoOf('YX', [192, 192], 'float32'), noisy, op));
    expect(kept / intensityOf(noisy)).toBeGreaterThan(least);
  });

  describe.skipIf(!hasCorpus)('on real pictures', () => {
    it.each([
      [15, 32.3],
      [25, 29.9],
      [50, 26.65],
    ])('reaches on Set12 at σ = %i at least %d dB', async (sigma, target) => {
      const scores = [];
      for (const { info, clean } of await picturesIn('set12'))
        scores.push(psnr(clean, await run(info, withNoise(clean, sigma, sigma + scores.length))));
      expect(mean(scores)).toBeGreaterThan(target);
    });

    it('is well above non-local means in colour, and improves a phone JPEG', async () => {
      const [{ info, clean }] = await picturesIn('photos');
      const noisy = withNoise(clean, 25);
      expect(psnr(clean, await run(info, noisy))).toBeGreaterThan(
        psnr(clean, await run(info, noisy, 'nlm')) + 1.2,
      );
      const phone = await asPhoneJpeg(clean, info.shape);
      expect(psnr(clean, await run(info, phone))).toBeGreaterThan(psnr(clean, phone) + 3);
    });
  });
});
