import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import classicPreset from '../../resources/presets/classic.json';
import { infoOf } from '../support/files';
import { filter } from '../support/gpu';
import { maxAbs, planesOf } from '../support/measures';
import { nlmReference, nlmReferenceImage } from '../support/nlm-reference';
import { photoLike } from '../support/random';

/** The product promises 1e-4 on values in 0..1. Float32 rounding alone stays well inside this. */
const TOLERANCE = 2e-6;
const usual = { patch: 3, patchSigma: 1.2, search: 7, h: 0.08 };
const nlm = async (info, samples, values) =>
  (await filter(info, samples, [{ op: 'nlm', ...values }])).samples;
const grey = (width, height, dtype = 'float32') => infoOf('YX', [height, width], dtype);
const interleaved = (width, height, channels) => {
  const planes = Array.from({ length: channels }, (_, c) => photoLike(width, height, c + 1));
  return Float32Array.from(
    { length: width * height * channels },
    (_, i) => planes[i % channels][Math.floor(i / channels)],
  );
};

describe('classic non-local means matches the float64 reference', () => {
  it('at any size and setting, borders included', () =>
    fc.assert(
      fc.property(
        fc.integer({ min: 1, max: 70 }),
        fc.integer({ min: 1, max: 19 }),
        fc.record({
          patch: fc.constantFrom(1, 3, 5, 7, 9, 11),
          patchSigma: fc.constantFrom(0.5, 1.5, 3.155),
          search: fc.constantFrom(1, 3, 9, 21, 'all'),
          h: fc.constantFrom(0.005, 0.0185, 0.1, 1),
        }),
        async (width, height, values) => {
          const image = photoLike(width, height, width + height);
          const result = await nlm(grey(width, height), image, values);
          expect(maxAbs(result, nlmReferenceImage([image], width, values))).toBeLessThan(TOLERANCE);
        },
      ),
      { numRuns: 30 },
    ));

  it.each([
    ['the preset', 61, 47, classicPreset.steps[0]],
    ['patch 7, search 21', 113, 67, { patch: 7, patchSigma: 3.155, search: 21, h: 0.1 }],
    ['the largest patch', 65, 12, { patch: 31, patchSigma: 9, search: 5, h: 0.05 }],
    ['one pixel', 1, 1, usual],
    ['one column', 1, 40, usual],
    ['an h far above the values', 20, 20, { ...usual, h: 1e30 }],
    ['an h far below the noise', 20, 20, { ...usual, h: 1e-30 }],
  ])('for %s', async (_, width, height, values) => {
    const image = photoLike(width, height);
    const result = await nlm(grey(width, height), image, values);
    expect(maxAbs(result, nlmReferenceImage([image], width, values))).toBeLessThan(TOLERANCE);
  });

  it('for a whole-image search that takes several passes', async () => {
    const [width, height, values] = [131, 97, { ...usual, search: 'all', h: 0.3 }];
    const image = photoLike(width, height);
    const result = await nlm(grey(width, height), image, values);
    const reference = nlmReference([image], width, values);
    for (let i = 0; i < image.length; i += 97) {
      expect(Math.abs(result[i] - reference(i % width, Math.floor(i / width))[0])).toBeLessThan(
        TOLERANCE,
      );
    }
  });

  it('with patch 3, patch sigma 3.155 and search 21 when only h is given', async () => {
    const image = photoLike(30, 25);
    const reference = nlmReferenceImage([image], 30, {
      patch: 3,
      patchSigma: 3.155,
      search: 21,
      h: 0.03,
    });
    expect(
      maxAbs(await nlm(grey(30, 25), image, { h: 0.015, strength: 2 }), reference),
    ).toBeLessThan(TOLERANCE);
  });

  it.each([usual, { ...usual, patch: 13 }])(
    'for RGB, which shares the mean distance (patch $patch)',
    async (values) => {
      const image = interleaved(33, 21, 3);
      const result = await nlm(infoOf('YXC', [21, 33, 3], 'float32'), image, values);
      expect(
        maxAbs(result, nlmReferenceImage(planesOf(image, 3), 33, { ...values, divisor: 3 })),
      ).toBeLessThan(TOLERANCE);
    },
  );

  it('for complex samples, by the squared modulus', async () => {
    const image = interleaved(33, 21, 2);
    const result = await nlm(grey(33, 21, 'complex64'), image, usual);
    expect(maxAbs(result, nlmReferenceImage(planesOf(image, 2), 33, usual))).toBeLessThan(
      TOLERANCE,
    );
  });

  it.each(['YXC', 'YXZ', 'YXT'])('for each plane of %s alone', async (axes) => {
    const image = interleaved(17, 13, 5);
    const results = planesOf(await nlm(infoOf(axes, [13, 17, 5], 'float32'), image, usual), 5);
    for (const [i, plane] of planesOf(image, 5).entries()) {
      expect(maxAbs(results[i], nlmReferenceImage([plane], 17, usual))).toBeLessThan(TOLERANCE);
    }
  });

  it('for each plane of a five-axis stack', async () => {
    const stack = photoLike(11, 9 * 12);
    const result = await nlm(infoOf('TZCYX', [2, 3, 2, 9, 11], 'float32'), stack, usual);
    const planes = Array.from({ length: 12 }, (_, i) => stack.subarray(99 * i, 99 * (i + 1)));
    expect(
      maxAbs(
        result,
        planes.flatMap((plane) => nlmReferenceImage([plane], 11, usual)),
      ),
    ).toBeLessThan(TOLERANCE);
  });

  it('around NaN and infinity, which stay as they are', async () => {
    const image = photoLike(20, 15);
    [image[0], image[107], image[108], image[211]] = [NaN, Infinity, NaN, -Infinity];
    const result = await nlm(grey(20, 15), image, usual);
    const finite = (values) => Array.from(values, (value) => (Number.isFinite(value) ? value : 0));
    expect([0, 107, 108, 211].map((i) => result[i])).toEqual([NaN, Infinity, NaN, -Infinity]);
    expect(maxAbs(finite(result), finite(nlmReferenceImage([image], 20, usual)))).toBeLessThan(
      TOLERANCE,
    );
  });

  it.each([2, 4])(
    'for %i channels with alpha, which is untouched and hides transparent pixels',
    async (channels) => {
      const image = Uint8Array.from(interleaved(25, 18, channels), (value, i) =>
        i % (7 * channels) === channels - 1 ? 0 : 255 * value,
      );
      const result = await nlm(infoOf('YXC', [18, 25, channels], 'uint8', { alpha: true }), image, {
        ...usual,
        h: 20,
      });
      const [before, after] = [planesOf(image, channels), planesOf(result, channels)];
      const alpha = before.pop();
      const reference = nlmReferenceImage(before, 25, {
        ...usual,
        h: 20,
        divisor: channels - 1,
        hidden: alpha.map((value) => value === 0),
      });
      expect(after.pop()).toEqual(alpha);
      for (const [c, plane] of planesOf(reference, channels - 1).entries())
        expect(maxAbs(after[c], plane)).toBeLessThan(0.501);
    },
  );

  it.each([
    ['int8', Int8Array, 200, -100],
    ['uint16', Uint16Array, 65535, 0],
    ['int16', Int16Array, 60000, -30000],
    ['uint32', Uint32Array, 1000, 4e9],
    ['int64', BigInt64Array, 1000, -1e15],
  ])('for %s, rounded to the nearest integer', async (dtype, Storage, scale, offset) => {
    const levels = Array.from(photoLike(21, 15), (value) => Math.round(value * scale));
    const image = Storage.from(levels, (level) =>
      dtype === 'int64' ? BigInt(level + offset) : level + offset,
    );
    const values = { ...usual, h: usual.h * scale };
    const result = Array.from(
      await nlm(grey(21, 15, dtype), image, values),
      (value) => Number(value) - offset,
    );
    expect(maxAbs(result, nlmReferenceImage([levels], 21, values))).toBeLessThan(0.51);
  });
});
