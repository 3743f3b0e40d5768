// From matrices on the GPU to their approximations there, with the check of convergence.

import { adjoint, downloadMatrix, emptyMatrix } from '../../core/matrix/matrix';
import { multiply } from '../../core/matrix/multiply';
import { EXCESS } from '../../core/ops/svd/goal';
import { coefficientsOf, Solver } from '../../core/ops/svd/solver';
import { loadWide } from '../../core/ops/svd/wide';
import { seeded } from '../support/random';
import { normOf, withSpectrum } from '../support/svd-reference';
import { medianTime } from './timing';

/**
 * Matrices whose least error is known exactly. Their singular values follow those of a photograph's 1/f field: the
 * mean, and then σ² ∝ (1 − i/n) / i. They are a square matrix whose columns come again and again, with random signs.
 */
function photoLikeMatrices({ count, rows, columns, parts }, detail) {
  const values = Array.from(
    { length: rows },
    (_, i) => (i === 0 ? 1 : Math.sqrt((detail * (1 - i / rows)) / i)) * rows,
  );
  const square = withSpectrum(rows, rows, parts, values).data;
  const floats = new Float32Array(count * rows * columns * parts);
  const random = seeded(1);
  for (let matrix = 0, at = 0; matrix < count; matrix++) {
    const gains = Float64Array.from(
      { length: columns },
      (_, j) => Math.sign(random() - 0.5) / Math.sqrt(Math.ceil((columns - (j % rows)) / rows)),
    );
    for (let i = 0; i < rows; i++)
      for (let j = 0; j < columns; j++)
        for (let part = 0; part < parts; part++)
          floats[at++] = gains[j] * square[(i * rows + (j % rows)) * parts + part];
  }
  return { floats, errorAt: (rank) => Math.sqrt(count) * normOf(values.slice(rank)) };
}

function measure(gpu, { height, width, count, rank, parts = 1, detail = 0.012 }) {
  const shape = { count, rows: width, columns: height, parts };
  const { floats, errorAt } = photoLikeMatrices(shape, detail);

  // The outer job holds the input while each inner one decomposes it.
  return gpu.job(async (holder) => {
    let input;
    await (
      await loadWide(holder, shape, [height], async () => floats)
    ).forEach(async (block) => void (input = block));
    await holder.finish();
    const run = (then) =>
      gpu.job(async (job) => {
        const data = { ...shape, forEach: (visit) => job.scope(() => visit(input, 0)) };
        const need = { rank, exact: rank };
        const leading = await new Solver(job, data, EXCESS.usual).find(need, async () => need);
        const output = emptyMatrix(job, shape);
        await multiply(
          job,
          adjoint(leading.basis),
          await coefficientsOf(job, input, leading),
          output,
        );
        return then(job, output);
      });
    const ms = await medianTime(() => run((job) => job.finish()));

    const result = await run(downloadMatrix);
    let squares = 0;
    for (let i = 0; i < floats.length; i++) squares += (floats[i] - result[i]) ** 2;
    const excess = Math.sqrt(squares) / errorAt(rank) - 1;
    if (!(Math.abs(excess) < 1e-3)) throw new Error(`the error exceeds the least by ${excess}`);
    return { ms, excess_error: Number(excess.toFixed(5)) };
  });
}

export const SVD_CASES = [
  { height: 512, width: 512, count: 3, rank: 32 },
  { height: 2048, width: 2048, count: 3, rank: 64 },
  { height: 6000, width: 4000, count: 3, rank: 200 },
  { height: 262144, width: 1000, count: 1, rank: 50, detail: 6e-4 },
  { height: 512, width: 512, count: 3, rank: 400 },
  { height: 2048, width: 2048, count: 3, rank: 500 },
  { height: 2048, width: 2048, count: 3, rank: 1500 },
  { height: 2048, width: 2048, count: 1, rank: 64, parts: 2 },
  { height: 65536, width: 400, count: 1, rank: 300, parts: 2 },
].map((each, i) => ({
  name: `svd ${each.height}x${each.width}x${each.count} k=${each.rank}${each.parts ? ' complex' : ''}`,
  heavy: i > 0,
  measure: (gpu) => measure(gpu, each),
}));
