// Finds the leading left singular vectors of wide matrices A, as the orthonormal rows of a basis B.
//
// A narrow basis is improved by subspace iteration (Halko, Martinsson and Tropp, 2011), and a wide one is simply
// the whole space. Jacobi's method then turns either to the best vectors within it. Where it saves work, A Aᴴ is
// formed first. That squares the condition number, so unless the error is known to be harmless, its result only
// starts the work on A itself.

import type { Job } from '../../gpu/job';
import { eigen } from '../../matrix/eigen';
import { add, addEnergies, copyOf, energiesFor, perturb } from '../../matrix/entries';
import {
  downloadRows,
  emptyMatrix,
  floatsOf,
  type Matrix,
  rowsOf,
  uploadMatrix,
} from '../../matrix/matrix';
import { multiply, product, projectOut } from '../../matrix/multiply';
import { orthonormalise } from '../../matrix/orthonormal';
import { allowedLoss, estimatedLoss, gramLoss } from './convergence';
import { type Covariance, gramOf, residualOf, throughData, throughGram } from './covariance';
import { errorAt, type Spectrum, truncated } from './spectrum';
import { blindSteps, prefersGram, prefersWhole, widthFor } from './strategy';
import type { Wide } from './wide';

/** With no convergence after this many, the basis is widened. */
const ROUNDS_AT_A_WIDTH = 10;
/** Where the error is a smaller share of the energy than this, the rounding of B A would show in it. */
const REFINED_BELOW = 1e-5;
/** Jacobi's method goes on until its couplings are this many times less than the root of the excess. */
const JACOBI_MARGIN = 30;

/** How many vectors are wanted. Any number up to `exact` of them must be as good as `excess` asks. */
export interface Need {
  rank: number;
  exact: number;
}

type Ask = (spectra: Spectrum[]) => Promise<Need>;

interface Leading {
  basis: Matrix;
  spectra: Spectrum[];
  isDelicate: boolean;
}

const leadingOf = (basis: Matrix, spectra: Spectrum[], { rank, exact }: Need): Leading => ({
  basis: rowsOf(basis, 0, rank),
  spectra: spectra.map((each) => truncated(each, rank)),
  isDelicate: spectra.some((each) => errorAt(each, exact) < REFINED_BELOW * errorAt(each, 0)),
});

export class Solver {
  private gram?: Matrix;

  /** `excess` is the share by which the error may exceed the least possible. */
  constructor(
    private readonly job: Job,
    private readonly data: Wide,
    private readonly excess: number,
    private readonly onStep = () => {},
  ) {}

  /** Starts with a guess at what is needed, and goes on until `ask` wants no more than it has. */
  async find(need: Need, ask: Ask): Promise<Leading> {
    const { job, data } = this;
    for (let width = widthFor(need.rank, data.rows); ;) {
      if (prefersGram(data, need.rank, width, job.gpu.info)) this.gram ??= await gramOf(job, data);
      const basis = emptyMatrix(job, data, width, data.rows);
      if (width === data.rows) return job.scope(() => this.findAll(basis, ask));
      const found = await job.scope(() => this.findSome(basis, need, ask));
      if ('basis' in found) return found;
      ({ need, width } = found);
    }
  }

  /** A second round, in the first one's basis, has a graded matrix, and so resolves the small values too. */
  private async findAll(basis: Matrix, ask: Ask): Promise<Leading> {
    const { job, data } = this;
    const spectraOf = (values: number[][]) => values.map((energies) => ({ energies, rest: 0 }));
    const rough = await job.scope(async () => {
      const { values, vectors } = await this.diagonalise(this.gram!);
      await orthonormalise(job, vectors, basis, 'polish');
      return spectraOf(values);
    });
    const needed = await ask(rough);
    if (this.trustsGram(rough, needed.exact)) return leadingOf(basis, rough, needed);
    const { values, vectors } = await this.diagonalise(await gramOf(job, data, basis));
    await multiply(job, vectors, await copyOf(job, basis), basis);
    return leadingOf(basis, spectraOf(values), await ask(spectraOf(values)));
  }

