import complexSource from '../../shaders/lib/complex.wgsl?raw';
import matrixSource from '../../shaders/lib/matrix.wgsl?raw';
import realSource from '../../shaders/lib/real.wgsl?raw';
import type { Job } from '../gpu/job';
import type { Kernel } from '../gpu/program';

/** A batch of matrices of one shape. */
export interface MatrixShape {
  count: number;
  rows: number;
  columns: number;
  /** The floats in an entry: two if it is complex. */
  parts: number;
}

/** A view of float32 matrices on the GPU. */
export interface Matrix extends MatrixShape {
  buffer: GPUBuffer;
  /** The first float, and the floats between matrices, between rows and between columns. */
  place: [first: number, matrix: number, row: number, column: number];
  /** What the imaginary parts are multiplied by when they are read. */
  sign: number;
}

export const floatsOf = ({ count, rows, columns, parts }: MatrixShape): number =>
  count * rows * columns * parts;

/** Matrices that follow one another in a buffer, row by row. */
export function packed(buffer: GPUBuffer, { count, rows, columns, parts }: MatrixShape): Matrix {
  const place: Matrix['place'] = [0, rows * columns * parts, columns * parts, parts];
  return { buffer, count, rows, columns, parts, place, sign: 1 };
}

/** Packed matrices with stale contents. */
export function emptyMatrix(
  job: Job,
  like: MatrixShape,
  rows = like.rows,
  columns = like.columns,
): Matrix {
  const shape = { count: like.count, rows, columns, parts: like.parts };
  return packed(job.buffer(4 * floatsOf(shape)), shape);
}

export const uploadMatrix = async (job: Job, shape: MatrixShape, floats: Float32Array) =>
  packed(await job.upload(floats), shape);

/** Of packed matrices. */
export const downloadMatrix = (job: Job, matrix: Matrix): Promise<Float32Array> =>
  job.downloadFloats(matrix.buffer, floatsOf(matrix));

/** The floats of each matrix of a small packed batch. */
export async function downloadRows(job: Job, matrix: Matrix): Promise<number[][]> {
  const [floats, length] = [await downloadMatrix(job, matrix), matrix.place[1]];
  return Array.from({ length: matrix.count }, (_, i) =>
    Array.from(floats.subarray(i * length, (i + 1) * length)),
  );
}

export function transposed(matrix: Matrix): Matrix {
  const [first, next, row, column] = matrix.place;
  return {
    ...matrix,
    rows: matrix.columns,
    columns: matrix.rows,
    place: [first, next, column, row],
  };
}

export const conjugate = (matrix: Matrix): Matrix => ({ ...matrix, sign: -matrix.sign });

export const adjoint = (matrix: Matrix): Matrix => conjugate(transposed(matrix));

export function rowsOf(matrix: Matrix, start: number, rows: number): Matrix {
  const [first, next, row, column] = matrix.place;
  return { ...matrix, rows, place: [first + start * row, next, row, column] };
}

export const columnsOf = (matrix: Matrix, start: number, columns: number): Matrix =>
  transposed(rowsOf(transposed(matrix), start, columns));

/** The real parts on the diagonal, as one row. */
export function diagonalOf(matrix: Matrix): Matrix {
  const [first, next, row, column] = matrix.place;
  return { ...matrix, rows: 1, parts: 1, place: [first, next, 0, row + column] };
}

/** One source, compiled for real entries or for complex ones. */
export function matrixKernel(name: string, source: string): (shape: MatrixShape) => Kernel {
  const real = { name, source: realSource + matrixSource + source };
  const complex = { name: `complex ${name}`, source: complexSource + matrixSource + source };
  return ({ parts }) => (parts === 1 ? real : complex);
}

/** With a matrix for each row, and a row for each matrix. */
export function swapped(matrix: Matrix): Matrix {
  const [first, next, row, column] = matrix.place;
  return { ...matrix, count: matrix.rows, rows: matrix.count, place: [first, row, next, column] };
}
