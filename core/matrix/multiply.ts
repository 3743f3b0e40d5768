import source from '../../shaders/matrix/multiply.wgsl?raw';
import { clamp } from '../clamp';
import type { Job } from '../gpu/job';
import { add } from './entries';
import { adjoint, emptyMatrix, floatsOf, type Matrix, matrixKernel, packed } from './matrix';

const MULTIPLY = matrixKernel('multiply', source);

/** The inner axis is staged in workgroup memory this much at a time. */
const DEPTH = 16;

/** Invocations down and across a tile, the blocks of 4×4 that each holds both ways, and the steps written out. */
const tiling = (down: number, across: number, blocks: number, unrolled: number) => ({
  ...{ THREADS_DOWN: down, THREADS_ACROSS: across, BLOCKS: blocks, DEPTH, UNROLLED: unrolled },
  ...{ A_LOADS: (blocks * DEPTH) / across, B_LOADS: (blocks * DEPTH) / down },
});

/** On an H100 the large tiles reach 26 to 30 TFLOP/s. SwiftShader's are the quickest to compile. */
const TILINGS = {
  large: tiling(8, 16, 2, 8),
  small: tiling(16, 16, 1, 16),
  software: tiling(8, 8, 2, 1),
  softwareThin: tiling(4, 4, 1, 1),
};
/** Multiplications, from which the large tiles win. */
const LARGE_WORK = 2 ** 28;
/** Four workgroups for each of an H100's processors. */
const BUSY_GROUPS = 528;
const SHORTEST_SPAN = 64;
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
  const isLarge = floatsOf(out) * depth >= LARGE_WORK;
  const forSoftware = Math.min(rows, columns) <= 16 ? TILINGS.softwareThin : TILINGS.software;
  const shape = software ? forSoftware : isLarge ? TILINGS.large : TILINGS.small;
  const tile = [4 * shape.THREADS_DOWN * shape.BLOCKS, 4 * shape.THREADS_ACROSS * shape.BLOCKS];
  const tiles = count * Math.ceil(rows / tile[0]!) * Math.ceil(columns / tile[1]!);

  // Few tiles would leave the GPU idle, so the inner axis is shared out too.
  const busy = software ? 1 : BUSY_GROUPS / (hermitian ? tiles / 2 : tiles);
  const wanted = Math.max(Math.min(busy, depth / SHORTEST_SPAN), depth / LONGEST_SPAN);
  const room = Math.min(memory / 16, limits.maxStorageBufferBindingSize) / (4 * floatsOf(out));
  const span = DEPTH * Math.ceil(depth / Math.max(1, Math.floor(clamp(wanted, 1, room))) / DEPTH);
  const spans = Math.ceil(depth / span);

  const run = (into: Matrix, keep: number) =>
    job.run(MULTIPLY(out), {
      constants: {
        ...shape,
        // SwiftShader gains less from the order of its loads than it loses by compiling each.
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

export async function product(job: Job, a: Matrix, b: Matrix): Promise<Matrix> {
  const out = emptyMatrix(job, a, a.rows, b.columns);
  await multiply(job, a, b, out);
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
