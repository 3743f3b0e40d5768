import { describe, expect, it } from 'vitest';
import { countOf } from '../../core/array/info';
import { allocate } from '../../core/array/samples';
import { infoOf } from '../support/files';
import { asIf, filter } from '../support/gpu';
import { meanAt, meanReference } from '../support/mean-reference';
import { sameBits } from '../support/measures';
import { seeded } from '../support/random';

const TOLERANCE = 2e-6;
const sizeFor = ({ axes }, sides) =>
  Object.fromEntries([...axes].map((axis, i) => [axis, sides[i]]));
const mean = (info, samples, size, options) =>
  filter(info, samples, [{ op: 'mean', size }], options);
const uniform = ({ dtype, shape }, seed = 1) => allocate(dtype, countOf(shape)).map(seeded(seed));

/** A missing sample must be the same one. */
const errorOf = (result, expected) =>
  expected.reduce(
    (most, value, i) =>
      Math.max(most, Object.is(result[i], value) ? 0 : Math.abs(Number(result[i]) - value)),
    0,
  );

/** A layout, box and budget drawn from a seed. Every third array has gaps, and two in three are planned as for a GPU. */
function caseOf(seed) {
  const random = seeded(seed);
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const axes = pick(['X', 'YX', 'YXC', 'ZYX', 'ZXY', 'TYXC', 'TZYX', 'TZYX', 'TZCYX', 'TZYXC']);
  const longest = 2 * 40_000 ** (1 / axes.replace('C', '').length);
  const shape = [...axes].map((axis) =>
    axis === 'C' ? pick([1, 2, 5]) : Math.ceil(longest * pick([0, 0.3, 0.5, 0.7]) + random() * 3),
  );
  const common = pick([3, 3, 5, 9, undefined, undefined, undefined]);
  const sides = [...axes].map((axis) =>
    axis === 'C' ? pick([1, 1, 3]) : (common ?? pick([1, 3, 3, 7, 13, 31, 41, 99])),
  );
  const info = infoOf(axes, shape, pick(['float32', 'float32', 'float64', 'complex64']));
  const samples = uniform(info, seed);
  for (let gaps = seed % 3 === 0 ? 3 : 0; gaps > 0; gaps--)
    samples[Math.floor(random() * samples.length)] = pick([NaN, Infinity, -Infinity]);
  return {
    info,
    samples,
    sides,
    software: random() < 1 / 3,
    name: `${shape.join('×')} ${axes} ${info.dtype}, box ${sides.join('×')}`,
  };
}

/** With every axis cut, and in the smallest of some budgets that holds a tile and its halo. */
async function inTiles(info, samples, size) {
  const parts = info.shape.map((length, i) =>
    info.axes[i] === 'C' ? length : Math.ceil(0.6 * length),
  );
  for (let memory = 2 * samples.byteLength + 4096; ; memory *= 1.5) {
    try {
      return await mean(info, samples, size, { memory, parts });
    } catch (error) {
      expect(error.message).toContain('--gpu-memory');
    }
  }
}

it.each(Array.from({ length: 48 }, (_, seed) => caseOf(100 + seed)))(
  'the mean agrees with float64, and tiled with whole: $name',
  ({ info, samples, sides, software }) =>
    asIf({ software }, async () => {
      const whole = await mean(info, samples, sizeFor(info, sides));
      expect(errorOf(whole.samples, meanReference(info, samples, sides))).toBeLessThan(TOLERANCE);
      const tiled = await inTiles(info, samples, sizeFor(info, sides));
      expect(sameBits(tiled.samples, whole.samples)).toBe(true);
    }),
);

