import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { countOf } from '../../core/array/info';
import { inSteps } from '../../core/array/view';
import { pixelsOf } from '../../core/preview/display';
import { FACILITIES } from '../../core/batch/facilities';
import { Resolver } from '../../core/recipe/resolver';
import { sourceOf } from '../support/arrays';
import { infoOf } from '../support/files';
import { asIf, engine, filter } from '../support/gpu';
import { maxAbs } from '../support/measures';
import { gaussian, photoLike } from '../support/random';
import {
  distance,
  matricesOf,
  matrixOf,
  normOf,
  svdReference,
  withSpectrum,
} from '../support/svd-reference';

const svd = (info, samples, values, options) =>
  filter(info, samples, [{ op: 'svd', ...values }], options);

const approximate = ({ rows, columns, parts, data }, values, options) =>
  svd(infoOf('YX', [rows, columns], parts === 1 ? 'float64' : 'complex128'), data, values, options);

function expectOptimal(original, result, optimum) {
  expect(distance(original, result)).toBeLessThanOrEqual(1.001 * optimum + 2e-6 * normOf(original));
  expect(distance(original, result)).toBeGreaterThanOrEqual(
    0.999 * optimum - 2e-6 * normOf(original),
  );
}

const SPECTRA = {
  'slow decay': (i) => 1 / Math.sqrt(i + 1),
  'steep decay': (i) => 0.3 ** i,
  'no decay': () => 1,
  'rank three': (i) => Number(i < 3),
  'a small signal on a large mean': (i) => (i === 0 ? 1 : i < 4 ? 1e-4 : 4e-6),
  'a signal just above a flat floor': (i) => (i < 4 ? 1.14 : 1),
};

describe.each([1, 2])('with %i floats in a sample, the error is the least possible', (parts) => {
  describe.each([
    ['by iteration, tall', 171, 133, [1, 4, 12]],
    ['by iteration, wide', 130, 140, [4]],
    ['in the whole space', 37, 50, [2, 11, 36, 37]],
  ])('%s', (_, rows, columns, ranks) => {
    it.each(Object.entries(SPECTRA))('for %s', async (_, valueAt) => {
      const values = Array.from({ length: Math.min(rows, columns) }, (_, i) => valueAt(i));
      const matrix = withSpectrum(rows, columns, parts, values);
      for (const rank of ranks)
        expectOptimal(
          matrix.data,
          (await approximate(matrix, { rank })).samples,
          normOf(values.slice(rank)),
        );
    });

    it.each([
      ['zeros', () => 0],
      ['a constant', () => 0.7231],
      ['a ramp', (i) => 100 + i],
      ['one row', (i, j) => (i === 3 ? j : 0)],
    ])('for %s', async (_, entry) => {
      const matrix = matrixOf(rows, columns, parts, entry);
      expectOptimal(matrix.data, (await approximate(matrix, { rank: ranks[0] })).samples, 0);
    });
  });

  // The larger budget has room for the whole space, and the smaller one iterates.
  it.each([2 ** 19, 2 ** 20])(
    'when the matrix is streamed, under a budget of %i',
    async (memory) => {
      const values = Array.from({ length: 140 }, (_, i) => (i === 0 ? 1 : 1e-3 / i));
      const matrix = withSpectrum(140, 3000, parts, values);
      const { samples } = await asIf({ memory: parts * memory }, () =>
        approximate(matrix, { rank: 5 }),
      );
      expectOptimal(matrix.data, samples, normOf(values.slice(5)));
    },
  );
});

it('is not deceived by a cluster of values that is wider than its basis', async () => {
  const values = Array.from({ length: 300 }, (_, i) =>
    Math.sqrt((i < 225 ? 1.11 : 1) * (1 - (0.07 * i) / 300)),
  );
  const matrix = withSpectrum(300, 300, 1, values);
  expectOptimal(
    matrix.data,
    (await approximate(matrix, { rank: 75 })).samples,
    normOf(values.slice(75)),
  );
});

