import { readFileSync } from 'node:fs';
import loadCharLs from '@cornerstonejs/codec-charls/wasmjs';
import loadOpenJpeg from '@cornerstonejs/codec-openjpeg/wasmjs';
import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { planOutputs } from '../../core/batch/outputs';
import { scan } from '../../core/batch/scan';
import { asTwelveBits, dicomFile, losslessJpeg, rle } from '../support/dicom-files';
import { convertFile, load, scratch } from '../support/files';
import { maxAbs } from '../support/measures';

const read = (bytes) => load(scratch({ IM1: bytes })('IM1'));
const [rows, columns] = [40, 48];
const framesOf = (count) =>
  Array.from({ length: count }, (_, frame) =>
    Uint16Array.from({ length: rows * columns }, (_, i) => (i + frame) ** 3),
  );

async function encodeWith(loadModule, name, values) {
  const encoder = new (await loadModule({ print() {} }))[name]();
  const frame = {
    width: columns,
    height: rows,
    bitsPerSample: 16,
    componentCount: 1,
    isSigned: false,
  };
  encoder.getDecodedBuffer(frame).set(new Uint8Array(values.buffer));
  encoder.encode();
  return Buffer.from(encoder.getEncodedBuffer());
}

const ENCODERS = {
  rle,
  lossless: (values) => losslessJpeg(values, rows, columns),
  jpegLs: (values) => encodeWith(loadCharLs, 'JpegLSEncoder', values),
  jpeg2000: (values) => encodeWith(loadOpenJpeg, 'J2KEncoder', values),
};

/** A coronal slice, whose normal points to the back. */
const slice = (depth, value, more) =>
  dicomFile({
    ...{ series: '1.2', uid: `1.2.${value}`, number: value, spacing: [0.5, 0.25] },
    ...{
      position: [10, depth, 30],
      orientation: [1, 0, 0, 0, 0, -1],
      pixels: new Uint16Array(6).fill(value),
      ...more,
    },
  });
const firsts = ({ samples }) => [...samples].filter((_, i) => i % 6 === 0);

describe('a DICOM file', () => {
  const frames = framesOf(2);
  const all = Uint16Array.from(frames.flatMap((frame) => [...frame]));
  const wanted = { axes: 'ZYX', shape: [2, rows, columns], samples: all };

  it.each(['implicit', 'explicit', 'bigEndian', 'deflated'])(
    'is read in the %s syntax',
    async (syntax) =>
      expect(
        await read(dicomFile({ rows, columns, frames: 2, pixels: all }, syntax)),
      ).toMatchObject(wanted),
  );

  it.each(Object.keys(ENCODERS))(
    'is read with %s compression, in any fragments',
    async (syntax) => {
      const streams = await Promise.all(frames.map(ENCODERS[syntax]));
      const fragments = streams.flatMap((bytes) =>
        syntax === 'rle' ? bytes : [bytes.subarray(0, 100), bytes.subarray(100)],
      );
      const values = {
        rows,
        columns,
        frames: 2,
        offsetTable: new BigUint64Array(2),
        pixels: { fragments },
      };
      expect(await read(dicomFile(values, syntax))).toMatchObject(wanted);
    },
  );

  it.each(Object.keys(ENCODERS))('is refused if its %s data is cut short', async (syntax) => {
    const stream = await ENCODERS[syntax](frames[0]);
    const fragments = [stream.subarray(0, stream.length >> 1)];
    await expect(read(dicomFile({ rows, columns, pixels: { fragments } }, syntax))).rejects.toThrow(
      'truncated',
    );
  });

  it("undoes a lossless JPEG's point transform", async () => {
    const fragments = [losslessJpeg(frames[0], rows, columns, 3)];
    expect(
      (await read(dicomFile({ rows, columns, pixels: { fragments } }, 'lossless'))).samples,
    ).toEqual(frames[0].map((value) => value & ~7));
  });

  it('has lossy JPEG of 8 and 12 bits decoded as libjpeg does', async () => {
    const grey = Buffer.from(Array.from(frames[0], (value) => 64 + (value >> 9)));
    const jpeg = await sharp(grey, { raw: { width: columns, height: rows, channels: 1 } })
      .toColourspace('b-w')
      .jpeg()
      .toBuffer();
    const levels = await sharp(jpeg).toColourspace('b-w').raw().toBuffer();
    const eight = await read(
      dicomFile({ rows, columns, allocated: 8, pixels: { fragments: [jpeg] } }, 'baseline'),
    );
    const twelve = await read(
      dicomFile(
        { rows, columns, stored: 12, pixels: { fragments: [asTwelveBits(jpeg)] } },
        'extended',
      ),
    );
    expect(maxAbs(eight.samples, levels)).toBe(0);
    expect(
      maxAbs(
        twelve.samples.map((value) => value - 1920),
        levels,
      ),
    ).toBeLessThanOrEqual(1);
  });

  it('has the bits above its values ignored, their sign extended, and its rescale applied', async () => {
    const pixels = Uint16Array.of(0x0fff, 0xf001, 0x0800, 0x07ff, 0, 2);
    expect(
      await read(dicomFile({ stored: 12, signed: 1, slope: 0.5, intercept: -10, pixels })),
    ).toMatchObject({
      samples: Float32Array.of(-10.5, -9.5, -1034, 1013.5, -10, -9),
    });
  });

  it('has planar luminance and chroma turned into RGB', async () => {
    const colour = {
      rows: 1,
      columns: 2,
      samples: 3,
      allocated: 8,
      photometric: 'YBR_FULL',
      planar: 1,
    };
    expect(
      await read(dicomFile({ ...colour, pixels: Uint8Array.of(76, 50, 85, 128, 255, 128) })),
    ).toMatchObject({
      rgb: true,
      samples: Uint8Array.of(254, 0, 0, 50, 50, 50),
    });
  });

  it('is read wherever in a sequence its first piece ends', async () => {
    const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
    const item = hex('feff00e0 ffffffff feff0de0 00000000');
    const sequence = Buffer.concat([
      hex('2900 1010 5351 0000 ffffffff'),
      ...Array(1100).fill(item),
      hex('feffdde0 00000000'),
    ]);
    for (let shift = 0; shift < 16; shift += 2) {
      const file = dicomFile({ patient: 'x'.repeat(shift), pixels: new Uint16Array(6).fill(7) });
      const found = await read(
        Buffer.concat([file.subarray(0, -24), sequence, file.subarray(-24)]),
      );
      expect(firsts(found)).toEqual([7]);
    }
  });

  it('that is a film has a T axis', async () =>
    expect(
      await read(dicomFile({ frames: 2, frameTime: 40, pixels: new Uint16Array(12) })),
    ).toMatchObject({
      axes: 'TYX',
      metadata: { spacing: { T: 40 }, timeUnit: 'ms' },
    }));

  it('has each frame placed and rescaled by its own groups', async () => {
    const perFrame = [4, 0, 2].map((z) => ({
      planePosition: [{ position: [0, 0, z] }],
      transformation: [{ slope: z + 1 }],
    }));
    const file = dicomFile({
      frames: 3,
      perFrame,
      orientation: [1, 0, 0, 0, 1, 0],
      spacing: [1, 1],
      pixels: new Uint16Array(18).fill(1),
    });
    const found = await read(file);
    expect([firsts(found), found.metadata.spacing.Z]).toEqual([[1, 3, 5], 2]);
  });

  it('does not pass on who the patient is, in any format or in a sidecar', async () => {
    const at = scratch({ 'a.dcm': slice(0, 1), 'a.json': 'Doe' });
    for (const name of ['a.nii', 'a.tif', 'a.ome.tif', 'a.mat', 'a.png', 'a.csv']) {
      await convertFile(at('a.dcm'), at('out', name));
      expect(readFileSync(at('out', name), 'latin1').replaceAll('\0', '')).not.toMatch(
        /Doe|Jane|1\.2\.1/,
      );
    }
    expect(() => readFileSync(at('out/a.json'))).toThrow('ENOENT');
  });
});

