import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compile } from '../../core/algebra/compile';
import { columnMajor, describeArray, unnamedArray } from '../../core/array/info';
import { Fault } from '../../core/ops/calc/fault';
import { checkNames, interpret } from '../../core/ops/calc/interpret';
import { resultOf } from '../../core/ops/calc/result';
import { parse } from '../../core/ops/calc/syntax';
import { infoOf } from '../support/files';

const affine = [
  [2, 0, 0, 10],
  [0, 3, 0, 20],
  [0, 0, 5, 30],
  [0, 0, 0, 1],
];
const metadata = {
  spacing: { X: 2, Y: 3, Z: 5, T: 7 },
  spacingUnit: 'mm',
  timeUnit: 's',
  affine,
  header: {},
};
const INPUTS = new Map(
  Object.entries({
    a: infoOf('TZYX', [4, 6, 8, 8], 'uint16', { metadata }),
    scan: columnMajor(infoOf('XYZ', [8, 9, 6], 'int16', { metadata })),
    flat: infoOf('YX', [8, 8], 'float32'),
    strip: infoOf('YX', [8, 3], 'float32'),
    photo: infoOf('YXC', [8, 8, 3], 'uint8'),
    logo: infoOf('YXC', [8, 8, 4], 'uint8'),
    unsure: unnamedArray([8, 8, 3], 'float32'),
    k: columnMajor(unnamedArray([8, 9, 4], 'complex64', 'YXZ')),
    v: unnamedArray([100_000], 'float32'),
    z: unnamedArray([5, 31, 64, 64], 'complex64'),
  }),
);

function calculation(text) {
  const statements = parse(text);
  checkNames(statements, [...INPUTS.keys()]);
  return resultOf(interpret(statements, INPUTS), INPUTS);
}

function faultIn(text) {
  try {
    calculation(text);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return error.describe(text);
  }
}

describe('an expression', () => {
  it.each([
    ['a +* 2', 'at column 4: syntax error: "*" was not expected'],
    ['b = a\nsum(b', 'at line 2, column 6: syntax error'],
    ['a − 1', 'column 3: syntax error: "−"'],
    ['  # nothing', 'nothing to calculate'],
    ['a / flta', 'column 5: no file or value is named flta; did you mean flat?'],
    ['sqr(a)', 'there is no function sqr; did you mean sqrt?'],
    ['FFT2(a)', 'did you mean fft2?'],
    ['sum(a, axes=0)', 'did you mean axis?'],
    ['where(a, 1)', 'y is missing'],
    ['sum + 1', 'sum is a function'],
    ['2(a + 1)', 'to multiply, write *'],
    ['a ^ 2', 'for a power, write **'],
    ['0 < a < 1', 'cannot be chained'],
    ['a if a else 0', 'use where'],
    ['import os', 'not available'],
    ['from numpy.fft import fft2 as fft', 'not available'],
    ['lambda: 1', 'not available'],
    ['__import__("os")', 'no function __import__'],
    ['constructor(a)', 'no function constructor'],
    ['a.__proto__', 'an array has no .__proto__'],
    ['a + v', 'column 3: the shapes (4, 6, 8, 8) and (100000,) do not match'],
    ['strip @ flat', 'the shapes (8, 3) and (8, 8) do not match'],
    ['flat[:2] = strip', '(8, 3) and (2, 8)'],
    ['flat += a', '(4, 6, 8, 8) does not fit (8, 8)'],
    ['reshape(flat, (3, -1))', 'the shape (8, 8) cannot become (3, -1)'],
    ['flat[5:2]', 'the block 5:2 is reversed or empty on axis 0 of the shape (8, 8)'],
    ['flat[:, 2:9]', 'the block 2:9 is out of range for axis 1'],
    ['flat[-9]', 'the index -9 is outside axis 0'],
    ['flat[0, 0, 0]', 'too many indices'],
    ['flat[flat > 0]', 'use where'],
    ['flat[0] = 1j', 'cannot hold complex values'],
    ['top = flat[:4]; flat[0] = 1; top', 'top shares its samples with flat'],
    ['max(k)', 'needs real values'],
    ['max(flat, flat)', 'use minimum or maximum'],
    ['sum(flat, 2)', 'has no axis 2'],
    ['mean(flat, axis="T")', 'no T axis here, only YX'],
    ['fft2(flat, norm="unit")', 'norm must be "backward" or'],
    ['a[None, None]', 'the limit is 5'],
    ...['scan', 'photo', 'k'].map((name) => [`fft2(${name})`, 'such as axes="YX"']),
    ...['fft2(unsure)', 'sum(unsure, "Y")'].map((text) => [text, 'two readings; name its axes']),
    ['photo / strip', 'YX (8, 3) of strip and YXC (8, 8, 3) of photo would put Y against X'],
    ['v[:, None] * v', 'the shape (100000, 100000) is too large'],
    [`${'('.repeat(201)}a${')'.repeat(201)}`, 'more deeply than the limit of 200'],
    [`${'-'.repeat(9000)}a`, 'more deeply than the limit of 200'],
    ['('.repeat(9000), /limit of 200|syntax error/],
    ['a;'.repeat(6000), 'limit of 10000 characters'],
    ['a=a**63;'.repeat(1200), 'limit of 2000 operations'],
    ['t=(1,);' + 't=t+t;'.repeat(99), 'tuple is too long'],
    ['[[1, 2], [3, 4]]', 'give a matrix as a file'],
  ])('is refused for fault %#', (text, cause) => expect(faultIn(text)).toMatch(cause));

  it('is accepted or refused in words, whatever its tokens', () => {
    const tokens = [
      ...'()[],:=+-*/@<&~;.\n',
      ...'a flat k 0 2 -1 1j None ... "YX" axis= sum fft2 reshape where .T np.'.split(' '),
    ];
    const texts = fc
      .array(fc.constantFrom(...tokens), { maxLength: 9 })
      .map((each) => each.join(''));
    return fc.assert(
      fc.property(texts, (text) => !/undefined|not a function$|iterable/.test(faultIn(text) ?? '')),
      { seed: 1, numRuns: 5000 },
    );
  });

  it('may be pasted from NumPy', () =>
    expect(
      faultIn(
        'import numpy as np\r\nh, w = flat.shape  # size\r\nnp.fft.fft2(flat).real.T.reshape(h // 2, -1) * np.pi',
      ),
    ).toBeUndefined());
});

