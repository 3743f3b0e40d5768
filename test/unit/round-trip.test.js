import { readFileSync, writeFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { convert } from '../../core/array/convert';
import { countOf, longAxes } from '../../core/array/info';
import { balancedTile, permute } from '../../core/array/rearrange';
import { cut, tilesOf, wholeOf } from '../../core/array/region';
import { allocate, bytesOf, DTYPES } from '../../core/array/samples';
import { writeAtomically } from '../../core/batch/atomic';
import { extensionOf, formatOfName } from '../../core/formats';
import { withFile } from '../../core/formats/open';
import { convertFile, infoOf, listed, load, save, scratch } from '../support/files';

/** Any bits at all, NaN payloads among them, where the type holds them. */
function samplesFrom(dtype, count, seed) {
  const samples = allocate(dtype, count);
  const bytes = bytesOf(samples);
  for (let i = 0; i < bytes.length; i++)
    bytes[i] = Math.imul(seed + i, 0x9e3779b1) >>> (dtype === 'bool' ? 31 : 24);
  return dtype === 'float16'
    ? convert(
        Float32Array.from(bytes.subarray(0, count), (byte) => byte / 7 - 9),
        dtype,
      ).samples
    : samples;
}

const arrays = (dtypes) =>
  fc
    .tuple(
      fc.constantFrom(...dtypes),
      fc.shuffledSubarray([...'TZYXC'], { minLength: 1 }),
      fc.array(fc.integer({ min: 1, max: 7 }), { minLength: 5, maxLength: 5 }),
      fc.nat(),
    )
    .map(([dtype, axes, lengths, seed]) => {
      const info = infoOf(axes.join(''), lengths.slice(0, axes.length), dtype);
      return { info, samples: samplesFrom(dtype, countOf(info.shape), seed) };
    });

const hex = (samples) => Buffer.from(bytesOf(samples)).toString('hex');

const CALIBRATION = {
  spacing: { X: 0.1, Y: 0.325, Z: 0.5, T: 2.5 },
  spacingUnit: 'um',
  timeUnit: 'ms',
  affine: [
    [0, -0.325, 0, 7],
    [0.1, 0, 0, -8.5],
    [0, 0, -0.5, 9],
    [0, 0, 0, 1],
  ],
};
const NAMES = ['a.tif', 'a.ome.tif', 'a.nii', 'a.nii.gz', 'a.mat'];

describe('any array', () => {
  it.each([
    ...NAMES.map((name) => [name, false]),
    ['a.tif', true],
    ['a.ome.tif', true],
    ['a.npy', false],
  ])(
    'comes back from %s (compressed: %s) bit for bit, written and read in any regions',
    (name, compressed) => {
      const [path, { writer }] = [scratch()(name), formatOfName(name)];
      const sizes = fc.array(fc.integer({ min: 2, max: 7 }), { minLength: 6, maxLength: 6 });
      return fc.assert(
        fc.property(arrays(writer.dtypes), sizes, async ({ info, samples }, tile) => {
          const stored = writer.fit({ ...info, metadata: { compressed } }).info;
          const block = { ...stored, samples: permute(samples, info.dtype, info, stored.axes) };
          await writeAtomically(path, async (fd) => {
            const sink = await writer.create(fd, stored, extensionOf(name));
            for (const region of [...tilesOf(wholeOf(stored.shape), tile)].reverse())
              await sink.write(region, cut(block, region));
            sink.finish?.();
          });

          const axes = name === 'a.npy' ? info.axes : undefined;
          const again = await load(path, { axes, order: info.axes });
          expect([again.shape, again.dtype, hex(again.samples)]).toEqual([
            info.shape,
            info.dtype,
            hex(samples),
          ]);
          await withFile({ path, axes }, async (file) => {
            expect([...longAxes(file.info)].sort()).toEqual([...longAxes(info)].sort());
            const whole = { ...file.info, samples: await file.read(wholeOf(file.info.shape)) };
            const region = [...tilesOf(wholeOf(file.info.shape), tile)].at(-1);
            expect(hex(await file.read(region))).toBe(hex(cut(whole, region)));
          });
        }),
      );
    },
  );

  it('is turned into another order of axes as indexing says', () =>
    fc.assert(
      fc.property(
        arrays(['uint8', 'int16', 'float32', 'int64', 'complex128']),
        fc.nat(4),
        ({ info, samples }, turn) => {
          const axes = (info.axes + info.axes).substr(turn % info.axes.length, info.axes.length);
          const order = [...axes].map((axis) => info.axes.indexOf(axis));
          const wanted = Array.from(
            tilesOf(wholeOf(order.map((i) => info.shape[i])), [1, 1, 1, 1, 1]),
            ({ start, shape }) =>
              hex(
                cut(
                  { ...info, samples },
                  { shape, start: [...info.axes].map((axis) => start[axes.indexOf(axis)]) },
                ),
              ),
          );
          expect(hex(permute(samples, info.dtype, info, axes))).toBe(wanted.join(''));
        },
      ),
    ));

  it('is turned in tiles that have long runs in both orders', () => {
    const layout = { axes: 'XYZT', shape: [512, 512, 64, 64] };
    expect(balancedTile(layout, 'XYZT', 1 << 20)).toEqual([1, 256, 64, 64]);
    expect(balancedTile(layout, 'TZYX', 1 << 20)).toEqual([512, 2, 16, 64]);
  });

  it('keeps its values where the format lacks its type, and is told so', async () => {
    const at = scratch();
    for (const dtype of DTYPES.filter((each) => /bool|float16/.test(each))) {
      const samples = samplesFrom(dtype, 6, 1);
      await save(at('a.npy'), infoOf('YX', [2, 3], dtype), samples);
      expect((await convertFile(at('a.npy'), at('a.nii'))).notes.join()).toContain(
        `has no ${dtype}`,
      );
      expect((await load(at('a.nii'), { order: 'YX' })).samples).toEqual(samples);
    }
  });
});

describe('calibration', () => {
  const info = infoOf('TZCYX', [2, 3, 2, 5, 6], 'uint16', { metadata: CALIBRATION });
  const samples = samplesFrom('uint16', 360, 1);

  it.each(NAMES.flatMap((from) => NAMES.map((to) => [from, to])))(
    'crosses from %s to %s',
    async (from, to) => {
      const at = scratch();
      await save(at(from), info, samples);
      await convertFile(at(from), at('out', to));
      expect(await load(at('out', to), { order: info.axes })).toMatchObject({
        samples,
        metadata: CALIBRATION,
      });
    },
  );

  it('stays when the rest of the metadata is removed', async () => {
    const at = scratch();
    for (const name of NAMES) {
      await save(at(name), info, samples);
      await convertFile(at(name), at('out', name), { stripMetadata: true });
      expect((await load(at('out', name))).metadata).toMatchObject(CALIBRATION);
    }
  });

  it('is converted to a unit that NIfTI has', async () => {
    const path = scratch()('a.nii');
    await save(
      path,
      {
        ...info,
        metadata: { spacing: { X: 65, Y: 65, Z: 200, T: 2 }, spacingUnit: 'nm', timeUnit: 'min' },
      },
      samples,
    );
    expect((await load(path)).metadata).toMatchObject({
      spacing: { X: 0.065, Y: 0.065, Z: 0.2, T: 120 },
      spacingUnit: 'um',
      timeUnit: 's',
    });
  });

  it('does not turn from a length into a time when the axes are renamed', async () => {
    const path = scratch()('a.tif');
    await save(path, infoOf('ZYX', [12, 5, 6], 'uint16', { metadata: CALIBRATION }), samples);
    expect((await load(path, { axes: 'TYX' })).metadata.spacing).toEqual({ X: 0.1, Y: 0.325 });
  });

  it('gives PNG its pixel size, and is reported where it cannot go', async () => {
    const at = scratch();
    await save(at('a.tif'), infoOf('YX', [60, 6], 'uint16', { metadata: CALIBRATION }), samples);
    expect((await convertFile(at('a.tif'), at('a.png'))).notes.join()).toContain(
      'only the pixel size',
    );
    expect((await load(at('a.png'))).metadata).toMatchObject({
      spacing: { X: 0.1, Y: 0.325 },
      spacingUnit: 'um',
    });
    expect((await convertFile(at('a.tif'), at('a.npy'))).notes.join()).toContain('no calibration');
  });
});

describe('a stack', () => {
  it.each([3, 4])('of %i grey slices does not become colour', async (slices) => {
    const at = scratch();
    for (const name of NAMES) {
      await save(at(name), infoOf('ZYX', [slices, 5, 6], 'uint8'), new Uint8Array(30 * slices));
      expect(await load(at(name), { order: 'ZYX' })).toMatchObject({
        shape: [slices, 5, 6],
        rgb: false,
        ambiguous: false,
      });
    }
  });

  it('of four 16-bit channels does not have the last taken for alpha', () =>
    expect(infoOf('ZYXC', [2, 5, 6, 4], 'uint16')).toMatchObject({ rgb: false, alpha: false }));

  it('is split into a folder of pictures, and joined again in natural order', async () => {
    const [at, samples] = [scratch(), samplesFrom('uint16', 360, 1)];
    await save(at('cells.nii'), infoOf('ZYX', [12, 5, 6], 'uint16'), samples);
    await convertFile(at('cells.nii'), at('out'), { split: true, extension: '.png' });
    expect(listed(at('out'))).toEqual(
      Array.from({ length: 12 }, (_, i) => `cells/cells_z${String(i + 1).padStart(2, '0')}.png`),
    );
    expect(await load(at('out/cells'), { stack: true })).toMatchObject({ axes: 'ZYX', samples });

    for (const z of [10, 9, 1])
      await save(at(`loose/p${z}.png`), infoOf('YX', [1, 1], 'uint8'), Uint8Array.of(z));
    expect([...(await load(at('loose'), { stack: true })).samples]).toEqual([1, 9, 10]);
    await save(at('loose/p11.png'), infoOf('YX', [1, 2], 'uint8'), Uint8Array.of(1, 2));
    await expect(load(at('loose'), { stack: true })).rejects.toThrow(
      /p11\.png: it is 1×2.*p1\.png is 1×1/,
    );
  });

  it.each([
    ['npy', 'ZYX'],
    ['mat', 'YXZ'],
  ])('of column-major %s files is listed as %s', async (extension, axes) => {
    const at = scratch();
    for (const z of [1, 2]) {
      const path = at(`in/p${z}.${extension}`);
      await save(path, infoOf('YX', [5, 6], 'uint8'), new Uint8Array(30));
      writeFileSync(path, readFileSync(path, 'latin1').replace('False', 'True '), 'latin1');
    }
    expect((await load(at('in'), { stack: true })).axes).toBe(axes);
  });

  it.each([
    [['z0.5', 'z0.25'], 1],
    [['z_-1', 'z_-2'], 1],
    [['z-1', 'z-2', 'z-10'], 0],
    [['t1_z9', 't2_z1'], 0],
  ])('of %j has %i notes that its order may be wrong', async (names, count) => {
    const at = scratch(Object.fromEntries(names.map((name) => [`in/${name}.csv`, '1,2\n3,4\n'])));
    const { notes } = await load(at('in'), { stack: true });
    expect(notes.filter((note) => note.includes('is stacked before'))).toHaveLength(count);
  });

  it('is refused if its pictures have different pixel sizes', async () => {
    const at = scratch();
    for (const X of [1, 2]) {
      const metadata = { spacing: { X, Y: X }, spacingUnit: 'um' };
      await save(at(`in/${X}.tif`), infoOf('YX', [2, 2], 'uint8', { metadata }), new Uint8Array(4));
    }
    await expect(load(at('in'), { stack: true })).rejects.toThrow('2.tif: its spacing is 2 × 2 µm');
  });

  it('says that splitting it drops the spacing between its planes', async () => {
    const at = scratch();
    const metadata = { spacing: { X: 1, Y: 1, Z: 3 }, spacingUnit: 'mm' };
    await save(at('a.nii'), infoOf('ZYX', [2, 1, 1], 'uint8', { metadata }), Uint8Array.of(1, 2));
    const { notes } = await convertFile(at('a.nii'), at('out'), { split: true });
    expect(notes.join()).toContain('nor the spacing between them');
  });

  it('replaces only its own earlier planes, and never its inputs', async () => {
    const at = scratch({ 'out/a/notes.txt': 'mine', 'out/a/a_z9.png': 'stale' });
    await save(at('a.tif'), infoOf('ZYX', [2, 1, 1], 'uint8'), Uint8Array.of(1, 2));
    await convertFile(at('a.tif'), at('out'), { split: true, extension: '.png' });
    expect(listed(at('out/a'))).toEqual(['a_z1.png', 'a_z2.png', 'notes.txt']);
    await save(at('out/a/a.png'), infoOf('YX', [1, 1], 'uint8'), Uint8Array.of(1));
    await expect(convertFile(at('out/a/a.png'), at('out'), { split: true })).rejects.toThrow(
      'is an input',
    );
  });
});
