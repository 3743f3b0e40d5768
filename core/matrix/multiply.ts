import source from '../../shaders/matrix/multiply.wgsl?raw';
import { clamp } from '../clamp';
import type { Job } from '../gpu/job';
import { add } from './entries';
import { adjoint, emptyMatrix, floatsOf, type Matrix, matrixKernel, packed } from './matrix';

const MULTIPLY = matrixKernel('multiply', source);

const tiling = (
  threads: [number, number],
  blocks: [number, number],
  depth: number,
  unrolled: number,
) => ({
  THREADS_DOWN: threads[0],
  THREADS_ACROSS: threads[1],
  DOWN: blocks[0],
  ACROSS: blocks[1],
  DEPTH: depth,
  UNROLLED: unrolled,
  A_LOADS: Math.ceil((blocks[0] * depth) / threads[1]),
  B_LOADS: Math.ceil((blocks[1] * depth) / threads[0]),
});

export const TUNE = {
  tiling,
  large: tiling([8, 16], [2, 2], 16, 8),
  small: tiling([16, 16], [1, 1], 16, 16),
  software: tiling([8, 8], [2, 2], 16, 1),
  LARGE_WORK: 2 ** 28,
  BUSY_GROUPS: 528,
  SHORTEST_SPAN: 64,
};
/** A float32 sum drifts as it grows longer. */
const LONGEST_SPAN = 8192;

interface Terms {
  gain?: number;
  keep?: number;
  /** The result is known to be Hermitian. It comes out exactly so, for half the work. */
  hermitian?: boolean;
}

/** out = gain · a b + keep · out. `out` shares no buffer with the others. */
export async function multiply(
  job: Job,
  a: Matrix,
  b: Matrix,
  out: Matrix,
  { gain = 1, keep = 0, hermitian = false }: Terms = {},
): Promise<void> {
  const { software, memory, limits } = job.gpu.info;
  const { count, rows, parts } = out;
  const [columns, depth] = [out.columns * parts, a.columns * parts];
  const isLarge = floatsOf(out) * depth >= TUNE.LARGE_WORK;
  const shape = software ? TUNE.software : isLarge ? TUNE.large : TUNE.small;
  const tile = [4 * shape.THREADS_DOWN * shape.DOWN, 4 * shape.THREADS_ACROSS * shape.ACROSS];
  const tiles = count * Math.ceil(rows / tile[0]!) * Math.ceil(columns / tile[1]!);

  // Few tiles would leave the GPU idle, so the inner axis is shared out too.
  const busy = software ? 1 : TUNE.BUSY_GROUPS / (hermitian ? tiles / 2 : tiles);
  const wanted = Math.max(Math.min(busy, depth / TUNE.SHORTEST_SPAN), depth / LONGEST_SPAN);
  const room = Math.min(memory / 16, limits.maxStorageBufferBindingSize) / (4 * floatsOf(out));
  const span = 16 * Math.ceil(depth / Math.max(1, Math.floor(clamp(wanted, 1, room))) / 16);
  const spans = Math.ceil(depth / span);

  const run = (into: Matrix, keep: number) =>
    job.run(MULTIPLY(out), {
      constants: {
        ...shape,
        A_RUNS_DEEP: !software && a.place[3] < a.place[2],
        B_RUNS_DEEP: !software && b.place[2] < b.place[3],
      },
      params: {
        ...{ size: [rows, columns, depth, spans], a: a.place, b: b.place, out: into.place },
        ...{ signs: [a.sign, b.sign], gain, keep, span, spanStride: floatsOf(out) },
        hermitian: Number(hermitian),
      },
      buffers: [a.buffer, b.buffer, into.buffer],
      groups: tiles * spans,
      groupCost: span,
    });
  if (spans === 1) return run(out, keep);
  await job.scope(async () => {
    const partial = packed(job.buffer(4 * floatsOf(out) * spans), out);
    await run(partial, 0);
    await add(job, partial, out, keep, spans);
  });
}

export async function product(job: Job, a: Matrix, b: Matrix, terms?: Terms): Promise<Matrix> {
  const out = emptyMatrix(job, a, a.rows, b.columns);
  await multiply(job, a, b, out, terms);
  return out;
}

/** out = a aᴴ + keep · out. */
export const addGram = (job: Job, a: Matrix, out: Matrix, keep: number): Promise<void> =>
  multiply(job, a, adjoint(a), out, { keep, hermitian: true });

/** Takes out of each row what lies along the orthonormal rows of `basis`. */
export const projectOut = (job: Job, rows: Matrix, basis: Matrix): Promise<void> =>
  job.scope(async () =>
    multiply(job, await product(job, rows, adjoint(basis)), basis, rows, { gain: -1, keep: 1 }),
  );
