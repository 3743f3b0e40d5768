import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compare } from '../../core/array/compare';
import { convert } from '../../core/array/convert';
import { countOf, requireKnownAxes, unnamedArray, withAxes } from '../../core/array/info';
import { cut, paste, tilesOf, wholeOf } from '../../core/array/region';
import { sourceOf } from '../support/arrays';
import { infoOf } from '../support/files';

describe('regions', () => {
  it('tile any array exactly once', () =>
    fc.assert(
      fc.property(
        fc.array(fc.tuple(fc.integer({ min: 1, max: 6 }), fc.integer({ min: 1, max: 6 })), {
          maxLength: 5,
        }),
        (axes) => {
          const [shape, tile] = [axes.map(([length]) => length), axes.map(([, length]) => length)];
          const from = {
            shape,
            dtype: 'uint16',
            samples: Uint16Array.from({ length: countOf(shape) }, (_, i) => i + 1),
          };
          const to = { ...from, samples: new Uint16Array(countOf(shape)) };
          const tiles = [...tilesOf(wholeOf(shape), tile)];
          for (const region of tiles) paste(to, region, cut(from, region));
          expect(to.samples).toEqual(from.samples);
          expect(tiles.reduce((sum, region) => sum + countOf(region.shape), 0)).toBe(
            countOf(shape),
          );
        },
      ),
    ));

  it('hold the samples at their coordinates', () => {
    const block = {
      shape: [2, 3, 4],
      dtype: 'uint8',
      samples: Uint8Array.from({ length: 24 }, (_, i) => i),
    };
    expect([...cut(block, { start: [1, 1, 2], shape: [1, 2, 2] })]).toEqual([18, 19, 22, 23]);
  });
});

describe('axes', () => {
  it('are asked for when an array may be colour or a stack', () => {
    const array = unnamedArray([18, 25, 3], 'uint8');
    expect(() => requireKnownAxes(array)).toThrow('--axes');
    expect(withAxes(array, 'YXC')).toMatchObject({ rgb: true, alpha: false, ambiguous: false });
    expect(withAxes(array, 'ZYX')).toMatchObject({ rgb: false, ambiguous: false });
    expect(unnamedArray([3, 18, 25], 'uint8')).toMatchObject({ axes: 'ZYX', ambiguous: false });
    expect(() => withAxes(array, 'YX')).toThrow('18×25×3');
  });
});

describe('conversion', () => {
  it('rounds halves to even, clamps, and counts what did not fit', () => {
    const { samples, clamped } = convert(
      Float64Array.of(0.5, 1.5, 2.5, 254.6, -3, 300, NaN),
      'uint8',
    );
    expect([[...samples], clamped]).toEqual([[0, 2, 2, 255, 0, 255, 0], 3]);
  });

  it('keeps every digit of a 64-bit integer', () => {
    const { samples, clamped } = convert(BigInt64Array.of(2n ** 62n + 1n, -1n), 'uint64');
    expect([[...samples], clamped]).toEqual([[2n ** 62n + 1n, 0n], 1]);
  });

  it('does not turn a large number into infinity', () => {
    const { samples, clamped } = convert(Float64Array.of(1e5, -Infinity, 0.1), 'float16');
    expect([[...samples], clamped]).toEqual([[65504, -Infinity, 0.0999755859375], 1]);
  });
});

describe('comparison', () => {
  const picture = (make, dtype = 'uint8', Storage = Uint8Array) =>
    sourceOf(infoOf('YX', [20, 30], dtype), () => Storage.from({ length: 600 }, (_, i) => make(i)));

  it('gives the PSNR and SSIM that their formulas do for two flat pictures', async () => {
    const result = await compare(
      picture(() => 100),
      picture(() => 110),
    );
    expect(result).toMatchObject({ peak: 255, maxAbs: 10 });
    expect(result.psnr).toBeCloseTo(20 * Math.log10(25.5), 9);
    expect(result.ssim).toBeCloseTo(
      (2 * 100 * 110 + 2.55 ** 2) / (100 ** 2 + 110 ** 2 + 2.55 ** 2),
      9,
    );
  });

  it('sees a difference in the lowest bit of 64-bit integers', async () => {
    const big = (more) => picture((i) => 2n ** 62n + (i === 5 ? more : 0n), 'int64', BigInt64Array);
    expect((await compare(big(0n), big(1n))).maxAbs).toBe(1);
  });

  it("takes the reference's range as the peak, and counts a missing sample that only one has", async () => {
    const floats = (make) => picture(make, 'float32', Float32Array);
    const result = await compare(
      floats((i) => (i === 9 ? NaN : i)),
      floats((i) => (i === 9 || i === 10 ? NaN : i)),
    );
    expect(result).toMatchObject({ psnr: Infinity, peak: 599, maxAbs: 0, unmatchedMissing: 1 });
    expect(result.ssim).toBeCloseTo(1, 9);
  });
});
