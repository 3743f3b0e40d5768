import { describe, expect, it } from 'vitest';
import { unnamedArray } from '../../core/array/info';
import { FUNCTIONS } from '../../core/ops/calc/functions';
import { calculate, expectResult, TOLERANCE } from '../support/calc';
import * as np from '../support/calc-reference';
import { asIf } from '../support/gpu';
import { seeded } from '../support/random';
import { randomExpression } from '../support/random-expression';

const random = seeded(1);
const x = np.randomArray(random, [3, 5, 6], false, [-3, 3]);
const p = np.randomArray(random, [5, 1], false, [0.1, 4]);
const z = np.randomArray(random, [3, 5, 6], true, [-3, 3]);
const w = np.randomArray(random, [6], true, [0.5, 2]);
const m = np.randomArray(random, [6, 4]);
const inputs = { x, p, z, w, m };
const reshaped = (array, ...shape) => ({ ...array, shape });

const SPECIAL = ['where', 'clip', 'minimum', 'maximum', 'complex', 'polar'];
const CASES = [
  ...Object.keys(np.EACH).flatMap((name) => {
    if (SPECIAL.includes(name)) return [];
    const isSign = /\W/.test(name);
    const real = ['sqrt', 'log', 'log10'].includes(name) ? 'p' : 'x';
    const lists = !isSign
      ? [real, 'z']
      : /[<>]/.test(name)
        ? ['xp', 'xx']
        : ['px', 'zw', 'zp', 'pz', 'zz'];
    return lists.map(([...args]) => [
      isSign ? args.join(name) : `${name}(${args})`,
      () => np.each(name, ...args.map((arg) => inputs[arg])),
    ]);
  }),
  ...SPECIAL.slice(2).map((name) => [`${name}(p, x)`, () => np.each(name, p, x)]),
  ['where(x > 0, p, w)', () => np.each('where', np.each('>', x, np.scalar(0)), p, w)],
  ['clip(x, -1, p)', () => np.each('clip', x, np.scalar(-1), p)],
  ...[2, 3, -2, 7, 0.5].map((power) => [`z ** ${power}`, () => np.each('**', z, np.scalar(power))]),
  ['(-x) ** 3', () => np.each('**', np.each('*', x, np.scalar(-1)), np.scalar(3))],
  ...Object.keys(np.REDUCTIONS).flatMap((name) => {
    const [text, array] = { a: ['x > 2', np.each('>', x, np.scalar(2))], s: ['z', z] }[name[0]] ?? [
      'x',
      x,
    ];
    return [
      [`${name}(${text})`, () => np.reduce(name, array)],
      [`${name}(${text}, -1)`, () => np.reduce(name, array, [2])],
      [`${name}(${text}, axis="ZX", keepdims=True)`, () => np.reduce(name, array, [0, 2], true)],
    ];
  }),
  [
    'sqrnorm(z)',
    () => reshaped(np.each('/', np.reduce('sum', np.each('abs2', z)), np.scalar(30)), 1),
  ],
  ['sqrnorm(z[:, None])', () => np.reduce('mean', np.each('abs2', z), [1, 2])],
  ['x @ m', () => np.matmul(x, m)],
  ['m.T @ transpose(z, (0, 2, 1))', () => np.matmul(np.transpose(m), np.transpose(z, [0, 2, 1]))],
  ['z @ w', () => reshaped(np.matmul(z, reshaped(w, 6, 1)), 3, 5)],
  ['w @ w', () => np.reduce('sum', np.each('*', w, w))],
  ['reshape(z, (9, -1))', () => reshaped(z, 9, 10)],
  ['reshape(z, (9, 10), order="F")', () => np.transpose(reshaped(np.transpose(z), 10, 9))],
  [
    'copy(z)[1:3, ::-2, 0]',
    () => reshaped(np.take(np.take(np.take(z, 0, [1, 2]), 1, [4, 2, 0]), 2, [0]), 2, 3),
  ],
  ['shape(x)[1] * ndim(x) + size(x) + size(x, "X")', () => np.scalar(111)],
  ['fft(x)', () => np.dft(x, [2])],
  ['ifft(z, axis=0)', () => np.dft(z, [0], 1)],
  ['fft2(z, norm="ortho")', () => np.dft(z, [1, 2], -1, 0.5)],
  ['ifft2(z, axes="ZX", norm="forward")', () => np.dft(z, [0, 2], 1, 0)],
  ['fftn(z)', () => np.dft(z, [0, 1, 2])],
  ['ifftn(z, (2, 4))', () => np.dft(np.take(np.take(z, 1, [0, 1]), 2, [0, 1, 2, 3]), [1, 2], 1)],
  [
    'fft(w, n=9)',
    () =>
      np.dft(
        np.build([9], true, ([i]) => w.values[i] ?? [0, 0]),
        [0],
      ),
  ],
  ['fftshift(z)', () => np.roll(np.roll(np.roll(z, 0, 1), 1, 2), 2, 3)],
  ['ifftshift(x, axes="Y")', () => np.roll(x, 1, 3)],
];