describe('the mean', () => {
  it('is over 81 neighbours by default, and over fewer at a border', async () => {
    const info = infoOf('TZYX', [5, 5, 5, 5], 'float32');
    const samples = new Float32Array(625).with(312, 81).with(0, 16);
    const { samples: result, used } = await mean(info, samples);
    expect([result[312], result[311], result[0], result[624]]).toEqual([1, 1, 1, 0]);
    expect(used).toEqual([{ size: 'T=3,Z=3,Y=3,X=3' }]);
  });

  it('gives a noisy gradient no seams in small tiles', async () => {
    const info = infoOf('YX', [203, 301], 'float32');
    const samples = uniform(info).map((noise, i) => noise + (i % 301));
    for (const size of [3, 45]) {
      const tiled = await mean(info, samples, size, { parts: [37, 41] });
      expect(sameBits(tiled.samples, (await mean(info, samples, size)).samples)).toBe(true);
    }
  });

  it('leaves a NaN and an infinity as they were, and all else finite', async () => {
    const info = infoOf('TZYX', [9, 9, 9, 9], 'float32');
    const samples = uniform(info).with(3280, NaN).with(17, Infinity);
    const result = (await mean(info, samples)).samples;
    expect([...result.entries()].filter(([, value]) => !Number.isFinite(value))).toEqual([
      [17, Infinity],
      [3280, NaN],
    ]);
    expect(errorOf(result, meanReference(info, samples, [3, 3, 3, 3]))).toBeLessThan(TOLERANCE);
  });

  it.each([
    ['uint8', 255],
    ['int16', -32768],
    ['uint16', 65535],
    ['uint32', 2 ** 32 - 1],
    ['int64', 2n ** 63n - 1n],
    ['float32', 0.1],
    ['float32', 3.4028234663852886e38],
  ])('leaves a flat %s array of %s unchanged', async (dtype, level) => {
    const samples = allocate(dtype, 6 * 20 * 50).fill(level);
    for (const size of [3, 45])
      expect((await mean(infoOf('ZYX', [6, 20, 50], dtype), samples, size)).samples).toEqual(
        samples,
      );
  });

  it.each([
    ['YX', [1, 1]],
    ['TZYX', [1, 4, 1, 2]],
    ['X', [2]],
  ])('is right on %s of %j, which is smaller than the box', async (axes, shape) => {
    const info = infoOf(axes, shape, 'float32');
    const expected = meanReference(
      info,
      uniform(info),
      shape.map(() => 5),
    );
    expect(errorOf((await mean(info, uniform(info), 5)).samples, expected)).toBeLessThan(TOLERANCE);
  });

  it('rounds integers to the nearest, and halves to even', async () => {
    const info = infoOf('ZYX', [4, 30, 31], 'uint16');
    const samples = Uint16Array.from(
      uniform({ ...info, dtype: 'float32' }),
      (value) => 65535 * value,
    );
    const expected = meanReference(info, samples, [3, 3, 3]).map(
      (value) => value + 2 ** 52 - 2 ** 52,
    );
    expect(errorOf((await mean(info, samples)).samples, expected)).toBeLessThanOrEqual(0);
  });

  it.each([
    ['float32', 1e-30, 0],
    ['float32', 1e20, 0],
    ['float64', 1, 1e9],
    ['float64', 1e-200, 0],
  ])('commutes with scale and offset: %s × %s + %s', async (dtype, scale, offset) => {
    const info = infoOf('ZYX', [7, 12, 13], dtype);
    const samples = uniform(info).map((value) => value * scale + offset);
    const error = errorOf(
      (await mean(info, samples)).samples,
      meanReference(info, samples, [3, 3, 3]),
    );
    expect(error / scale).toBeLessThan(TOLERANCE);
  });

  it.each(['float32', 'float64', 'int32'])(
    'keeps a background of zeros in %s exactly zero',
    async (dtype) => {
      const info = infoOf('YX', [40, 40], dtype);
      const noise = seeded(1);
      const samples = allocate(dtype, 1600).map((_, i) => (i < 800 ? 0 : 1e6 + 10 * noise()));
      expect(new Set((await mean(info, samples, 5)).samples.slice(0, 720))).toEqual(new Set([0]));
    },
  );

  it('does not drift along a million samples, nor after outliers at the top of float32', async () => {
    const [length, side] = [1_000_000, 300_001];
    const samples = uniform({ dtype: 'float32', shape: [length] }).map(
      (noise, i) => (noise + i / length) / 2,
    );
    samples.fill(3e38, 10, 20);
    const result = (await mean(infoOf('X', [length], 'float32'), samples, side)).samples;
    for (const at of [0, 150_019, 150_020, 500_000, 849_999, length - 1]) {
      const expected = meanAt([length], samples, [side], [at]);
      expect(Math.abs(result[at] - expected)).toBeLessThan(TOLERANCE * Math.max(1, expected));
    }
  });

  it('keeps channels apart unless asked, and leaves alpha and clear pixels alone', async () => {
    const info = infoOf('YXC', [9, 11, 4], 'float32');
    const samples = uniform(info).map((value, i) => (i % 28 === 3 ? 0 : value));
    for (const [size, sides] of [
      [3, [3, 3, 1]],
      ['y=3, C=3', [3, 1, 3]],
    ]) {
      const result = (await mean(info, samples, size)).samples;
      expect(errorOf(result, meanReference(info, samples, sides))).toBeLessThan(TOLERANCE);
      expect(result.filter((_, i) => i % 4 === 3)).toEqual(samples.filter((_, i) => i % 4 === 3));
    }
  });

  it.each(['float64', 'complex128'])(
    'mixes %s channels that lie at different levels',
    async (dtype) => {
      const info = infoOf('CYX', [3, 10, 10], dtype);
      const samples = uniform(info).map(
        (value, i, { length }) => value + 1e9 + 4 * Math.floor((3 * i) / length),
      );
      const result = (await mean(info, samples, 'C=3')).samples;
      expect(errorOf(result, meanReference(info, samples, [3, 1, 1]))).toBeLessThan(5 * TOLERANCE);
    },
  );

  it('does not take alpha for transparent beside very large values', async () => {
    const info = infoOf('YXC', [10, 10, 4], 'float64', { rgb: true, alpha: true });
    const small = uniform(info).map((value, i) => (i % 4 === 3 ? 1 : value));
    const enlarged = (samples) =>
      samples.map((value, i) => (i % 4 === 3 ? value : value * 2 ** 200));
    const [result, expected] = [await mean(info, enlarged(small), 3), await mean(info, small, 3)];
    expect(errorOf(result.samples, enlarged(expected.samples)) / 2 ** 200).toBeLessThan(TOLERANCE);
  });

  it('hands over to other steps on the GPU, with the same bits in tiles', async () => {
    const info = infoOf('ZYX', [12, 40, 45], 'float32');
    const steps = [
      { op: 'mean', size: 'Z=3' },
      { op: 'nlm', h: 0.1, search: 3 },
      { op: 'mean', size: 'X=15,Z=3' },
    ];
    const tiled = await filter(info, uniform(info), steps, { memory: 400_000 });
    expect(tiled.tile).not.toEqual(info.shape);
    expect(sameBits(tiled.samples, (await filter(info, uniform(info), steps)).samples)).toBe(true);
  });

  it('refuses an axis that the array lacks', () => {
    const info = infoOf('YX', [4, 4], 'float32');
    return expect(mean(info, uniform(info), 'T=3,Y=3')).rejects.toThrow(
      'it has no T axis, only YX',
    );
  });
});
