// Whatever is done to a file, it is read or refused in words: no crash, no hang and no large allocation.

import { readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { countOf } from '../../core/array/info';
import { matArray, matFile, matStruct, npyFile, zipFile } from '../support/array-files';
import { asTwelveBits, dicomFile, losslessJpeg, rle } from '../support/dicom-files';
import { convertFile, infoOf, load, save, scratch } from '../support/files';
import { smallPage, tiffFile, tiffPage } from '../support/tiff-files';

const RUNS = Number(process.env.STILLGRAIN_MUTATIONS ?? 150);
const values = Uint16Array.from({ length: 48 }, (_, i) => i ** 3);

const tiff = (layout, tags) => () => {
  const page = {
    ...tiffPage((y, x, c) => BigInt(y * x + c), { height: 6, width: 8, rows: 4, ...layout }),
    ...tags,
  };
  return tiffFile([page, page], layout);
};
const dicom = (syntax, fragment) => async () =>
  dicomFile(
    {
      rows: 6,
      columns: 8,
      slope: 2,
      spacing: [1, 1],
      pixels: fragment ? { fragments: [await fragment()] } : values,
    },
    syntax,
  );
const own =
  (name, pack = (bytes) => bytes) =>
  async () => {
    const path = scratch()(name);
    const metadata = {
      spacing: { X: 1, Y: 2, Z: 3 },
      spacingUnit: 'mm',
      affine: [0, 1, 2, 3].map((i) => [0, 0, 0, 0].with(i, 1)),
    };
    await save(path, infoOf('ZCYX', [2, 2, 3, 4], 'uint16', { metadata }), values);
    return pack(readFileSync(path));
  };
const npy = npyFile("'>u2'", '(6, 8)', values.buffer, 'True');
const mat = (compressed) => () =>
  matFile(
    [matStruct('s', { k: matArray('', [2, 3], [1, 2, 3, 4, 5, 6], [6, 5, 4, 3, 2, 1]) })],
    compressed,
  );
const greyJpeg = () =>
  sharp(Buffer.from(values), { raw: { width: 8, height: 6, channels: 1 } })
    .toColourspace('b-w')
    .jpeg()
    .toBuffer();

const FILES = {
  'plain.tif': tiff({ bits: 16 }, { 274: 6, 271: 'Acme', 282: { over: [72, 1] } }),
  'lzw.tif': tiff({ compression: 5, predictor: 2, samples: 3, bigEndian: true }),
  'tiled.tif': tiff({ compression: 8, predictor: 3, format: 3, bits: 32, tile: 16, big: true }),
  'packbits.tif': tiff({ compression: 32773, bits: 12, samples: 3, planar: true }),
  'palette.tif': tiff({ bits: 2 }, { 262: 3, 320: Array(12).fill(999) }),
  'shaped.tif': () =>
    tiffFile([smallPage(0, { 270: '{"shape": [2, 2, 3], "axes": "TYX"}' }), smallPage(6)]),
  'imagej.tif': own('a.tif'),
  'a.ome.tif': own('a.ome.tif'),
  'a.nii': own('a.nii'),
  'a.nii.gz': own('a.nii', gzipSync),
  'a.npy': () => npy,
  'a.npz': () => zipFile({ 'a.npy': npy }, true),
  'own.mat': own('a.mat'),
  'compressed.npz': () => readFileSync('test/fixtures/version-1/blocks.npz'),
  'five.mat': mat(false),
  'seven.mat': mat(true),
  'a.csv': () => Buffer.from('# title\na;b\n1,5;2\n3;4e2\n'),
  ...Object.fromEntries(
    ['implicit', 'bigEndian', 'deflated'].map((syntax) => [`${syntax}.dcm`, dicom(syntax)]),
  ),
  'enhanced.dcm': () => {
    const perFrame = [0, 1].map((z) => ({ planePosition: [{ position: [0, 0, z] }] }));
    return dicomFile({
      frames: 2,
      perFrame,
      orientation: [1, 0, 0, 0, 1, 0],
      spacing: [1, 1],
      pixels: values.slice(0, 12),
    });
  },
  'rle.dcm': dicom('rle', () => rle(values)),
  'lossless.dcm': dicom('lossless', () => losslessJpeg(values, 6, 8)),
  'extended.dcm': dicom('extended', async () => asTwelveBits(await greyJpeg())),
};

/** Bytes that make lengths and offsets extreme are the likeliest to do harm. */
const edits = (length) =>
  fc.array(
    fc.tuple(
      fc.noBias(fc.nat(length - 1)),
      fc.oneof(
        fc.uint8Array({ minLength: 1, maxLength: 2 }),
        fc.constantFrom([0], [1], [255], [57, 57, 57], [255, 255, 255, 127], [0, 0, 0, 0]),
      ),
    ),
    { minLength: 1, maxLength: 3 },
  );

/** A TypeError or RangeError is the program's fault, and its message means nothing to a user. */
function expectWords(error) {
  expect(error.name, error.stack ?? error).toBe('Error');
}

describe.each(Object.entries(FILES))('%s', (name, make) => {
  it('is read or refused, whichever bytes change', async () => {
    const [at, original] = [scratch(), await make()];
    const before = process.resourceUsage().maxRSS;
    await fc.assert(
      fc.property(edits(original.length), async (changes) => {
        const bytes = Buffer.from(original);
        for (const [position, run] of changes) Buffer.from(run).copy(bytes, position);
        writeFileSync(at(name), bytes);
        const found = await load(at(name)).catch(expectWords);
        if (!found) return;
        expect(found.samples.length % countOf(found.shape)).toBe(0);
        await convertFile(at(name), at('out', name.replace(/dcm|npz/, 'nii'))).catch(expectWords);
      }),
      { numRuns: RUNS },
    );
    expect((process.resourceUsage().maxRSS - before) / 1024).toBeLessThan(300);
  });

  it('is refused or still whole, wherever it is cut short', async () => {
    const [path, original] = [scratch()(name), await make()];
    writeFileSync(path, original);
    const { samples } = await load(path);
    for (
      let length = original.length - 1;
      length >= 0;
      length -= Math.ceil(original.length / RUNS)
    ) {
      writeFileSync(path, original.subarray(0, length));
      const found = await load(path).catch(expectWords);
      // Nothing in a text file says where it should end.
      if (found && !name.endsWith('csv')) expect(found.samples).toEqual(samples);
    }
  });
});