  /** Or else says what to try next. */
  private async findSome(
    basis: Matrix,
    need: Need,
    ask: Ask,
  ): Promise<Leading | { need: Need; width: number }> {
    const { job, data, gram } = this;
    const { rank, exact } = need;
    const direct = throughData(job, data);
    const first = gram ? throughGram(job, gram) : direct;
    const next = emptyMatrix(job, basis);
    await perturb(job, basis, 0, 1, 0);
    for (let left = blindSteps(rank, basis.rows); left > 0; left--) {
      await first.apply(basis, next);
      await orthonormalise(job, next, basis, left > 1 ? 'rough' : 'thorough');
      this.onStep();
    }
    for (let covariance = first; ; covariance = direct) {
      const spectra = await this.iterate(
        covariance,
        basis,
        exact,
        covariance === direct ? () => 0 : gramLoss,
      );
      if (!spectra) return { need, width: widthFor(basis.rows, data.rows) };
      // The spare values are a little low, so a rank that is chosen among them is enough.
      const needed = await ask(spectra);
      if (needed.rank > rank || needed.exact > exact)
        return { need: needed, width: widthFor(needed.rank, data.rows) };
      if (covariance === direct || this.trustsGram(spectra, needed.exact))
        return leadingOf(basis, spectra, needed);
      if (prefersWhole(data, job.gpu.info)) return { need, width: data.rows };
      await add(job, basis, next, 0);
      await orthonormalise(job, next, basis, 'polish');
    }
  }

  /** Improves an orthonormal basis until it could gain no more than is allowed, or than is lost in `noise`. */
  private async iterate(
    covariance: Covariance,
    basis: Matrix,
    rank: number,
    noise: typeof gramLoss,
  ) {
    const { job, data, excess } = this;
    const round = async (): Promise<Spectrum[] | undefined> => {
      const [inner, pull] = [
        emptyMatrix(job, basis, basis.rows, basis.rows),
        emptyMatrix(job, basis),
      ];
      const outside = await covariance.measure(basis, inner, pull);
      await projectOut(job, pull, basis);
      const { values, vectors } = await this.diagonalise(inner);
      const [residuals, norms] = [await product(job, vectors, pull), energiesFor(job, basis)];
      await multiply(job, vectors, await copyOf(job, basis), basis);
      await addEnergies(job, residuals, norms, 0);
      const [squared, rests] = [await downloadRows(job, norms), await outside(values)];
      const spectra = values.map((energies, i) => ({ energies, rest: rests[i]! }));
      const isDone = (each: Spectrum, i: number) =>
        estimatedLoss(each, squared[i]!, rank) <=
        allowedLoss(each, rank, excess) + noise(each, rank, data.rows);
      if (spectra.every(isDone)) return spectra;

      await multiply(job, await this.shiftedDiagonal(values, inner), basis, residuals, { keep: 1 });
      await orthonormalise(job, residuals, basis, 'thorough');
    };
    for (let rounds = 0; rounds < ROUNDS_AT_A_WIDTH; rounds++) {
      const spectra = await job.scope(round);
      if (spectra) return spectra;
    }
  }

  /** Less half of the last value, which centres the unwanted ones on zero, so that they die out faster. */
  private shiftedDiagonal(values: number[][], like: Matrix): Promise<Matrix> {
    const floats = new Float32Array(floatsOf(like));
    const [, matrix, row, column] = like.place;
    for (const [i, own] of values.entries()) {
      const shift = own.at(-1)! / 2 - 1e-15 * own[0]!;
      for (const [j, value] of own.entries())
        floats[i * matrix + j * (row + column)] = value - shift;
    }
    return uploadMatrix(this.job, like, floats);
  }

  private async diagonalise(hermitian: Matrix): Promise<{ values: number[][]; vectors: Matrix }> {
    const tolerance = Math.sqrt(this.excess) / JACOBI_MARGIN;
    const { values, vectors } = await eigen(this.job, hermitian, tolerance, this.onStep);
    return { values: values.map((own) => own.map((value) => Math.max(value, 0))), vectors };
  }

  private trustsGram(spectra: Spectrum[], rank: number): boolean {
    return spectra.every(
      (each) => gramLoss(each, rank, this.data.rows) <= allowedLoss(each, rank, this.excess / 2),
    );
  }
}

/** C = B A, so that Bᴴ C is the approximation of a block of A. */
export async function coefficientsOf(job: Job, block: Matrix, { basis, isDelicate }: Leading) {
  const coefficients = await product(job, basis, block);
  if (isDelicate) {
    const residual = await residualOf(job, block, basis, coefficients);
    await multiply(job, basis, residual, coefficients, { keep: 1 });
  }
  return coefficients;
}
