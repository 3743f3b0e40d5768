import { readFileSync, writeFileSync } from 'node:fs';
import { relative } from 'node:path';
import { File, ready } from 'h5wasm/node';
import { describe, expect, it } from 'vitest';
import {
  matArray,
  matFile,
  matHeader,
  matStruct,
  matText,
  npyFile,
  zipFile,
} from '../support/array-files';
import { convertFile, load, scratch } from '../support/files';

await ready;

const read = (name, bytes, variable) => load(scratch({ [name]: bytes })(name), { variable });
const SIX = [1, 2, 3, 4, 5, 6];

function hdf5File(path, fill) {
  const file = new File(path, 'w');
  fill(file);
  file.close();
}

describe.each([false, true])('with compression %s', (compressed) => {
  it('a MAT-file lists its arrays, those in structs too, and gives the chosen one by columns', async () => {
    const scan = matStruct('scan', {
      note: matText('', 'text'),
      k: matArray('', [1, 2], [1, 2], [3, 4]),
    });
    const file = matFile([matArray('image', [2, 3], SIX), scan], compressed);
    await expect(read('a.mat', file)).rejects.toThrow(
      'image [2×3 YX float64], scan.k [1×2 YX complex128]',
    );
    await expect(read('a.mat', file, 'other')).rejects.toThrow('no array named "other"');
    expect((await read('a.mat', file, 'image')).samples).toEqual(Float64Array.of(1, 3, 5, 2, 4, 6));
    expect((await read('a.mat', file, 'scan.k')).samples).toEqual(Float64Array.of(1, 3, 2, 4));
  });

  it('a MAT-file of one array beside text and single numbers needs no choice, and keeps its name', async () => {
    const at = scratch({
      'a.mat': matFile(
        [matText('by', 'me'), matArray('TR', [1, 1], [2]), matArray('cube', [1, 2, 3], SIX)],
        compressed,
      ),
    });
    await convertFile(at('a.mat'), at('b.mat'));
    expect(await load(at('b.mat'))).toMatchObject({
      axes: 'YXZ',
      shape: [1, 2, 3],
      metadata: { variable: 'cube' },
    });
  });

  it('an NPZ lists its arrays, with why one cannot be read', async () => {
    const file = zipFile(
      { 'a.npy': npyFile("'|u1'", '(2, 3)', SIX, 'True'), 'b.npy': npyFile("'|O'", '(1,)', [0]) },
      compressed,
    );
    await expect(read('a.npz', file)).rejects.toThrow(
      /a \[2×3 YX uint8\], b \[.*not a plain number/,
    );
    expect([...(await read('a.npz', file, 'a')).samples]).toEqual([1, 3, 5, 2, 4, 6]);
  });

  it('an HDF5 file gives a dataset by its path, with its labels and voxel size', async () => {
    const [path, data] = [scratch()('a.h5'), Int16Array.from({ length: 210 }, (_, i) => i - 9)];
    hdf5File(path, (file) => {
      const packing = compressed ? { chunks: [2, 4, 4], compression: 'gzip' } : {};
      const dataset = file
        .create_group('run')
        .create_dataset({ name: 'raw', data, shape: [5, 6, 7], ...packing });
      [...'tyx'].forEach((label, i) => dataset.set_dimension_label(i, label));
      dataset.create_attribute('element_size_um', Float64Array.of(0.5, 0.25));
      file.create_dataset({ name: 'other', data: Float32Array.of(1, 2) });
      file.create_hard_link('/', 'loop');
    });
    await expect(load(path)).rejects.toThrow('other [2 X float32], run/raw [5×6×7 TYX int16]');
    expect(await load(relative('.', path), { variable: '/run/raw' })).toMatchObject({
      samples: data,
      metadata: { spacing: { X: 0.25, Y: 0.5 } },
    });
    await expect(read('a.h5', readFileSync(path).subarray(0, -9), 'other')).rejects.toThrow(
      '(truncated file',
    );
  });
});

it('a MAT-file of version 7.3 has its axes turned back, and its text left out', async () => {
  const path = scratch()('a.mat');
  hdf5File(path, (file) => {
    const add = (name, kind, dataset) =>
      file.create_dataset({ name, ...dataset }).create_attribute('MATLAB_class', kind);
    add('mask', 'logical', { data: Uint8Array.of(1, 0, 1, 0, 0, 0), shape: [3, 2] });
    add('by', 'char', { data: Uint16Array.of(109, 101), shape: [2, 1] });
    const parts = new Map([
      ['real', Float32Array.of(1, 2)],
      ['imag', Float32Array.of(3, 4)],
    ]);
    add('k', 'single', {
      data: parts,
      shape: [2, 1],
      dtype: [
        ['real', '<f'],
        ['imag', '<f'],
      ],
    });
  });
  writeFileSync(path, Buffer.concat([Buffer.concat([matHeader(2)], 512), readFileSync(path)]));
  await expect(load(path)).rejects.toThrow('it holds 2 arrays');
  expect(await load(path, { variable: 'mask' })).toMatchObject({
    dtype: 'bool',
    shape: [2, 3],
    samples: Uint8Array.of(1, 1, 0, 0, 0, 0),
  });
  expect(await load(path, { variable: 'k' })).toMatchObject({
    dtype: 'complex64',
    shape: [1, 2],
    samples: Float32Array.of(1, 3, 2, 4),
  });
});

it('an HDF5 dataset cannot take its samples from another file', async () => {
  const at = scratch();
  hdf5File(at('private.h5'), (file) =>
    file.create_dataset({ name: 'secret', data: Uint8Array.of(1, 2) }),
  );
  hdf5File(at('a.h5'), (file) => {
    file.create_external_link(at('private.h5'), '/secret', 'outside');
    file.create_dataset({ name: 'own', data: Uint8Array.of(3, 4) });
  });
  await expect(load(at('a.h5'), { variable: 'outside' })).rejects.toThrow(/no array|another file/);
  expect([...(await load(at('a.h5'), { variable: 'own' })).samples]).toEqual([3, 4]);
});

it('an array whose axes nobody has named keeps its shape through MAT', async () => {
  const at = scratch({ 'a.npy': npyFile("'|u1'", '(1, 3, 2)', SIX) });
  await convertFile(at('a.npy'), at('a.mat'));
  expect(await load(at('a.mat'))).toMatchObject({
    axes: 'ZYX',
    shape: [1, 3, 2],
    named: false,
    samples: Uint8Array.from(SIX),
  });
});
