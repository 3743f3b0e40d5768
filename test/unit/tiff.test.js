import { readFileSync } from 'node:fs';
import { deflateSync, zstdCompressSync } from 'node:zlib';
import * as fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { regionOf } from '../../core/array/region';
import { bytesOf, dtypeOf, samplesOf } from '../../core/array/samples';
import { writeAtomically } from '../../core/batch/atomic';
import { withFile } from '../../core/formats/open';
import { holdsLocation } from '../../core/formats/picture/exif';
import { tiff } from '../../core/formats/tiff';
import { hasLocation } from '../../core/preview/details';
import { convertFile, infoOf, load, scratch } from '../support/files';
import { maxAbs } from '../support/measures';
import { smallPage, tiffFile, tiffPage } from '../support/tiff-files';

const read = (bytes, reading) => load(scratch({ 'a.TIF': bytes })('a.TIF'), reading);
const counting = (length) => Uint8Array.from({ length }, (_, i) => i);
const pages = (count, tags) =>
  Array.from({ length: count }, (_, i) => smallPage(6 * i, i ? {} : tags));
const ome = (pixels, inside = '<TiffData/>', after = '') =>
  `<?xml version="1.0"?><OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06" UUID="here"><Image ID="Image:0"><Pixels SizeX="3" SizeY="2" Type="uint8" ${pixels}>${inside}</Pixels></Image>${after}</OME>`;