const floats = (...values) => ({
  info: unnamedArray([values.length], 'float32'),
  samples: Float32Array.from(values),
});
const valuesOf = async (expression, given) =>
  Array.from((await calculate(expression, given)).samples);

describe('calc', () => {
  it.each(CASES)('gives %s as float64 does', (expression, expected) =>
    expectResult(expression, inputs, expected()),
  );

  it('has a case for every function', () =>
    expect(
      [...FUNCTIONS.keys()].filter((name) => !CASES.some(([text]) => text.includes(`${name}(`))),
    ).toEqual([]));

  it.each(Array.from({ length: 40 }, (_, i) => i))(
    'gives random expression %i, whole and in tiles',
    async (seed) => {
      const { expression, inputs, expected } = randomExpression(seeded(seed), 7);
      await asIf(seed % 4 ? {} : { software: false }, async () => {
        await expectResult(expression, inputs, expected);
        await expectResult(expression, inputs, expected, {
          memory: 12_000,
          parts: expected.shape.map(() => 4),
        });
      });
    },
  );

  it('splits a chain with more inputs and constants than a kernel takes', async () => {
    const many = Object.fromEntries(
      [...'abcdefghijkl'].map((name) => [name, np.randomArray(random, [4, 5])]),
    );
    const terms = Array.from({ length: 96 }, (_, i) => [Object.keys(many)[i % 12], i + 1]);
    const expected = terms
      .map(([name, k]) => np.each('*', many[name], np.scalar(k)))
      .reduce((a, b) => np.each('+', a, b));
    await expectResult(terms.map(([name, k]) => `${k} * ${name}`).join(' + '), many, expected);
  });

  it('sums 10⁸ samples', async () => {
    const samples = new Float32Array(1e8);
    for (let i = 0; i < samples.length; i += 1000) samples.fill(0.1 + i / 1e9, i, i + 1000);
    const [sum] = await valuesOf('sum(a)', {
      a: { info: unnamedArray([1e4, 1e4], 'float32'), samples },
    });
    let exact = 0;
    for (let i = 0; i < samples.length; i++) exact += samples[i];
    expect(Math.abs(sum / exact - 1)).toBeLessThan(TOLERANCE);
  });

  it.each([
    ['a / (a - 2)', [0, 1, 2], [-0, -1, Infinity]],
    ['a / a', [0, 3, 49, 3e38, Infinity], [NaN, 1, 1, 1, NaN]],
    ['sqrt(a)', [-1, 0, 25, Infinity, NaN], [NaN, 0, 5, Infinity, NaN]],
    ['log(a)', [-1, 0, 1, Infinity, NaN], [NaN, -Infinity, 0, Infinity, NaN]],
    ['exp(a)', [-Infinity, -200, 0, 100, NaN], [0, 0, 1, Infinity, NaN]],
    ['(-2) ** a', [3, 2, 0, 0.5, 10], [-8, 4, 1, NaN, 1024]],
    ['0 ** a', [0, 2, -1], [1, 0, Infinity]],
    ['sin(a)', [0, Infinity, NaN], [0, NaN, NaN]],
    ['angle(a)', [0, 2, -2], [0, 0, Math.fround(Math.PI)]],
    ['(a < 1) + 2 * (a >= 1) + 4 * (a != a) + 8 * isnan(a)', [0, 1, NaN], [1, 2, 12]],
    ['(a > 0) + (a > 1)', [0, 1, 2], [0, 1, 1]],
    ['(a > 0) & ~(a > 1) | (a < 0) ^ True & False', [-1, 0, 1, 2], [1, 0, 1, 0]],
    ['maximum(a, 0)', [-1, NaN], [0, NaN]],
    ['min(a)', [1, NaN, 0], [NaN]],
    ['max(a)', [-Infinity, -Infinity], [-Infinity]],
    ['sum(a)', [1, Infinity, 0], [Infinity]],
    ['where(isnan(a), 0, a)', [NaN, 5], [0, 5]],
    ['a[a < 0] = 9; a[1] += 1; a', [-1, 2, NaN], [9, 3, NaN]],
    ['b = a; b[0] = 7; a[1:] = a[:-1]; b', [1, 2, 3], [7, 7, 2]],
    ['a * 1j + 2', [3], [2, 3]],
  ])("gives NumPy's %s of %j exactly", async (expression, given, expected) =>
    expect(await valuesOf(expression, { a: floats(...given) })).toEqual(expected),
  );

  it.each([1e-30, 1e30, 2e38])(
    'takes abs and quotients of complex values near %f',
    async (size) => {
      const [a, b] = [1, 2].map(() => np.randomArray(random, [50], true, [size / 2, size]));
      await expectResult('abs(a)', { a }, np.each('abs', a));
      await expectResult('a / b', { a, b }, np.each('/', a, b));
      await expectResult('sqrt(a)', { a }, np.each('sqrt', a));
      await expectResult('log(a)', { a }, np.each('log', a));
    },
  );

  it.each([
    ['sin', [1e3, 1e7]],
    ['cos', [-1e30, 1e30]],
    ['sin', [-1e-9, 1e-9]],
    ['log', [0.9999, 1.0001]],
    ['exp', [80, 88]],
  ])('keeps its accuracy for %s over %j', (name, range) => {
    const a = np.randomArray(random, [500], false, range);
    return expectResult(`${name}(a)`, { a }, np.each(name, a));
  });

  it.each([
    ['uint8', Uint8Array.of(0, 200, 255)],
    ['int16', Int16Array.of(-32768, 5, 32767)],
    ['int64', BigInt64Array.of(-(2n ** 40n), 1n, 2n)],
    ['float64', Float64Array.of(0.5, -3, 2 ** 100)],
  ])('computes %s as floats that do not wrap', async (dtype, samples) =>
    expect(await valuesOf('a + a', { a: { info: unnamedArray([3], dtype), samples } })).toEqual(
      Array.from(samples, (value) => 2 * Number(value)),
    ),
  );
});

describe.each([true, false])('a Fourier transform with software = %s', (software) => {
  it.each([2, 7, 13, 17, 60, 97, 143, 512, 1000, 1009, 4096, 30030, 100003])(
    'has length %i',
    async (length) => {
      const [others, probes] = [length > 5000 ? 1 : 9, [0, 1, length >> 1, length - 1]];
      for (const [shape, axis] of [
        [[others, length], 1],
        [[length, others], 0],
      ]) {
        const a = np.randomArray(random, shape, true);
        const { samples } = await asIf({ software }, () =>
          calculate(`fft(a, axis=${axis})`, { a }),
        );
        const line = np.take(a, 1 - axis, [others - 1]).values;
        for (const k of probes) {
          const at = 2 * (axis ? (others - 1) * length + k : k * others + others - 1);
          const [re, im] = np.dftAt(line, k);
          expect(Math.hypot(samples[at] - re, samples[at + 1] - im)).toBeLessThan(
            TOLERANCE * Math.sqrt(length),
          );
        }
        await asIf({ software }, () =>
          expectResult(`ifft(fft(a, axis=${axis}), axis=${axis})`, { a }, a),
        );
      }
    },
  );
});
