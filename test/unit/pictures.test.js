import { crc32 } from 'node:zlib';
import { readFileSync, writeFileSync } from 'node:fs';
import * as fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { planConversion } from '../../core/batch/conversion';
import { formatOfName } from '../../core/formats';
import { holdsLocation } from '../../core/formats/picture/exif';
import { infoOf, load, save, scratch } from '../support/files';
import { maxAbs } from '../support/measures';
import { seeded } from '../support/random';

const picture = (height, width, channels, dtype) =>
  infoOf('YXC', [height, width, channels], dtype, { alpha: channels % 2 === 0 });
const blank = (width, height) =>
  sharp({ create: { width, height, channels: 3, background: '#789' } });

describe('pictures', () => {
  it('keep every bit through PNG and WebP', () => {
    const at = scratch();
    const kinds = [1, 2, 3, 4].flatMap((channels) => [
      ['a.png', 'uint8', channels],
      ['a.png', 'uint16', channels],
    ]);
    const side = fc.integer({ min: 1, max: 9 });
    return fc.assert(
      fc.property(
        fc.constantFrom(...kinds, ['a.webp', 'uint8', 3], ['a.webp', 'uint8', 4]),
        side,
        side,
        async ([name, dtype, channels], height, width) => {
          const uniform = seeded(width);
          const samples = (dtype === 'uint8' ? Uint8Array : Uint16Array).from(
            { length: height * width * channels },
            () => (uniform() < 0.2 ? 0 : 65536 * uniform()),
          );
          await save(at(name), picture(height, width, channels, dtype), samples);
          expect(await load(at(name))).toMatchObject({ dtype, samples });
        },
      ),
    );
  });

  it('keep a ramp of every 16-bit value, in one channel', async () => {
    const [path, ramp] = [scratch()('a.png'), Uint16Array.from({ length: 65536 }, (_, i) => i)];
    await save(path, infoOf('YX', [256, 256], 'uint16'), ramp);
    expect(await load(path)).toMatchObject({ axes: 'YX', dtype: 'uint16', samples: ramp });
  });

  it.each([1, 2, 3, 4])(
    'keep their colours in JPEG from %i channels, whatever the alpha',
    async (channels) => {
      const path = scratch()('a.jpg');
      const pixel = [[90], [90, 0], [200, 90, 30], [200, 90, 30, 0]][channels - 1];
      await save(
        path,
        picture(8, 8, channels, 'uint8'),
        Uint8Array.from({ length: 64 * channels }, (_, i) => pixel[i % channels]),
      );
      const { samples } = await load(path);
      expect(samples).toHaveLength(channels > 2 ? 192 : 64);
      expect(maxAbs(samples.subarray(0, channels > 2 ? 3 : 1), pixel)).toBeLessThanOrEqual(1);
    },
  );

  it.each(['b.jpg', 'b.png', 'b.webp'])(
    'stay the same way up, with their profile, EXIF and XMP, in %s',
    async (name) => {
      const at = scratch();
      const xmp =
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><a tiff:Orientation="6" title="Café"/></x:xmpmeta>';
      const exif = {
        IFD0: { Artist: 'Someone' },
        IFD3: { GPSLatitudeRef: 'N', GPSLatitude: '51/1 30/1 0/1' },
      };
      await blank(3, 2)
        .withMetadata({ orientation: 6 })
        .withExifMerge(exif)
        .withIccProfile('p3')
        .withXmp(xmp)
        .toFile(at('a.jpg'));
      const { samples, ...info } = await load(at('a.jpg'));
      await save(at(name), info, samples);

      const [original, written] = [
        await sharp(at('a.jpg')).metadata(),
        await sharp(at(name)).metadata(),
      ];
      expect(original.orientation).toBe(6);
      expect(written).toMatchObject({ width: 2, height: 3, orientation: 1, icc: original.icc });
      expect(written.exif.includes('Someone')).toBe(true);
      expect(written.xmp.toString()).toContain('tiff:Orientation="1" title="Café"');
      expect(holdsLocation((await load(at(name))).metadata)).toBe(true);

      await save(
        at(name),
        planConversion(info, formatOfName(name), { stripMetadata: true }).info,
        samples,
      );
      expect((await load(at(name))).metadata).toMatchObject({
        icc: original.icc,
        exif: undefined,
        xmp: undefined,
      });
    },
  );

  it('are read by their content, whatever their name', async () => {
    const path = scratch({ 'a.jpg': await blank(4, 2).png().toBuffer() })('a.jpg');
    expect((await load(path)).shape).toEqual([2, 4, 3]);
  });

  it.each(['png', 'jpeg', 'webp'])('are refused if a %s is cut short', async (format) => {
    const uniform = seeded(1);
    const noise = Uint8Array.from({ length: 64 * 64 * 3 }, () => 256 * uniform());
    const bytes = await sharp(noise, { raw: { width: 64, height: 64, channels: 3 } })
      .toFormat(format)
      .toBuffer();
    await expect(load(scratch({ a: bytes.subarray(0, bytes.length * 0.7) })('a'))).rejects.toThrow(
      'damaged or truncated',
    );
  });

  it('are refused at once if the header claims a terabyte', async () => {
    const path = scratch()('a.png');
    await blank(2, 2).toFile(path);
    const bytes = readFileSync(path);
    for (const at of [16, 20]) bytes.writeUInt32BE(600_000, at);
    bytes.writeUInt32BE(crc32(bytes.subarray(12, 29)), 29);
    writeFileSync(path, bytes);
    await expect(load(path)).rejects.toThrow('limit');
  });
});