describe('a TIFF', () => {
  it('gives its samples in every layout, depth, compression and byte order', () => {
    const layouts = fc.record({
      ...{ height: fc.integer({ min: 1, max: 20 }), width: fc.integer({ min: 1, max: 40 }) },
      ...{ samples: fc.constantFrom(1, 3, 5), format: fc.constantFrom(1, 2, 3) },
      bits: fc.oneof(fc.constantFrom(8, 16, 32, 64), fc.integer({ min: 1, max: 64 })),
      ...{ compression: fc.constantFrom(1, 5, 8, 32773), predicted: fc.boolean() },
      ...{ bigEndian: fc.boolean(), big: fc.boolean(), planar: fc.boolean() },
      ...{ tile: fc.constantFrom(undefined, 16), rows: fc.constantFrom(1, 7, 99) },
    });
    return fc.assert(
      fc.property(layouts, async (layout) => {
        const { height, width, samples, format, compression, predicted } = layout;
        const bits = format === 3 ? (layout.bits > 32 ? 64 : 32) : layout.bits;
        const size = 2 ** Math.ceil(Math.log2(Math.ceil(bits / 8)));
        const predictor =
          predicted && [5, 8].includes(compression) && bits === 8 * size ? Math.max(format, 2) : 1;
        const valueAt = (y, x, c) =>
          BigInt.asUintN(
            64,
            BigInt(1 + 999 * y + 7 * Math.min(x, 30) + c) ** 9n * 0x9e3779b97f4a7c15n,
          ) >> BigInt(64 - bits);
        const found = await read(
          tiffFile([tiffPage(valueAt, { ...layout, bits, predictor })], layout),
        );

        const wanted = Array.from({ length: height * width * samples }, (_, i) => {
          const value = valueAt(
            Math.floor(i / samples / width),
            Math.floor(i / samples) % width,
            i % samples,
          );
          if (format === 2) return BigInt.asUintN(8 * size, BigInt.asIntN(bits, value));
          return bits < 8 ? BigInt(Math.round((Number(value) * 255) / (2 ** bits - 1))) : value;
        });
        expect(found.dtype).toBe(dtypeOf(' uif'[format], size));
        expect(Array.from(samplesOf(dtypeOf('u', size), bytesOf(found.samples)), BigInt)).toEqual(
          wanted,
        );
      }),
      { numRuns: 200 },
    );
  });

  it.each([1, 2])('is read from Zstandard, with predictor %i', async (predictor) => {
    const layout = { height: 5, width: 7, rows: 2, bits: 16, predictor };
    const plain = tiffPage((y, x) => BigInt(1000 * (7 * y + x)), layout);
    const chunks = plain.chunks.map((chunk) => zstdCompressSync(chunk));
    const file = (chunks) => tiffFile([{ ...plain, chunks, 259: 50000 }]);
    const { samples } = await read(file(chunks));
    expect([...samples]).toEqual(Array.from({ length: 35 }, (_, i) => 1000 * i));
    await expect(read(file(chunks.with(1, chunks[1].subarray(0, -4))))).rejects.toThrow(
      'truncated or damaged',
    );
  });

  it('becomes BigTIFF from 4 GB, and gives a plane without the rest', async () => {
    const [path, info] = [scratch()('a.tif'), infoOf('ZYX', [4100, 1024, 1024], 'uint8')];
    const [last, plane] = [regionOf(info, { Z: [4099, 1] }), counting(1 << 20)];
    // The planes that are not written take no room on the disk.
    await writeAtomically(path, async (fd) => {
      const sink = await tiff.writer.create(fd, info);
      await sink.write(last, plane);
      sink.finish();
    });
    expect(Buffer.compare(await withFile({ path }, (file) => file.read(last)), plane)).toBe(0);
    expect(
      Buffer.compare(
        await sharp(path, { page: 4099 }).toColourspace('b-w').raw().toBuffer(),
        plane,
      ),
    ).toBe(0);
  });

  it('has JPEG tiles decoded as libtiff does', async () => {
    const pixels = Buffer.from(counting(40 * 50 * 3).map((_, i) => (i % 150) + 40 * (i % 3)));
    const image = sharp(pixels, { raw: { width: 50, height: 40, channels: 3 } });
    for (const quality of [80, 95]) {
      const file = await image
        .tiff({ compression: 'jpeg', quality, tile: true, tileWidth: 32, tileHeight: 32 })
        .toBuffer();
      expect(
        maxAbs((await read(file)).samples, await sharp(file).raw().toBuffer()),
      ).toBeLessThanOrEqual(1);
    }
  });

  it.each([2, 3, 4, 5, 6, 7, 8])('with orientation %i is turned upright', async (orientation) => {
    const file = tiffFile([smallPage(0, { 274: orientation })]);
    const { data, info } = await sharp(file, { autoOrient: true })
      .toColourspace('b-w')
      .raw()
      .toUint8Array();
    expect(await read(file)).toMatchObject({
      axes: 'YX',
      shape: [info.height, info.width],
      samples: Uint8Array.from(data),
    });
  });

  it('passes over thumbnails, and lists pages of different sizes to choose from', async () => {
    const other = tiffPage(() => 9n, { height: 1, width: 2 });
    expect(await read(tiffFile([smallPage(0), { ...other, 254: 1 }, smallPage(6)]))).toMatchObject({
      axes: 'ZYX',
      samples: counting(12),
    });
    const mixed = tiffFile([smallPage(0), other]);
    await expect(read(mixed)).rejects.toThrow('1 [2×3 YX uint8], 2 [1×2 YX uint8]');
    expect([...(await read(mixed, { variable: '2' })).samples]).toEqual([9, 9]);
  });

  it('from tifffile has the axes that its description gives', async () => {
    const file = tiffFile(pages(6, { 270: '{"shape": [2, 3, 2, 3], "axes": "CTYX"}' }));
    expect(await read(file, { order: 'CTYX' })).toMatchObject({
      listed: 'TYXC',
      shape: [2, 3, 2, 3],
      samples: counting(36),
    });
  });

  it("keeps its author's description when it gains ImageJ's or OME's", async () => {
    const at = scratch({ 'a.tif': tiffFile(pages(2, { 270: 'exposure <20 ms' })) });
    for (const name of ['b.tif', 'b.ome.tif']) await convertFile(at('a.tif'), at(name));
    expect(readFileSync(at('b.tif')).includes('exposure <20 ms', 0, 'utf16le')).toBe(true);
    expect(readFileSync(at('b.ome.tif'), 'utf8')).toContain('<Description>exposure &lt;20 ms');
  });

  it('carries a colour profile, EXIF and its location to and from JPEG', async () => {
    const photo = await sharp({ create: { width: 8, height: 8, channels: 3, background: 'red' } })
      .withIccProfile('p3')
      .withExif({
        IFD0: { Make: 'Acme' },
        IFD2: { LensModel: 'Fifty' },
        IFD3: { GPSLatitude: '51/1 30/1 0/1' },
      })
      .jpeg()
      .toBuffer();
    const at = scratch({ 'a.jpg': photo });
    await convertFile(at('a.jpg'), at('b.tif'));
    await convertFile(at('b.tif'), at('c.jpg'));
    const { icc } = await sharp(photo).metadata();
    expect((await sharp(at('b.tif')).metadata()).icc).toEqual(icc);
    const { metadata } = await load(at('c.jpg'));
    expect([metadata.icc, holdsLocation(metadata)]).toEqual([icc, true]);
    expect(Buffer.from(metadata.exif).toString('latin1')).toMatch(/Acme[^]*Fifty/);

    await convertFile(at('b.tif'), at('d.tif'), { stripMetadata: true });
    expect(readFileSync(at('d.tif'), 'latin1')).not.toMatch(/Acme|Fifty/);
  });

  it('is known to hold a location before one of its arrays is chosen', async () => {
    const xmp = Buffer.from('<x exif:GPSLatitude="51,30N"/>');
    const wider = tiffPage(() => 0n, { height: 4, width: 5 });
    const at = scratch({
      'a.tif': tiffFile([smallPage(0, { 700: xmp }), wider]),
      'b.tif': tiffFile([smallPage(0), wider]),
    });
    await expect(load(at('a.tif'))).rejects.toThrow('it holds 2 arrays');
    expect([await hasLocation(at('a.tif')), await hasLocation(at('b.tif'))]).toEqual([true, false]);
  });

  it.each([
    ['directories in a loop', tiffFile(pages(3), { link: (first) => first }), 'form a loop'],
    ['a chain that runs off its end', tiffFile(pages(3), { link: () => 9999 }), 'truncated'],
    [
      'a terabyte of strips',
      tiffFile([smallPage(0, { 256: 1e6, 257: 1e6, 278: 1e6 })]),
      'truncated',
    ],
    [
      'a terabyte in one Deflate strip',
      tiffFile([smallPage(0, { 256: 1e6, 257: 1e6, 278: 1e6, 259: 8 })]),
      'cannot hold',
    ],
    [
      'a bomb',
      tiffFile([smallPage(0, { 259: 8, chunks: [deflateSync(Buffer.alloc(5e7))] })]),
      'more than its size',
    ],
    [
      'a strip that ends early',
      tiffFile([smallPage(0, { 259: 8, chunks: [deflateSync('abc')] })]),
      'ends too soon',
    ],
    [
      'fewer pages than ImageJ counts',
      tiffFile(pages(3, { 270: 'ImageJ=1\nimages=4\n' })),
      'should have 4 planes',
    ],
    [
      'fewer pages than OME counts',
      tiffFile(pages(3, { 270: ome('SizeZ="4" SizeC="1" SizeT="1" DimensionOrder="XYZCT"') })),
      'should have 4 planes',
    ],
    ['raw sensor data', tiffFile([smallPage(0, { 50706: 1 })]), 'camera raw'],
  ])('with %s is refused', (_, bytes, cause) => expect(read(bytes)).rejects.toThrow(cause));
});

