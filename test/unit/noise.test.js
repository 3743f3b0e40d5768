import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { sourceOf } from '../support/arrays';
import { survey } from '../../core/array/survey';
import { estimateNoise } from '../../core/noise/estimate';
import { infoOf } from '../support/files';
import { gaussian } from '../support/random';

async function estimate(shape, valueAt) {
  const [height, width] = shape.slice(-2);
  const samples = Float64Array.from({ length: shape.reduce((a, b) => a * b) }, (_, i) =>
    valueAt(i % width, Math.floor(i / width) % height, Math.floor(i / width / height)),
  );
  const [[component]] = await survey(
    sourceOf(infoOf('ZYX'.slice(-shape.length), shape, 'float64'), () => samples),
  );
  return estimateNoise(component);
}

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
    ['on edges and a ramp', [256, 256], (noise, x, y) => 80 * ((x >> 5) % 2) + y + noise],
    [
      'in a stack whose first planes are blank',
      [40, 64, 64],
      (noise, x, y, z) => (z < 20 ? 0 : noise),
    ],
    ['in a single row', [1, 20000], (noise) => noise],
  ])('is within 5%% for Gaussian noise %s', (_, shape, valueAt) =>
    fc.assert(
      fc.asyncProperty(fc.nat(), async (seed) => {
        const normal = gaussian(seed);
        const sigma = await estimate(shape, (...at) => valueAt(8 * normal(), ...at));
        expect(Math.abs(sigma / 8 - 1)).toBeLessThan(0.05);
      }),
      { numRuns: 4 },
    ),
  );

  it('is near the mean over all levels when noise grows with brightness', async () => {
    const normal = gaussian(1);
    const sigma = await estimate([256, 256], (x) => x + Math.sqrt(x) * normal());
    expect(Math.abs(sigma / Math.sqrt(128) - 1)).toBeLessThan(0.15);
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