it('resolves a faint pattern on 30000 in float32', async () => {
  const noise = gaussian(1);
  const pattern = (i, j) =>
    [1, 2, 3].reduce((sum, n) => sum + Math.sin(i * n * 0.05) * Math.cos(j * n * 0.07), 0);
  const matrix = matrixOf(256, 256, 1, (i, j) => Math.fround(30000 + 5 * pattern(i, j) + noise()));
  const { samples } = await svd(
    infoOf('YX', [256, 256], 'float32'),
    Float32Array.from(matrix.data),
    { rank: 4 },
  );
  expect(distance(matrix.data, samples) / svdReference(matrix).optimum(4)).toBeCloseTo(1, 3);
});

it('commutes with the scale of each plane', async () => {
  const plane = photoLike(30, 20);
  const scales = [1, 1e-30, 1e20];
  const { samples } = await svd(
    infoOf('ZYX', [3, 20, 30], 'float32'),
    Float32Array.from(scales.flatMap((scale) => [...plane].map((value) => value * scale))),
    { rank: 3 },
  );
  for (const [i, scale] of scales.entries())
    expect(
      maxAbs(
        samples.subarray(600 * i, 600 * (i + 1)).map((value) => value / scale),
        samples.subarray(0, 600),
      ),
    ).toBeLessThan(1e-4);
});

it.each([1, 2])('refuses samples of %i floats that are too small to square', (parts) => {
  const data = new Float64Array(4 * parts).fill(1e-170);
  return expect(approximate({ rows: 2, columns: 2, parts, data }, { rank: 1 })).rejects.toThrow(
    'scale them first',
  );
});

it('unfolds any layout as each unfolding is defined, whatever the budget', () => {
  const others = (at, axes) => Object.entries(at).filter(([axis]) => !axes.includes(axis));
  const places = {
    planes: (at) => [others(at, 'YX'), at.Y, at.X],
    blocks: (at) => [0, [at.Y % 2, at.X % 2, at.C], [others(at, 'YXC'), at.Y >> 1, at.X >> 1]],
    ...Object.fromEntries(
      [...'TZC'].map((axis) => [axis, (at) => [0, at[axis], others(at, axis)]]),
    ),
  };
  const lengths = fc.record({
    ...Object.fromEntries([...'TZC'].map((axis) => [axis, fc.constantFrom(2, 5, 30)])),
    ...Object.fromEntries([...'YX'].map((axis) => [axis, fc.constantFrom(2, 4, 10)])),
  });
  const layouts = fc.constantFrom(
    'YX',
    'XY',
    'YXC',
    'CYX',
    'TYX',
    'ZXY',
    'YXT',
    'TZYX',
    'TCYX',
    'TYXC',
  );
  const check = async (axes, length, unfold, rank, parts, memory) => {
    fc.pre(unfold.length > 1 || axes.includes(unfold));
    const info = infoOf(
      axes,
      [...axes].map((axis) => length[axis]),
      parts === 1 ? 'float32' : 'complex64',
    );
    fc.pre(countOf(info.shape) < 4000);
    const samples = Float32Array.from({ length: parts * countOf(info.shape) }, gaussian(rank));
    const values = { rank, unfold, ...(unfold === 'blocks' && { block: 2 }) };
    const result = await asIf({ memory }, () => svd(info, samples, values));
    const [before, after] = [samples, result.samples].map((each) =>
      matricesOf(info, parts, each, places[unfold]),
    );
    for (const [i, matrix] of before.entries())
      expectOptimal(matrix.data, after[i].data, svdReference(matrix).optimum(rank));
  };
  const unfoldings = fc.constantFrom(...Object.keys(places));
  return fc.assert(
    fc.property(
      layouts,
      lengths,
      unfoldings,
      fc.integer({ min: 1, max: 4 }),
      fc.constantFrom(1, 2),
      fc.constantFrom(2 ** 30, 2 ** 22),
      check,
    ),
    { numRuns: 60 },
  );
});