describe('an ImageJ file', () => {
  it('has all the planes behind its one directory, or is refused as truncated', async () => {
    const head = (offset) =>
      tiffFile([smallPage(0, { 270: 'ImageJ=1.54\nimages=5\nslices=5\n', 273: offset })]);
    const file = Buffer.concat([head(head(1).length), counting(30)]);
    expect(await read(file)).toMatchObject({
      axes: 'ZYX',
      shape: [5, 2, 3],
      samples: counting(30),
    });
    await expect(read(file.subarray(0, -1))).rejects.toThrow('truncated');
  });

  it('keeps its axes, calibration, display range and labels, from either byte order', async () => {
    const label = Buffer.from('DAPI', 'utf16le');
    const tags = {
      270: 'ImageJ=1.54\nimages=12\nchannels=2\nslices=3\nframes=2\nmode=composite\nunit=\\u00B5m\nzunit=nm\nspacing=500\nfinterval=2\nmax=99.0\n',
      ...{ 282: { over: [10, 1] }, 283: { over: [5, 1] }, 50838: [12, 8] },
      50839: Buffer.concat([Buffer.from('IJIJlabl\0\0\0\x01'), Buffer.from(label).swap16()]),
    };
    const at = scratch({ 'a.tif': tiffFile(pages(12, tags), { bigEndian: true }) });
    await convertFile(at('a.tif'), at('b.tif'));
    for (const name of ['a.tif', 'b.tif']) {
      expect(await load(at(name), { order: 'TZCYX' })).toMatchObject({
        ...{ listed: 'TZYXC', shape: [2, 3, 2, 2, 3], samples: counting(72) },
        metadata: { spacing: { X: 0.1, Y: 0.2, Z: 0.5, T: 2 }, spacingUnit: 'um', timeUnit: 's' },
      });
    }
    const written = readFileSync(at('b.tif'), 'latin1');
    for (const part of ['mode=composite', 'max=99.0', `JIJIlbal\x01\0\0\0${label}`])
      expect(written).toContain(part);
  });

  it('has its signed values, and any straight-line calibration, applied once', async () => {
    const page = (line) => ({
      ...tiffPage(() => 32000n, { height: 1, width: 1, bits: 16 }),
      270: `ImageJ=1.54\ncf=0\n${line}\n`,
    });
    const at = scratch({ 'a.tif': tiffFile([page('c0=-32768.0\nc1=1.0')]) });
    await convertFile(at('a.tif'), at('b.tif'));
    expect((await load(at('b.tif'))).samples).toEqual(Int16Array.of(-768));
    expect((await read(tiffFile([page('c0=1\nc1=0.5')]))).samples).toEqual(Float32Array.of(16001));
  });

  it("has its values read through a colour table unchanged, where another file's become RGB", async () => {
    const palette = {
      262: 3,
      320: Array.from({ length: 768 }, (_, i) => (i >> 8 === 1 ? 257 * (i & 255) : 0)),
    };
    expect([...(await read(tiffFile([smallPage(7, palette)]))).samples.subarray(0, 3)]).toEqual([
      0, 7, 0,
    ]);
    const at = scratch({ 'a.tif': tiffFile([smallPage(0, { ...palette, 270: 'ImageJ=1.54\n' })]) });
    await convertFile(at('a.tif'), at('b.tif'));
    expect((await load(at('b.tif'))).samples).toEqual(counting(6));
    expect([...(await sharp(at('b.tif')).raw().toBuffer()).subarray(3, 6)]).toEqual([0, 1, 0]);
  });
});

