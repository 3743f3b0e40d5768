import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { wholeOf } from '../../core/array/region';
import { bytesOf } from '../../core/array/samples';
import { withInput } from '../../core/formats/file';
import { npyHeader } from '../../core/formats/npy';
import { membersOf } from '../../core/formats/npz/archive';
import { packChunk, unpackChunk } from '../../core/formats/npz/chunk';
import { zipFile } from '../support/array-files';
import { load, scratch } from '../support/files';
import { maxAbs } from '../support/measures';

/** Files that a release has written. They are never made again. */
const fixture = (name) => `test/fixtures/version-1/${name}.npz`;

describe('a compressed file of version 1', () => {
  it.each([
    ['blocks', 'YXC', { shape: [7, 9, 4], dtype: 'uint8', rgb: true, alpha: true }],
    [
      'planes',
      'ZYX',
      {
        shape: [2, 9, 6],
        dtype: 'float32',
        metadata: { spacing: { X: 0.25, Z: 2 }, spacingUnit: 'um' },
      },
    ],
    [
      'series',
      'TZYX',
      { shape: [6, 2, 4, 5], dtype: 'complex64', listed: 'XYZT', metadata: { spacing: { Z: 3 } } },
    ],
  ])('opens whole: %s', async (name, order, info) => {
    const { samples, ...found } = await load(fixture(name), { order });
    const expected = Float64Array.from(samples, (_, i) => 100 + 60 * Math.sin(i / 7) + (i % 5) * 9);
    expect(found).toMatchObject(info);
    expect(Number.isNaN(samples[5])).toBe(name === 'planes');
    expect(maxAbs(samples.with(5, expected[5]), expected)).toBeLessThan(6);
  });
});

describe('a compressed file that has been changed', () => {
  /** Saves it again with valid checksums, as NumPy would. */
  async function edited(change) {
    const arrays = await withInput(fixture('planes'), async (file) => {
      const all = {};
      for (const [name, { open }] of await membersOf(file)) {
        const { info, read } = await open();
        all[name] = { ...info, samples: await read(wholeOf(info.shape)) };
      }
      return all;
    });
    const header = JSON.parse(Buffer.from(arrays.stillgrain.samples));
    change(header, arrays);
    const text = Buffer.from(JSON.stringify(header));
    arrays.stillgrain = { shape: [text.length], dtype: 'uint8', samples: text };
    const members = Object.entries(arrays).map(([name, { shape, dtype, samples }]) => [
      `${name}.npy`,
      Buffer.concat([npyHeader(shape, dtype), bytesOf(samples)]),
    ]);
    return load(scratch({ 'a.npz': zipFile(Object.fromEntries(members), false) })('a.npz'));
  }

  it('opens if nothing in it differs', async () =>
    expect(await edited(() => {})).toEqual(await load(fixture('planes'))));

  it.each([
    [
      'by a newer Stillgrain (format 2',
      (header) => Object.assign(header, { version: 2, array: 'new' }),
    ],
    ['"stillgrain": rank is not valid', (header) => (header.rank = -1)],
    ['its axes do not fit', (header) => (header.array.listed = 'TYX')],
    ['its colours do not fit', (header) => (header.array.alpha = true)],
    ['its unfolding does not fit', (header) => (header.array.shape[1] = 1e9)],
    ['cannot hold', (header) => (header.array.shape[1] = header.unfolding.shape[1] = 1e11)],
    ['parts of its basis are absent', (_, arrays) => delete arrays.basis0],
    ['"weights": it is absent', (_, arrays) => delete arrays.weights],
    ['"weights": its values are wrong', (_, arrays) => (arrays.weights.samples[0] = NaN)],
    ['numbers where', (_, arrays) => arrays.coefficients0_kept.samples[0]--],
    ['"missing": its shape or type is wrong', (_, arrays) => arrays.missing.shape.reverse()],
  ])('is refused: %s', (cause, change) => expect(edited(change)).rejects.toThrow(cause));

  it('is refused or reads the same, whichever byte is flipped', async () => {
    const [original, { samples }] = [
      readFileSync(fixture('planes')),
      await load(fixture('planes')),
    ];
    const at = scratch(
      Object.fromEntries(
        Array.from(original, (byte, i) => [`${i}.npz`, original.with(i, byte ^ 4)]).filter(
          (_, i) => i % 3 === 0,
        ),
      ),
    );
    for (let i = 0; i < original.length; i += 3) {
      const found = await load(at(`${i}.npz`)).catch(
        (error) => expect(error.name).toBe('Error') && undefined,
      );
      if (found) expect(found.samples).toEqual(samples);
    }
  });
});

it('a chunk of whole numbers comes back exactly', () => {
  const number = fc.oneof(
    fc.constant(0),
    fc.integer({ min: -3, max: 3 }),
    fc.integer({ min: -(2 ** 29), max: 2 ** 29 }),
  );
  return fc.assert(
    fc.property(
      fc.array(number, { minLength: 24, maxLength: 24 }),
      fc.constantFrom(1, 2, 3, 12),
      fc.constantFrom(1, 2),
      (numbers, rank, parts) => {
        const floats = Float32Array.from(numbers);
        expect(unpackChunk({ ...packChunk(floats, rank, parts), rank, parts })).toEqual(floats);
      },
    ),
  );
});
