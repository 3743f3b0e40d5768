import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { eigen } from '../../core/matrix/eigen';
import { adjoint, downloadMatrix, emptyMatrix, uploadMatrix } from '../../core/matrix/matrix';
import { multiply, product } from '../../core/matrix/multiply';
import { orthonormalise } from '../../core/matrix/orthonormal';
import { asIf, gpu } from '../support/gpu';
import { maxAbs } from '../support/measures';
import { gaussian } from '../support/random';
import { adjointOf, matrixOf, productOf, withSpectrum } from '../support/svd-reference';

const upload = (job, ...batch) =>
  uploadMatrix(
    job,
    { ...batch[0], count: batch.length },
    Float32Array.from(batch.flatMap(({ data }) => [...data])),
  );

const identity = (size, parts) =>
  matrixOf(size, size, parts, (i, j, part) => Number(i === j && part === 0));

describe.each([1, 2])('with %i floats in an entry', (parts) => {
  const side = fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 60, max: 140 }));
  const depth = fc.oneof(side, fc.constant(300));

  // A GPU gets other tiles than SwiftShader, and shares the inner axis out.
  it.each([true, false])(
    'a product matches float64, whichever way its factors lie (software: %s)',
    async (software) => {
      const check = async (rows, columns, inner, turned, keep) => {
        const normal = gaussian(rows);
        const random = (...shape) => [0, 1].map(() => matrixOf(...shape, parts, normal));
        const [a, b, before] = [random(rows, inner), random(inner, columns), random(rows, columns)];
        const found = await gpu.job(async (job) => {
          const place = async (batch, side) =>
            turned === side
              ? adjoint(await upload(job, ...batch.map(adjointOf)))
              : upload(job, ...batch);
          const out = await upload(job, ...before);
          await multiply(job, await place(a, 'a'), await place(b, 'b'), out, { gain: -2, keep });
          return downloadMatrix(job, out);
        });
        const expected = a.flatMap((each, i) => [
          ...productOf(each, b[i]).data.map((value, j) => keep * before[i].data[j] - 2 * value),
        ]);
        expect(maxAbs(found, expected)).toBeLessThan(1e-6 * (inner + 10));
      };
      await asIf({ software }, () =>
        fc.assert(
          fc.property(
            side,
            side,
            depth,
            fc.constantFrom('a', 'b', 'neither'),
            fc.constantFrom(0, 1),
            check,
          ),
          { numRuns: 15 },
        ),
      );
    },
  );

  it('rows come out orthonormal, even if they were dependent or zero', () =>
    gpu.job(async (job) => {
      const rows = await upload(
        job,
        matrixOf(70, 150, parts, () => 0.3),
        matrixOf(70, 150, parts, () => 0),
        withSpectrum(70, 150, parts, [1, 1e-3, 1e-6]),
      );
      const out = emptyMatrix(job, rows);
      await orthonormalise(job, rows, out, 'thorough');
      const grams = await downloadMatrix(job, await product(job, out, adjoint(out)));
      expect(
        maxAbs(
          grams,
          [0, 1, 2].flatMap(() => [...identity(70, parts).data]),
        ),
      ).toBeLessThan(5e-6);
    }));

  it.each([1, 5, 33, 70])("Jacobi's method diagonalises a matrix of side %i", (size) =>
    gpu.job(async (job) => {
      const singular = Array.from({ length: size }, (_, i) => 1 - Math.floor(i / 2) / size);
      const root = withSpectrum(size, size, parts, singular);
      const hermitian = productOf(root, adjointOf(root));
      const { values, vectors } = await eigen(job, await upload(job, hermitian), 1e-5, () => {});
      const rows = { ...hermitian, data: await downloadMatrix(job, vectors) };
      const diagonal = matrixOf(size, size, parts, (i, j, part) =>
        i === j && part === 0 ? singular[i] ** 2 : 0,
      );
      expect(
        maxAbs(
          values[0],
          singular.map((value) => value ** 2),
        ),
      ).toBeLessThan(1e-5);
      expect(
        maxAbs(productOf(productOf(rows, hermitian), adjointOf(rows)).data, diagonal.data),
      ).toBeLessThan(1e-5);
    }),
  );
});