describe('an OME-TIFF', () => {
  it.each(['ZCT', 'ZTC', 'CZT', 'CTZ', 'TZC', 'TCZ'])(
    'in the order XY%s has its planes in place',
    async (order) => {
      const file = tiffFile(
        pages(24, { 270: ome(`SizeZ="2" SizeC="3" SizeT="4" DimensionOrder="XY${order}"`) }),
      );
      expect(await read(file, { order: [...order].reverse().join('') + 'YX' })).toMatchObject({
        listed: 'TZYXC',
        samples: counting(144),
      });
    },
  );

  it('that is one of a set gives its own planes, and says so', async () => {
    const blocks = ['there', 'here'].map(
      (uuid, c) => `<TiffData FirstC="${c}" IFD="0" PlaneCount="2"><UUID>${uuid}</UUID></TiffData>`,
    );
    const file = tiffFile(
      pages(2, {
        270: ome('SizeZ="2" SizeC="2" SizeT="1" DimensionOrder="XYZCT"', blocks.join('')),
      }),
    );
    expect(await read(file)).toMatchObject({
      axes: 'ZYX',
      samples: counting(12),
      notes: [expect.stringContaining('OME set')],
    });
  });

  it('keeps its channel names and annotations', async () => {
    const inside =
      '<Channel ID="Channel:0:0" Name="GFP &amp; µ"/><Channel ID="Channel:0:1"/><TiffData/>';
    const xml = ome(
      'SizeZ="1" SizeC="2" SizeT="1" DimensionOrder="XYZCT" PhysicalSizeX="0.2"',
      inside,
      '<Rights>Ours</Rights>',
    );
    const at = scratch({ 'a.tif': tiffFile(pages(2, { 270: xml })) });
    await convertFile(at('a.tif'), at('b.ome.tif'), { dtype: 'float32' });
    expect(readFileSync(at('b.ome.tif'), 'utf8')).toMatch(
      /Type="float"[^]*Name="GFP &amp; µ"[^]*<Rights>Ours/,
    );
    expect((await load(at('b.ome.tif'))).metadata).toMatchObject({
      spacing: { X: 0.2 },
      spacingUnit: 'um',
    });
  });
});
