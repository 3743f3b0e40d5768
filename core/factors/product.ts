// The product of factors on the CPU. Reading a compressed file needs no GPU, as reading any other does not.

import { spareSamples } from '../array/spares';
import { floatsOf, type MatrixShape } from '../matrix/matrix';

/** The factors are `[component][matrix][row or column]`, and the result is packed matrices of `shape`. */
export interface Product {
  shape: MatrixShape;
  rank: number;
  basis: Float32Array;
  coefficients: Float32Array;
  /** What may be moved to the thread that multiplies. */
  transfer?: ArrayBuffer[];
}

/** The columns that are gathered at once: a few cache lines of each component. */
const BAND = 64;

/**
 * Works on 4×4 entries at a time, and passes over the zeros that end most quantised columns. A complex product
 * is the real one with twice the components, of which every second is turned by i.
 */
export function multiplyOnCpu({ shape, rank, basis, coefficients }: Product): Float32Array {
  const { count, rows, parts } = shape;
  const [width, depth] = [shape.columns * parts, rank * parts];
  const out = spareSamples('float32', floatsOf(shape)) as Float32Array;
  const left = new Float64Array(4 * Math.ceil(rows / 4) * depth);
  const right = new Float64Array(BAND * depth);
  const ends = new Int32Array(BAND / 4);
  const strip = new Float32Array(4 * BAND);

  for (let matrix = 0; matrix < count; matrix++) {
    for (let k = 0; k < depth; k++) {
      const first = (Math.floor(k / parts) * count + matrix) * rows * parts + (k % parts);
      for (let row = 0; row < rows; row++)
        left[(row & ~3) * depth + 4 * k + (row & 3)] = basis[first + row * parts]!;
    }
    for (let start = 0; start < width; start += BAND) {
      const band = Math.min(BAND, width - start);
      ends.fill(0);
      for (let k = 0; k < depth; k++) {
        const [first, turn] = [(Math.floor(k / parts) * count + matrix) * width + start, k % parts];
        for (let i = 0; i < band; i++) {
          const value = coefficients[first + (i ^ turn)]!;
          right[(i & ~3) * depth + 4 * k + (i & 3)] = turn & ~i ? -value : value;
          if (value !== 0) ends[i >> 2] = k + 1;
        }
      }
      for (let row = 0; row < rows; row += 4) {
        for (let i = 0; i < band; i += 4)
          sumBlock(left, row * depth, right, i * depth, ends[i >> 2]!, strip, i);
        for (let line = 0; line < Math.min(4, rows - row); line++) {
          const to = (matrix * rows + row + line) * width + start;
          for (let i = 0; i < band; i++) out[to + i] = strip[line * BAND + i]!;
        }
      }
    }
  }
  return out;
}

// prettier-ignore
function sumBlock(left: Float64Array, i: number, right: Float64Array, j: number, depth: number, out: Float32Array, at: number): void {
  for (let half = 0; half < 2; half++, at += 2 * BAND) {
    let a0 = 0, a1 = 0, a2 = 0, a3 = 0, b0 = 0, b1 = 0, b2 = 0, b3 = 0;
    // Unless told that they are whole, V8 keeps these as floats, which takes twice as long.
    for (let p = (i + 2 * half) | 0, q = j | 0, end = (j + 4 * depth) | 0; q < end; p += 4, q += 4) {
      const a = left[p]!, b = left[p + 1]!;
      const x0 = right[q]!, x1 = right[q + 1]!, x2 = right[q + 2]!, x3 = right[q + 3]!;
      a0 += a * x0; a1 += a * x1; a2 += a * x2; a3 += a * x3;
      b0 += b * x0; b1 += b * x1; b2 += b * x2; b3 += b * x3;
    }
    out[at] = a0; out[at + 1] = a1; out[at + 2] = a2; out[at + 3] = a3;
    out[at + BAND] = b0; out[at + BAND + 1] = b1; out[at + BAND + 2] = b2; out[at + BAND + 3] = b3;
  }
}
