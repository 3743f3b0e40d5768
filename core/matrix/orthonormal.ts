// Block Gram–Schmidt, with shifted Cholesky QR inside each panel (Fukaya and others, 2020).

import source from '../../shaders/matrix/whiten.wgsl?raw';
import type { Job } from '../gpu/job';
import { perturb } from './entries';
import { emptyMatrix, type Matrix, matrixKernel, rowsOf } from './matrix';
import { addGram, multiply, projectOut } from './multiply';

const WHITEN = matrixKernel('whiten', source);
const PANEL = 64;
/** Above the rounding error of a panel's Gram matrix. A pass with it cuts the condition number about 200 times. */
const SHIFT = 2e-5;
const ROUNDING = 1e-7;

type Care = 'rough' | 'thorough' | 'polish';

/** Each pass's shift, and the noise that it adds first so that no row stays exactly dependent. */
const PASSES: Record<Care, { shift: number; noise?: number }[]> = {
  /** Leaves the rows far enough apart to be multiplied again. */
  rough: [{ shift: SHIFT }, { shift: SHIFT }],
  /** Leaves any rows orthonormal. */
  thorough: [{ shift: SHIFT }, { shift: SHIFT, noise: ROUNDING }, { shift: SHIFT }, { shift: 0 }],
  /** For rows that are nearly so already. */
  polish: [{ shift: 0 }],
};

/** Fills `out` with orthonormal rows, of which the first i span what the first i of `rows` do. Spoils `rows`. */
export async function orthonormalise(
  job: Job,
  rows: Matrix,
  out: Matrix,
  care: Care,
): Promise<void> {
  for (let first = 0; first < rows.rows; first += PANEL) {
    const size = Math.min(PANEL, rows.rows - first);
    await job.scope(async () => {
      let [panel, spare] = [rowsOf(rows, first, size), emptyMatrix(job, rows, size)];
      const gram = emptyMatrix(job, rows, size, size);
      for (const [i, pass] of PASSES[care].entries()) {
        if (pass.noise) await perturb(job, panel, 1, pass.noise, first + 1);
        if (first > 0) await projectOut(job, panel, rowsOf(out, 0, first));
        await addGram(job, panel, gram, 0);
        await job.run(WHITEN(rows), {
          constants: { PANEL, SHARE: PANEL / 4 },
          params: { size, shift: pass.shift },
          buffers: [gram.buffer],
          groups: rows.count,
        });
        const isLast = i === PASSES[care].length - 1;
        await multiply(job, gram, panel, isLast ? rowsOf(out, first, size) : spare);
        [panel, spare] = [spare, panel];
      }
    });
  }
}
