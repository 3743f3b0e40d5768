import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { convertFile, infoOf, listed, load, save, scratch } from '../support/files';

/** A big-endian NIfTI-1 of 3×2 int16, with a comment. `edit` may change its header. */
function niftiFile(edit = () => {}) {
  const file = Buffer.alloc(380);
  file.writeInt32BE(348);
  for (const [at, value] of [
    [40, 2],
    [42, 3],
    [44, 2],
    [70, 4],
    [72, 16],
    [350 + 4, 16],
    [358, 6],
  ])
    file.writeInt16BE(value, at);
  for (const [at, value] of [
    [80, 0.1],
    [84, 2],
    [88, 3],
    [108, 368],
  ])
    file.writeFloatBE(value, at);
  file.write('a phantom', 148);
  file.write('n+1\0\x01', 344);
  file.write('comment', 360);
  for (let i = 0; i < 6; i++) file.writeInt16BE(i - 1, 368 + 2 * i);
  edit(file);
  return file;
}
const read = (bytes) => load(scratch({ 'a.nii': bytes })('a.nii'));

describe('a NIfTI', () => {
  it('is listed with X first, and has its slope and intercept applied once', async () => {
    const at = scratch({
      'a.nii': niftiFile((file) => [file.writeFloatBE(0.5, 112), file.writeFloatBE(100, 116)]),
    });
    await convertFile(at('a.nii'), at('b.nii.gz'));
    await convertFile(at('b.nii.gz'), at('c.npy'));
    for (const name of ['a.nii', 'b.nii.gz', 'c.npy'])
      expect(await load(at(name))).toMatchObject({
        shape: [3, 2],
        samples: Float32Array.of(99.5, 101, 100, 101.5, 100.5, 102),
      });
  });

  it('keeps its description and extensions, unless they are stripped', async () => {
    const at = scratch({ 'a.nii': niftiFile() });
    await convertFile(at('a.nii'), at('b.nii.gz'));
    await convertFile(at('a.nii'), at('c.nii'), { stripMetadata: true });
    expect(gunzipSync(readFileSync(at('b.nii.gz'))).toString('latin1')).toMatch(
      /a phantom[^]*comment/,
    );
    expect(readFileSync(at('c.nii'), 'latin1')).not.toMatch(/phantom|comment/);
  });

  it('is read from a header and image pair', async () => {
    const header = niftiFile((file) => [file.write('ni1', 344), file.writeFloatBE(0, 108)]);
    const at = scratch({ 'a.hdr': header.subarray(0, 348), 'a.img': header.subarray(368) });
    expect([...(await load(at('a.hdr'), { order: 'YX' })).samples]).toEqual([-1, 0, 1, 2, 3, 4]);
  });

  it('is written with a qform that agrees with its sform, for any rotation or mirroring', () => {
    const path = scratch()('a.nii');
    const angle = fc.integer({ min: 0, max: 23 }).map((step) => (step * Math.PI) / 12);
    return fc.assert(
      fc.property(angle, angle, fc.constantFrom(3, -3), async (a, b, depth) => {
        const [ca, sa, cb, sb] = [Math.cos(a), Math.sin(a), Math.cos(b), Math.sin(b)];
        const affine = [
          [ca, -2 * sa * cb, depth * sa * sb, 4],
          [sa, 2 * ca * cb, -depth * ca * sb, 5],
          [0, 2 * sb, depth * cb, 6],
          [0, 0, 0, 1],
        ];
        await save(
          path,
          infoOf('ZYX', [1, 1, 1], 'uint8', { metadata: { affine } }),
          Uint8Array.of(1),
        );
        writeFileSync(path, readFileSync(path).fill(0, 254, 256));
        const found = (await load(path)).metadata.affine.flat();
        for (const [i, value] of affine.flat().entries()) expect(found[i]).toBeCloseTo(value, 2);
      }),
    );
  });

  it('becomes version 2 when an axis is too long for version 1', async () => {
    const path = scratch()('a.nii');
    await save(path, infoOf('YX', [1, 40000], 'uint8'), new Uint8Array(40000));
    expect([readFileSync(path).readInt32LE(), (await load(path)).shape]).toEqual([540, [40000, 1]]);
  });

  it('brings its gradient tables, named as the output is', async () => {
    const at = scratch({
      'dwi.nii.gz': gzipSync(niftiFile()),
      'dwi.bval': '0 1000',
      'dwi.bvec': '0 1',
    });
    await convertFile(at('dwi.nii.gz'), at('out/clean.nii.gz'));
    expect(listed(at('out'))).toEqual(['clean.bval', 'clean.bvec', 'clean.nii.gz']);
    expect(readFileSync(at('out/clean.bval'), 'utf8')).toBe('0 1000');
    await convertFile(at('dwi.nii.gz'), at('dwi.npy'));
  });

  const terabyte = niftiFile((file) => file.write('\0\x03\x7f\0\x7f\0\x02\0', 40));
  const zipped = gzipSync(niftiFile());
  it.each([
    ['a terabyte in a small file', terabyte, 'truncated'],
    ['a terabyte in a small gzip', gzipSync(terabyte), 'can unpack to'],
    ['a gzip cut short', zipped.subarray(0, -4), 'truncated'],
    [
      'a wrong checksum',
      Buffer.from(zipped).fill(7, zipped.length - 8, zipped.length - 4),
      'damaged',
    ],
    [
      'a bomb behind its samples',
      gzipSync(Buffer.concat([niftiFile()], 5e7)),
      'more than its header says',
    ],
  ])('with %s is refused', (_, bytes, cause) => expect(read(bytes)).rejects.toThrow(cause));
});
