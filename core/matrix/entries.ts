// What is done to matrices entry by entry, or row by row.

import items from '../../shaders/lib/items.wgsl?raw';
import addSource from '../../shaders/matrix/add.wgsl?raw';
import energySource from '../../shaders/matrix/energy.wgsl?raw';
import perturbSource from '../../shaders/matrix/perturb.wgsl?raw';
import { groupsFor, type Job } from '../gpu/job';
import { emptyMatrix, floatsOf, type Matrix, matrixKernel, type MatrixShape } from './matrix';

const ADD = matrixKernel('add', items + addSource);
const PERTURB = matrixKernel('perturb', items + perturbSource);
const ENERGY = { name: 'energy', source: energySource };

const itemsOf = ({ parts, columns, rows, count }: Matrix) => [parts, columns, rows, count];

/** out = keep · out + input, and as many more `terms` as follow it in its buffer. */
export function add(job: Job, input: Matrix, out: Matrix, keep: number, terms = 1): Promise<void> {
  return job.run(ADD(out), {
    params: {
      ...{ size: itemsOf(out), input: input.place, out: out.place, sign: input.sign },
      ...{ keep, terms, termStride: floatsOf(input) },
    },
    buffers: [input.buffer, out.buffer],
    groups: groupsFor(floatsOf(out)),
  });
}

/** A packed copy. */
export async function copyOf(job: Job, input: Matrix): Promise<Matrix> {
  const out = emptyMatrix(job, input);
  await add(job, input, out, 0);
  return out;
}

/** out = keep · out + seeded noise whose rows have about the given length. */
export function perturb(job: Job, out: Matrix, keep: number, length: number, seed: number) {
  const reach = length * Math.sqrt(3 / (out.columns * out.parts));
  return job.run(PERTURB(out), {
    params: { size: itemsOf(out), out: out.place, keep, reach, seed },
    buffers: [out.buffer],
    groups: groupsFor(floatsOf(out)),
  });
}

/** Room for what `addEnergies` finds. */
export const energiesFor = (job: Job, like: MatrixShape): Matrix =>
  emptyMatrix(job, { ...like, parts: 1 }, 1, like.rows);

/** out = keep · out + Σ|x|² along each row of packed matrices. */
export function addEnergies(job: Job, input: Matrix, out: Matrix, keep: number): Promise<void> {
  return job.run(ENERGY, {
    params: { floats: input.columns * input.parts, keep },
    buffers: [input.buffer, out.buffer],
    groups: input.count * input.rows,
  });
}