describe('an export', () => {
  function plan(info, name, options = {}) {
    const conversion = planConversion(info, formatOfName(name), options);
    return { ...conversion, ...formatOfName(name).writer.fit(conversion.info) };
  }

  it.each([
    ['16-bit to JPEG', picture(4, 4, 3, 'uint16'), 'a.jpg', '--window'],
    ['floats to PNG', infoOf('YX', [4, 4], 'float32'), 'a.png', '--window'],
    ['a stack to PNG', infoOf('ZYX', [3, 4, 4], 'uint8'), 'a.png', '--split'],
    ['colour to text', picture(4, 4, 3, 'uint8'), 'a.csv', '--format npy'],
    ['complex to text', infoOf('YX', [4, 4], 'complex64'), 'a.csv', 'phase'],
  ])('of %s is refused with the way out', (_, info, name, wayOut) =>
    expect(() => plan(info, name)).toThrow(wayOut),
  );

  it('says when alpha is dropped', () =>
    expect(plan(picture(4, 4, 4, 'uint8'), 'a.jpg').notes.join()).toContain('alpha is dropped'));

  it('keeps the colours beside alpha in int64', () => {
    const { apply } = plan(picture(1, 1, 2, 'uint8'), 'a.npy', { dtype: 'int64' });
    expect(apply(Uint8Array.of(10, 0)).samples).toEqual(BigInt64Array.of(10n, 0n));
  });

  it('keeps the share of an alpha that a step has widened to floats', () => {
    const [info, options] = [picture(1, 1, 2, 'float32'), { window: [-1, 1], dtype: 'uint8' }];
    const { apply } = planConversion(info, formatOfName('a.png'), options, 'uint8');
    expect(apply(Float32Array.of(1, 128)).samples).toEqual(Uint8Array.of(255, 128));
  });

  it("maps a window onto the type's range, and keeps alpha as a share", () => {
    const { apply } = plan(picture(1, 3, 2, 'uint16'), 'a.png', {
      window: [100, 200],
      dtype: 'uint8',
    });
    expect(apply(Uint16Array.of(100, 65535, 120, 0, 300, 257))).toEqual({
      samples: Uint8Array.of(0, 255, 51, 0, 255, 1),
      clamped: 1,
    });
  });
});
