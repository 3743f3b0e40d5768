import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { isComplex, toFloat64 } from '../../core/array/samples';
import { partsFrom } from '../../core/array/parts';
import { extensionOf } from '../../core/formats';
import { CORPUS, hasCorpus, load, save, scratch } from '../support/files';
import { sameBits } from '../support/measures';

const entries = hasCorpus ? JSON.parse(readFileSync(join(CORPUS, 'expected.json'), 'utf8')) : [];

const STAND_INS = { jpeg: '.png', dicom: '.mat' };

const rounded = (value) => Number(value.toFixed(4)) + 0;
const calibrationOf = ({ spacing = {}, spacingUnit }) => ({
  spacing: Object.entries(spacing)
    .flatMap(([axis, step]) => (step ? `${axis} ${rounded(step)}` : []))
    .sort(),
  spacingUnit,
});

describe.skipIf(!hasCorpus)('files that other programs wrote', () => {
  it('are listed', () => expect(entries.length).toBeGreaterThan(50));

  it("lose a camera's thumbnail, which would show the picture unfiltered", async () => {
    const path = join(CORPUS, 'jpeg/flower.jpg');
    const thumbnailStart = Buffer.from('ffd8ff', 'hex');
    expect((await sharp(path).metadata()).exif.includes(thumbnailStart)).toBe(true);
    const exif = Buffer.from((await load(path)).metadata.exif);
    expect([exif.includes(thumbnailStart), exif.includes('Canon')]).toEqual([false, true]);
  });

  it.each(entries)('$file', async ({ file, variable, storedDtype, ...expected }) => {
    const { samples, ...info } = await load(join(CORPUS, file), { variable });
    const tolerance = expected.tolerance ?? (storedDtype ? 1e-7 * expected.max : 0);
    expect(info).toMatchObject({
      shape: expected.shape,
      dtype: storedDtype ? 'float32' : expected.dtype,
      axes: expected.axes ?? info.axes,
    });
    expect(calibrationOf(info.metadata)).toEqual(calibrationOf(expected));

    const values = toFloat64(samples);
    const parts = isComplex(info.dtype) ? 2 : 1;
    for (const { index, value } of expected.probes) {
      const at =
        parts * index.reduce((sum, position, axis) => sum * info.shape[axis] + position, 0);
      for (const [part, wanted] of [value].flat().entries()) {
        if (wanted === null) expect(values[at + part]).toBeNaN();
        else expect(Math.abs(values[at + part] - wanted)).toBeLessThanOrEqual(tolerance);
      }
    }
    const present = (parts === 2 ? partsFrom(values, 'magnitude') : values).filter(
      (value) => !Number.isNaN(value),
    );
    const slack = tolerance + 1e-6 * Math.abs(expected.max);
    expect(Math.abs(present.reduce((a, b) => Math.max(a, b)) - expected.max)).toBeLessThanOrEqual(
      slack,
    );
    if (parts === 1)
      expect(
        Math.abs(present.reduce((a, b) => a + b) - expected.sum) / present.length,
      ).toBeLessThanOrEqual(slack / 3);

    const copy = scratch()(`copy${STAND_INS[dirname(file)] ?? extensionOf(file)}`);
    await save(copy, info, samples);
    const again = await load(copy, { order: info.axes });
    expect(calibrationOf(again.metadata)).toEqual(calibrationOf(expected));
    for (const [i, value] of (expected.affine?.flat() ?? []).entries()) {
      for (const { metadata } of [info, again])
        expect(metadata.affine.flat()[i]).toBeCloseTo(value, 4);
    }
    expect(sameBits(again.samples, samples)).toBe(true);
    expect([again.shape, again.dtype, again.metadata.icc, again.metadata.exif]).toEqual([
      info.shape,
      info.dtype,
      info.metadata.icc,
      info.metadata.exif,
    ]);
  });
});