describe('a result', () => {
  it.each([
    ['a / flat', '4×6×8×8 TZYX float32', metadata.spacing],
    ['fft2(scan, axes="YX")', '8×9×6 XYZ complex64', metadata.spacing],
    ['reshape(reshape(a, (4, -1)) * 2, a.shape)', '4×6×8×8 TZYX float32', metadata.spacing],
    ['mean(a, axis="T")', '6×8×8 ZYX float32', { Z: 5, Y: 3, X: 2 }],
    ['max(a, axis="Z")[::2, :, ::4]', '2×8×2 TYX float32', { T: 14, Y: 3, X: 8 }],
    ['flat * mean(a, "TZ")', '8×8 YX float32', { Y: 3, X: 2 }],
    ['sum(a, "ZYX")', '4 T float32', { T: 7 }],
    ['a[0, 0].T', '8×8 YX float32', { Y: 2, X: 3 }],
    ['photo[:4] / flat[:4, :, None]', '4×8×3 YXC (RGB) float32'],
    ['photo[..., ::-1][:4]', '4×8×3 YXC float32'],
    ['logo[..., :3]', '8×8×3 YXC (RGB) float32'],
    ['logo[..., 1:]', '8×8×3 YXC float32'],
    ['sum(abs2(k), axis="C")', '8×9 YX float32'],
    ['reshape(a, (24, -1))', '24×64 YX float32'],
    ['any(a)', 'float32'],
  ])('of %s is %s', (text, description, spacing) => {
    const { info } = calculation(text);
    expect([describeArray(info), info.metadata.spacing]).toEqual([description, spacing]);
  });

  it('stays where it was in space when it is cut out, and loses a header that no longer describes it', () => {
    const { metadata } = calculation('scan[1:, ::-2, 3]').info;
    expect(metadata.affine).toEqual([
      [2, 0, 0, 12],
      [0, -6, 0, 44],
      [0, 0, 5, 45],
      [0, 0, 0, 1],
    ]);
    expect(metadata.header).toBeUndefined();
  });
});

describe('a schedule', () => {
  const limits = {
    maxComputeWorkgroupStorageSize: 16384,
    maxComputeInvocationsPerWorkgroup: 256,
    maxComputeWorkgroupSizeX: 256,
  };
  const scheduleOf = (text) => compile(calculation(text).root, { software: false, limits }, true);

  it.each([
    ['sqrt(abs(a - flat)) / (flat + 1) > 2', 1],
    ['sum(z * conj(z[0]) * z[0, 0], axis=1) / (sum(abs2(z[0]), axis=0) + 1e-4)', 1],
    ['exp(scan[::2].T * 2)', 1],
    ['reshape(a, (24, -1))', 0],
    ['flat.T @ flat[::-1]', 1],
  ])('takes %s in %i steps', (text, steps) => expect(scheduleOf(text).steps).toHaveLength(steps));

  it('needs no more memory for many rounds than for one', () => {
    const rounds = (count) => scheduleOf('z = ifft2(fft2(z) * 2) + 1\n'.repeat(count)).bytes;
    expect(rounds(20)).toBe(rounds(1));
    expect(scheduleOf('z * 2 + 1').bytes).toBe(8 * 5 * 31 * 64 * 64);
  });
});