it.each([[[1, 1]], [[1, 9]], [[3, 2]]])(
  'leaves a picture of %j unchanged at a rank above its side, and says so',
  async (shape) => {
    const picture = Uint8Array.from({ length: countOf(shape) }, (_, i) => 7 * i ** 2);
    const { samples, used, notes } = await svd(infoOf('YX', shape, 'uint8'), picture, { rank: 50 });
    expect([samples, used[0].rank, notes]).toEqual([
      picture,
      Math.min(...shape),
      [expect.stringContaining('capped')],
    ]);
  },
);

it('keeps alpha and missing samples, and fills the gaps without harm to the rest', async () => {
  const clean = Float32Array.from({ length: 20 * 30 * 4 }, (_, i) =>
    i % 4 === 3 ? (i % 7) / 7 : (1 + (i % 4)) * (5 + Math.floor(i / 120) / 20),
  );
  const holed = clean.with(400, NaN).with(1001, -Infinity);
  const { samples } = await svd(infoOf('YXC', [20, 30, 4], 'float32'), holed, { rank: 1 });
  expect([samples[400], samples[1001]]).toEqual([NaN, -Infinity]);
  expect(samples.filter((_, i) => i % 4 === 3)).toEqual(clean.filter((_, i) => i % 4 === 3));
  expect(maxAbs(samples.with(400, clean[400]).with(1001, clean[1001]), clean)).toBeLessThan(0.02);
});

describe('skipping', () => {
  it.each([40, 140])(
    'leaves weak flow when tissue is removed from %i complex frames',
    async (frames) => {
      const noise = gaussian(2);
      const wave = (phase, part) => (part ? Math.sin(phase) : Math.cos(phase));
      const tissue = (t, x, part) =>
        1000 * wave(0.001 * t + x, part) + 300 * wave(0.05 * t + x * x, part);
      const matrix = matrixOf(frames, 150, 2, (t, x, part) =>
        Math.fround(tissue(t, x, part) + (x < 20) * wave(2 * t + x, part) + 0.1 * noise()),
      );
      const { samples, used } = await svd(
        infoOf('TYX', [frames, 10, 15], 'complex64'),
        Float32Array.from(matrix.data),
        { skip: 2 },
      );
      const flow = svdReference(matrix).between(2, frames);
      expect(used).toEqual([{ unfold: 'T', rank: frames, skip: 2 }]);
      expect(distance(flow, samples) / normOf(flow)).toBeLessThan(2e-3);
    },
  );

  it('keeps the components between the skip and the rank, as floats', async () => {
    const counts = Uint16Array.from(photoLike(48, 20), (value) => 1000 * value);
    const { samples } = await svd(infoOf('TYX', [20, 6, 8], 'uint16'), counts, {
      skip: 1,
      rank: 4,
    });
    expect(samples).toBeInstanceOf(Float32Array);
    expect(
      maxAbs(
        samples,
        svdReference(matrixOf(20, 48, 1, (i, j) => counts[48 * i + j])).between(1, 4),
      ),
    ).toBeLessThan(0.01);
  });

  it.each([
    ['ZYX', { skip: 1 }, 'it has no T axis to unfold; choose Z, planes or blocks'],
    ['TYX', { skip: 5 }, 'skipping 5 of its 5 components leaves nothing'],
    ['TYX', { skip: 1, energy: 0.5 }, 'skipping 1 of its 1 components'],
  ])('is refused for %s with %j', (axes, values, cause) =>
    expect(svd(infoOf(axes, [5, 6, 7], 'float32'), photoLike(42, 5), values)).rejects.toThrow(
      cause,
    ),
  );
});

