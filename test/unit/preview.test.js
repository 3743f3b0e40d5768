import { describe, expect, it } from 'vitest';
import { overviewOf } from '../../core/array/view';
import { pixelsOf } from '../../core/preview/display';
import { sourceOf } from '../support/arrays';
import { infoOf } from '../support/files';

describe('a view', () => {
  it.each([
    ['CYX', [8, 2, 3], [30, 31, 32, 33, 34, 35]],
    ['YXC', [2, 3, 8], [5, 13, 21, 29, 37, 45]],
  ])('holds one of the many channels of %s', async (axes, shape, wanted) => {
    const info = infoOf(axes, shape, 'uint16');
    const source = sourceOf(info, () => Uint16Array.from(Array(48).keys()));
    const { samples } = await pixelsOf(source, overviewOf(info, { T: 0, Z: 0, C: 5 }, 96));
    expect([...samples]).toEqual(wanted);
  });
});