describe('a folder of DICOM files', () => {
  it('is one series, sorted by position, with an affine and a rescale for each slice', async () => {
    const found = await load(
      scratch({ a: slice(24, 1), b: slice(20, 2, { slope: 10 }), c: slice(22, 3) })(),
    );
    expect(firsts(found)).toEqual([20, 3, 1]);
    expect(found.metadata).toMatchObject({
      spacing: { X: 0.25, Y: 0.5, Z: 2 },
      affine: [
        [-0.25, 0, 0, -10],
        [0, 0, -2, -20],
        [0, -0.5, 0, 30],
        [0, 0, 0, 1],
      ],
    });
  });

  it('has a T axis where positions repeat', async () => {
    const found = await load(
      scratch({ a: slice(1, 4), b: slice(0, 3), c: slice(1, 2), d: slice(0, 1) })(),
    );
    expect([found.axes, firsts(found)]).toEqual(['TZYX', [1, 2, 3, 4]]);
  });

  it('knows a diffusion series by its image type', async () => {
    const typed = (imageType) =>
      scratch({ a: slice(0, 1, { imageType }), b: slice(0, 2, { imageType }) })();
    expect((await load(typed('ORIGINAL\\PRIMARY\\DIFFUSION\\NONE'))).diffusion).toBe(true);
    expect((await load(typed('ORIGINAL\\PRIMARY\\M'))).diffusion).toBe(false);
  });

  it('gives a NIfTI for each series, sets a scout view apart, and passes over a report', async () => {
    const at = scratch({
      ...{ 'ct/1': slice(0, 1), 'ct/2': slice(1, 2) },
      ...{ 'mr/1': slice(0, 1, { seriesNumber: 7 }), 'mr/2': slice(1, 2, { seriesNumber: 7 }) },
      'mr/scout.dcm': slice(0, 3, { orientation: [1, 0, 0, 0, 1, 0] }),
      'mr/report': dicomFile({ rows: undefined, columns: undefined }),
    });
    const { inputs, passedOver } = await scan([at()]);
    const outputs = planOutputs(inputs, { path: 'out' }).map(({ output }) => output);
    expect([outputs, passedOver]).toEqual([
      ['out/ct.nii', 'out/mr/series-7.nii', 'out/mr/scout.nii'],
      1,
    ]);
  });

  it('is refused if a slice is missing, unless it is opened as a plain stack', async () => {
    const folder = scratch({ a: slice(0, 1), b: slice(2, 2), d: slice(6, 4) })();
    await expect(load(folder)).rejects.toThrow(/unevenly spaced, from 2 to 4 mm.*--stack/);
    const found = await load(folder, { stack: true });
    expect([firsts(found), found.metadata.spacing.Z, found.metadata.affine]).toEqual([
      [1, 2, 4],
      undefined,
      undefined,
    ]);
  });

  it('names a slice that is truncated, or is there twice', async () => {
    await expect(
      load(scratch({ a: slice(0, 1), b: slice(2, 2).subarray(0, -2) })()),
    ).rejects.toThrow('b: it is truncated');
    await expect(
      load(scratch({ a: slice(0, 1), b: slice(2, 2), c: slice(2, 2) })()),
    ).rejects.toThrow('b and c are the same slice');
  });
});