describe('a target', () => {
  const values = Array.from({ length: 140 }, (_, i) => 1 / (i + 1));
  const matrix = withSpectrum(150, 140, 1, values);

  it.each([0.9, 0.99])('of %f of the energy gets the least rank that has it', async (energy) => {
    const rank = values.findIndex(
      (_, i) => normOf(values.slice(0, i)) ** 2 >= energy * normOf(values) ** 2,
    );
    expect((await approximate(matrix, { energy })).used).toEqual([{ unfold: 'planes', rank }]);
  });

  it.each([30, 45, 62, 150])('of %i dB is met after rounding', async (psnr) => {
    const picture = Uint8Array.from(photoLike(45, 39), (value) => 255 * value);
    const { samples } = await svd(infoOf('YX', [39, 45], 'uint8'), picture, {
      psnr,
      unfold: 'planes',
    });
    const reached = 20 * Math.log10((255 * Math.sqrt(picture.length)) / distance(picture, samples));
    expect(reached).toBeGreaterThanOrEqual(psnr);
    if (psnr < 50) expect(reached).toBeLessThan(psnr + 3);
  });

  it('holds for a stack whose later planes need a higher rank than the first', async () => {
    const stack = new Float32Array(3 * 400).fill(0.5);
    stack.set(photoLike(20, 20), 800);
    const { samples } = await svd(
      infoOf('ZYX', [3, 20, 20], 'float32'),
      stack,
      { psnr: 50, unfold: 'planes' },
      { memory: 2 ** 18 },
    );
    expect(distance(stack, samples) / Math.sqrt(stack.length)).toBeLessThan(10 ** -2.5);
  });

  it('chooses the unfolding that suits the data', async () => {
    const unfoldingOf = async (axes, shape, samples) =>
      (await svd(infoOf(axes, shape, 'float32'), samples, {})).used[0].unfold;
    const texture = Float32Array.from({ length: 900 }, gaussian(1));
    const series = Float32Array.from(
      { length: 24 * 900 },
      (_, i) => texture[i % 900] * Math.sin(Math.floor(i / 900)),
    );
    const table = Float32Array.from(
      { length: 200 * 200 },
      (_, i) => texture[i % 200] * texture[300 + Math.floor(i / 200)],
    );
    expect(await unfoldingOf('TYX', [24, 30, 30], series)).toBe('T');
    expect(await unfoldingOf('YX', [200, 200], table)).toBe('planes');
    expect(await unfoldingOf('YX', [200, 200], photoLike(200, 200))).toBe('blocks');
  });
});

it('takes what the step before gives, and hands on to the step after', async () => {
  const [info, picture] = [infoOf('YX', [30, 40], 'float32'), photoLike(40, 30)];
  const steps = [
    { op: 'nlm', h: 0.05, search: 5 },
    { op: 'svd', rank: 6 },
    { op: 'nlm', h: 0.05, search: 5 },
    { op: 'svd', rank: 3 },
  ];
  let stepwise = picture;
  for (const step of steps) stepwise = (await filter(info, stepwise, [step])).samples;
  expect(maxAbs((await filter(info, picture, steps)).samples, stepwise)).toBeLessThan(1e-4);
});

it('gives the same pixels when only every third one is asked for', async () => {
  const context = { compute: engine, signal: new AbortController().signal };
  for (const [axes, shape, values] of [
    ['YXC', [20, 31, 4], { rank: 3 }],
    ['ZXY', [2, 10, 31], { ratio: 1.1, unfold: 'planes' }],
    ['TYX', [5, 20, 31], { skip: 1 }],
  ]) {
    const info = infoOf(axes, shape, 'float64');
    const resolver = new Resolver(
      sourceOf(info, () => Float64Array.from(photoLike(31, countOf(shape) / 31))),
      FACILITIES,
    );
    const [outcome] = (await resolver.resolve({ steps: [{ op: 'svd', ...values }] }, {}, context))
      .outcomes;
    const view = { plane: { T: 1, Z: 1, C: 0 }, left: 3, top: 6, width: 7, height: 14, step: 3 };
    const coarse = await pixelsOf(outcome.coarse(3, context), inSteps(view));
    const fine = await pixelsOf(outcome.result(context), view);
    expect([coarse.width, coarse.height]).toEqual([3, 5]);
    expect(maxAbs(coarse.samples, fine.samples)).toBeLessThan(1e-6);
  }
});

it('stops when cancelled, and returns its buffers', async () => {
  const signal = AbortSignal.timeout(100);
  await expect(
    svd(infoOf('YX', [900, 900], 'float32'), photoLike(900, 900), { rank: 899 }, { signal }),
  ).rejects.toThrow('aborted');
});
