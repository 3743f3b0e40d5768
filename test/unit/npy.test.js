import { describe, expect, it } from 'vitest';
import { npyFile } from '../support/array-files';
import { load, scratch } from '../support/files';

describe('NPY', () => {
  it('reads a big-endian array in Fortran order', async () => {
    const path = scratch({
      'a.npy': npyFile("'>u2'", '(2, 3)', [0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 1, 0], 'True'),
    })('a.npy');
    expect([...(await load(path)).samples]).toEqual([1, 2, 3, 4, 5, 256]);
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
