// A Aᴴ as an iteration sees it: formed once, or applied through A each time.

import type { Job } from '../../gpu/job';
import { addEnergies, copyOf, energiesFor } from '../../matrix/entries';
import { adjoint, diagonalOf, downloadRows, emptyMatrix, type Matrix } from '../../matrix/matrix';
import { addGram, multiply, product } from '../../matrix/multiply';
import { sum } from './spectrum';
import type { Wide } from './wide';

export interface Covariance {
  /** out = B A Aᴴ */
  apply(basis: Matrix, out: Matrix): Promise<void>;
  /**
   * inner = B A Aᴴ Bᴴ, and out = B A Aᴴ but for its part along B. Gives what finds, from the eigenvalues of
   * `inner`, the energy of each matrix outside the basis.
   */
  measure(
    basis: Matrix,
    inner: Matrix,
    out: Matrix,
  ): Promise<(inside: number[][]) => Promise<number[]>>;
}

/** B A Aᴴ Bᴴ, for a basis of the whole space. */
export async function gramOf(job: Job, data: Wide, basis?: Matrix): Promise<Matrix> {
  const gram = emptyMatrix(job, data, data.rows, data.rows);
  await data.forEach(async (block, keep) =>
    addGram(job, basis ? await product(job, basis, block) : block, gram, keep),
  );
  return gram;
}

/** A − Bᴴ C */
export async function residualOf(job: Job, block: Matrix, basis: Matrix, coefficients: Matrix) {
  const residual = await copyOf(job, block);
  await multiply(job, adjoint(basis), coefficients, residual, { gain: -1, keep: 1 });
  return residual;
}

export const throughGram = (job: Job, gram: Matrix): Covariance => ({
  apply: (basis, out) => multiply(job, basis, gram, out),
  async measure(basis, inner, out) {
    await multiply(job, basis, gram, out);
    await multiply(job, out, adjoint(basis), inner, { hermitian: true });
    return async (inside) =>
      (await downloadRows(job, await copyOf(job, diagonalOf(gram)))).map((diagonal, i) =>
        Math.max(sum(diagonal) - sum(inside[i]!), 0),
      );
  },
});

/** Measuring works from the explicit residual, in which a small signal is no longer lost beside a large one. */
export const throughData = (job: Job, data: Wide): Covariance => ({
  apply: (basis, out) =>
    data.forEach(async (block, keep) =>
      multiply(job, await product(job, basis, block), adjoint(block), out, { keep }),
    ),
  async measure(basis, inner, out) {
    const outside = energiesFor(job, data);
    await data.forEach(async (block, keep) => {
      const coefficients = await product(job, basis, block);
      const residual = await residualOf(job, block, basis, coefficients);
      await addGram(job, coefficients, inner, keep);
      await multiply(job, coefficients, adjoint(residual), out, { keep });
      await addEnergies(job, residual, outside, keep);
    });
    return async () => (await downloadRows(job, outside)).map(sum);
  },
});
