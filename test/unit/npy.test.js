import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { convert } from '../../core/array/convert';
import { countOf, unnamedArray } from '../../core/array/info';
import { DTYPES, partsOf } from '../../core/array/samples';
import { withFile } from '../../core/formats';
import { load, save, scratch } from '../support/files';

const npyFile = (descr, shape, body, order = 'False') =>
  Buffer.concat([
    Buffer.from(
      `\x93NUMPY\x01\0\x76\0{'descr': ${descr}, 'fortran_order': ${order}, 'shape': ${shape}, }`.padEnd(
        128,
      ),
      'latin1',
    ),
    Buffer.from(body),
  ]);

describe('NPY', () => {
  it('returns any array as it was written', () => {
    const path = scratch()('a.npy');
    return fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...DTYPES),
        fc.array(fc.integer({ min: 1, max: 4 }), { maxLength: 5 }),
        async (dtype, shape) => {
          const { samples } = convert(
            Float64Array.from({ length: countOf(shape) * partsOf(dtype) }, (_, i) => 1.37 * i - 9),
            dtype,
          );
          await save(path, unnamedArray(shape, dtype), samples);
          expect(await load(path)).toMatchObject({ shape, dtype, samples });
        },
      ),
    );
  });

  it('reads a region of a big-endian array in Fortran order', async () => {
    const path = scratch({
      'a.npy': npyFile("'>u2'", '(2, 3)', [0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 1, 0], 'True'),
    })('a.npy');
    expect([
      ...(await withFile(path, undefined, ({ read }) => read({ start: [0, 1], shape: [2, 2] }))),
    ]).toEqual([2, 3, 5, 256]);
  });

  it.each([
    ['a terabyte in a small file', npyFile("'<f4'", '(500000, 500000)', []), 'truncated'],
    ['pickled objects', npyFile("'|O'", '(1,)', [0]), 'not a plain number'],
    ['records', npyFile("[('a', '<f4')]", '(1,)', [0, 0, 0, 0]), 'not a plain number'],
    ['no samples', npyFile("'<f4'", '(0, 5)', []), 'no samples'],
    ['six axes', npyFile("'|u1'", '(1, 1, 1, 1, 1, 1)', [0]), 'limit is 5'],
    ['a broken header', npyFile("'<f4'", '(-3,)', []), 'damaged'],
  ])('refuses %s', (_, bytes, cause) =>
    expect(load(scratch({ 'a.npy': bytes })('a.npy'))).rejects.toThrow(cause),
  );
});
