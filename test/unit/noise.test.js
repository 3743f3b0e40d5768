import * as fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { sourceOf } from '../support/arrays';
import { survey } from '../../core/array/survey';
import { estimateNoise } from '../../core/noise/estimate';
import { varianceAt } from '../../core/noise/grain';
import { infoOf } from '../support/files';
import { blurredNoise, spotField, withPhotons, withRician } from '../support/noises';
import { gaussian, photoLike, withNoise } from '../support/random';

async function noiseOf(shape, valueAt) {
  const [height, width] = shape.slice(-2);
  const samples = Float64Array.from({ length: shape.reduce((a, b) => a * b) }, (_, i) =>
    valueAt(i % width, Math.floor(i / width) % height, Math.floor(i / width / height)),
  );
  const [[component]] = await survey(
    sourceOf(infoOf('ZYX'.slice(-shape.length), shape, 'float64'), () => samples),
  );
  return estimateNoise(component);
}

const estimate = async (...args) => (await noiseOf(...args)).sigma;

describe('the noise estimate', () => {
  const inside = (x, y) => x > 201 && x < 330 && y > 170 && y < 301;
  it.each([
    ['alone', [256, 256], (noise) => 100 + noise],
    [
      'inside a wide border of zeros',
      [512, 512],
      (noise, x, y) => (inside(x, y) ? 100 + noise : 0),
    ],
    [
      'around zero inside a border of zeros',
      [512, 512],
      (noise, x, y) => (inside(x, y) ? noise : 0),
    ],
    [
      'inside a round mask of NaN',
      [256, 256],
      (noise, x, y) => (Math.hypot(x - 128, y - 128) < 70 ? noise : NaN),
    ],
    [
      'beside a saturated area',
      [256, 256],
      (noise, x) => Math.min(255, Math.round(100 + x + noise)),
    ],
    [
      'beside a background clipped at zero',
      [256, 256],
      (noise, x) => Math.max(0, (x > 170 ? 90 : 0) + noise),
    ],
    ['in whole levels that are half as wide', [256, 256], (noise) => 4 * Math.round(noise / 4)],
    ['on edges and a ramp', [256, 256], (noise, x, y) => 80 * ((x >> 5) % 2) + y + noise],
    [
      'in a stack whose first planes are blank',
      [40, 64, 64],
      (noise, x, y, z) => (z < 20 ? 0 : noise),
    ],
    ['in a single row', [1, 20000], (noise) => noise],
  ])('is within a twentieth for Gaussian noise %s', (_, shape, valueAt) =>
    fc.assert(
      fc.property(fc.nat(), async (seed) => {
        const normal = gaussian(seed);
        const sigma = await estimate(shape, (...at) => valueAt(8 * normal(), ...at));
        expect(Math.abs(sigma / 8 - 1)).toBeLessThan(0.05);
      }),
      { numRuns: 4 },
    ),
  );

  const SIDE = 384;
  const of = (plane) => noiseOf([SIDE, SIDE], (x, y) => plane[y * SIDE + x]);
  const scene = (of) =>
    Float32Array.from({ length: SIDE ** 2 }, (_, i) => of(i % SIDE, Math.floor(i / SIDE)));
  const waves = scene((x, y) => (1 + Math.sin(x / 17) * Math.cos(y / 23)) ** 2 / 4);

  it.each([
    ['a camera', waves.map((value) => 200 * value), 2.2, 100, 3],
    ['a few photons', waves.map((value) => 3 * value), 1, 0, 0],
    ['spots on a dark ground', spotField(SIDE, 300).clean.map((value) => value + 4), 0.5, 400, 1],
    [
      'an object on no ground',
      scene((x, y) => Math.max(0, 200 * Math.sin(x / 9) * Math.sin(y / 11) - 40)),
      1,
      0,
      0,
    ],
  ])('finds the gain and the read noise of %s', async (_, photons, gain, offset, read) => {
    const found = await of(
      withNoise(
        withPhotons(photons).map((count) => gain * count + offset),
        read,
      ),
    );
    const expected = Math.sqrt(read ** 2 + gain * (found.level - offset));
    expect(Math.abs(found.gain / gain - 1)).toBeLessThan(0.2);
    expect(Math.abs(found.sigma / expected - 1)).toBeLessThan(0.1);
  });

  it('finds no gain and no grain in white noise on a textured picture', () =>
    fc.assert(
      fc.property(fc.nat(), async (seed) => {
        const found = await of(withNoise(photoLike(SIDE, SIDE, seed), 0.15, seed + 1));
        expect(found).toMatchObject({ gain: 0, grain: [1, 1, 1, 1] });
      }),
      { numRuns: 5 },
    ));

  it.each([0, 10, 40, 200])('finds the σ behind magnitudes of up to %i', async (peak) => {
    const clean = scene((x, y) => peak * (Math.hypot(x - 190, y - 190) < 130));
    const { ricianSigma } = await of(withRician(clean, 8));
    expect(Math.abs(ricianSigma / 8 - 1)).toBeLessThan(0.1);
  });

  it('finds no gain in a magnitude image, but the σ of its bright parts', async () => {
    const found = await of(
      withRician(
        waves.map((value) => 300 * Math.max(value - 0.2, 0)),
        8,
      ),
    );
    expect(found.gain).toBe(0);
    expect(Math.abs(found.sigma / 8 - 1)).toBeLessThan(0.1);
  });

  it('follows blurred noise from scale to scale', async () => {
    const noise = blurredNoise(SIDE, SIDE, 1);
    const { sigma, grain } = await of(waves.map((value, i) => 200 * value + 8 * noise[i]));
    for (const frequency of [1.6, 3.2]) {
      const truth = 8 * Math.sqrt(4 * Math.PI) * Math.exp(-(((Math.PI * frequency) / 8) ** 2) / 2);
      expect(Math.abs((sigma * Math.sqrt(varianceAt(grain, frequency))) / truth - 1)).toBeLessThan(
        0.2,
      );
    }
  });

  it('counts noise that is coarser than a pixel, as a camera leaves it', async () => {
    const white = Float64Array.from({ length: 257 * 257 }, gaussian(1));
    const coarse = (i) => (white[i] + white[i + 1] + white[i + 257] + white[i + 258]) / 2;
    const sigma = await estimate(
      [256, 256],
      (x, y) => 80 * ((x >> 5) % 2) + 8 * coarse(y * 257 + x),
    );
    expect(Math.abs(sigma / 8 - 1)).toBeLessThan(0.15);
  });

  it.each([
    ['a constant', () => 7],
    ['a chequerboard', (x, y) => 255 * (((x >> 2) + (y >> 2)) % 2)],
    ['one bright pixel', (x, y) => 255 * (x === 90 && y === 70)],
    ['scattered points', (x, y) => 255 * (x % 23 === 0 && y % 19 === 0)],
    ['thin lines', (x, y) => 255 * ((x + y) % 31 === 0 || (x - 2 * y) % 47 === 0 || y % 40 === 0)],
    ['a ramp', (x, y) => x + 0.3 * y],
    ['smooth waves', (x, y) => 100 * Math.sin(x / 9) * Math.cos(y / 14)],
  ])('is next to nothing for %s', async (_, valueAt) =>
    expect(await estimate([200, 200], valueAt)).toBeLessThan(0.1),
  );

  it.each([9, 12, 20])('is zero for a page of %i-pixel text', async (size) => {
    const line =
      'The quick brown fox jumps over 13 lazy dogs; pack my box with 5 dozen jugs. '.repeat(3);
    const lines = Array.from(
      { length: 40 },
      (_, i) => `<text y="${1.2 * size * (i + 1)}">${line.slice(i)}</text>`,
    );
    const svg = `<svg width="500" height="400" font-size="${size}"><rect width="500" height="400" fill="#eee"/>${lines.join('')}</svg>`;
    const page = await sharp(Buffer.from(svg)).extractChannel(0).raw().toBuffer();
    expect(await estimate([400, 500], (x, y) => page[y * 500 + x])).toBe(0);
  });
});
