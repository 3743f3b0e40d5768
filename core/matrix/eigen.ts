// The two-sided block Jacobi method. It finds each eigenvalue of a graded matrix to its own precision, however
// small it is beside the others (Demmel and Veselić, 1992). A sweep costs about 8 n³ operations.

import pairsSource from '../../shaders/matrix/pairs.wgsl?raw';
import rotateSource from '../../shaders/matrix/rotate.wgsl?raw';
import sortSource from '../../shaders/matrix/sort.wgsl?raw';
import spreadSource from '../../shaders/matrix/spread.wgsl?raw';
import type { Job } from '../gpu/job';
import { downloadRows, emptyMatrix, type Matrix, matrixKernel } from './matrix';

const ROTATE = matrixKernel('rotate', pairsSource + rotateSource);
const SPREAD = matrixKernel('spread', pairsSource + spreadSource);
const SORT = matrixKernel('sort', sortSource);
/** The rows in a pair of blocks: see `pairs.wgsl`. */
const SIDE = 32;
const MOST_SWEEPS = 60;

interface Eigen {
  /** For each matrix, from the largest. */
  values: number[][];
  /** Rows W such that W H Wᴴ is diagonal. */
  vectors: Matrix;
}

/**
 * Diagonalises packed Hermitian matrices, which it spoils. It stops after a sweep that meets no entry larger than
 * `tolerance` times the geometric mean of its two diagonal entries.
 */
export async function eigen(
  job: Job,
  hermitian: Matrix,
  tolerance: number,
  onSweep: () => void,
): Promise<Eigen> {
  const { count, rows: size, parts } = hermitian;
  const pairs = Math.ceil(size / SIDE);
  const vectors = emptyMatrix(job, hermitian);
  return job.scope(async () => {
    const unsorted = emptyMatrix(job, hermitian).buffer;
    const products = job.buffer(4 * parts * count * pairs * SIDE ** 2);
    const worst = job.buffer(4);
    for (let sweep = 0, coupling = 1; coupling > tolerance ** 2; sweep++) {
      if (sweep === MOST_SWEEPS) throw new Error('the decomposition did not converge');
      job.clear(worst);
      for (let round = 0; round < 2 * pairs - 1; round++) {
        const params = { size, pairs, round, isFirst: Number(sweep + round === 0) };
        await job.run(ROTATE(hermitian), {
          ...{ params, groups: count * pairs, groupCost: 1 },
          buffers: [hermitian.buffer, products, worst],
        });
        await job.run(SPREAD(hermitian), {
          ...{ params, groups: 2 * count * pairs ** 2, groupCost: 1 },
          buffers: [hermitian.buffer, unsorted, products],
        });
      }
      coupling = (await job.downloadFloats(worst, 1))[0]!;
      onSweep();
    }

    const values = emptyMatrix(job, { ...hermitian, parts: 1 }, 1);
    await job.run(SORT(hermitian), {
      params: { size },
      buffers: [hermitian.buffer, unsorted, vectors.buffer, values.buffer],
      groups: count * size,
    });
    return { values: await downloadRows(job, values), vectors };
  });
}
