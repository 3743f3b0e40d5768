// The 8-point transforms of a patch's rows and columns. Each is a list of basis vectors of length 1.

import { dot } from '../../array/vector';
import { cosines } from '../../noise/spectrum';

export const SIDE = 8;

export interface Basis {
  name: string;
  forward: number[][];
  /** For each sample, what each coefficient adds to it. */
  inverse: number[][];
}

const each = <T>(make: (i: number) => T): T[] => Array.from({ length: SIDE }, (_, i) => make(i));
const transposed = (rows: number[][]) => each((i) => rows.map((row) => row[i]!));

export const DCT: Basis = {
  name: 'DCT',
  forward: cosines(SIDE),
  inverse: transposed(cosines(SIDE)),
};

/** On a periodic line of 8, the spline wavelet "bior1.5" is Haar's with one lifting step of this size. */
const LIFT = 22 / 128;

function splineWavelet(): Basis {
  const haar = (start: number, half: number) =>
    each((i) => [1, -1][Math.floor((i - start) / half)] ?? 0);
  const plus = (vector: number[], terms: number[][], weightOf: (term: number[]) => number) =>
    each((i) => terms.reduce((sum, term) => sum + weightOf(term) * term[i]!, vector[i]!));
  const coarse = [each(() => 1), haar(0, 4), haar(0, 2), haar(4, 2)];
  const fine = [0, 2, 4, 6].map((start) => haar(start, 1));
  /** How much of a fine wavelet goes into a coarse vector, whose pairs of samples each take from both neighbours. */
  const lifted = (into: number[], wavelet: number[]) => {
    const at = wavelet.indexOf(1);
    return LIFT * (into[(at + 6) % SIDE]! - into[(at + 2) % SIDE]!);
  };
  const analysing = [...coarse.map((row) => plus(row, fine, (term) => lifted(row, term))), ...fine];
  const duals = [
    ...coarse,
    ...fine.map((row) => plus(row, coarse, (term) => (-2 * lifted(term, row)) / dot(term, term))),
  ];
  const forward = analysing.map((row) => row.map((value) => value / Math.hypot(...row)));
  return {
    name: 'wavelet',
    forward,
    inverse: transposed(duals.map((row, k) => row.map((value) => value / dot(row, forward[k]!)))),
  };
}

export const WAVELET = splineWavelet();
