// The SVD's work on the GPU.

import type { Product } from '../../factors/product';
import { copyOf } from '../../matrix/entries';
import {
  columnsOf,
  conjugate,
  downloadMatrix,
  type Matrix,
  type MatrixShape,
  swapped,
  transposed,
  uploadMatrix,
} from '../../matrix/matrix';
import { product } from '../../matrix/multiply';
import type { Routine } from '../routine';
import { coefficientsOf, type Need, Solver } from './solver';
import type { Spectrum } from './spectrum';
import { loadWide } from './wide';

interface Request {
  shape: MatrixShape;
  /** The columns in each piece that `read` gives. */
  widths: number[];
  guess: Need;
  excess: number;
}

interface Callbacks {
  read(piece: number): Promise<Float32Array>;
  /** A rank of 0 gives up. */
  need(spectra: Spectrum[]): Promise<Need>;
  stepped(): Promise<void>;
  /** `[component][matrix][column]`, from the column `first`. */
  write(coefficients: { first: number; floats: Float32Array }): Promise<void>;
}

/** `basis` is `[component][matrix][row]`. */
type Found = { spectra: Spectrum[]; basis: Float32Array } | undefined;

export const decomposing: Routine<Request, Callbacks, Found> = {
  name: 'svd decompose',
  async run(job, { shape, widths, guess, excess }, { read, need, stepped, write }) {
    const data = await loadWide(job, shape, widths, read);
    const onStep = () => void stepped().catch(() => {});
    const leading = await new Solver(job, data, excess, onStep).find(guess, need);
    if (leading.basis.rows === 0) return undefined;

    const download = (matrix: Matrix) =>
      job.scope(async () => downloadMatrix(job, await copyOf(job, swapped(matrix))));
    let first = 0;
    await data.forEach(async (block) => {
      const coefficients = await coefficientsOf(job, block, leading);
      for (let at = 0; at < block.columns; at += widths[0]!) {
        const piece = columnsOf(coefficients, at, Math.min(widths[0]!, block.columns - at));
        await write({ first: first + at, floats: await download(piece) });
      }
      first += block.columns;
    });
    return { spectra: leading.spectra, basis: await download(conjugate(leading.basis)) };
  },
};

export const multiplying: Routine<Product, object, Float32Array> = {
  name: 'svd multiply',
  async run(job, { shape, rank, basis, coefficients }) {
    const upload = async (floats: Float32Array, columns: number) =>
      swapped(
        await uploadMatrix(job, { ...shape, count: rank, rows: shape.count, columns }, floats),
      );
    const [left, right] = [
      await upload(basis, shape.rows),
      await upload(coefficients, shape.columns),
    ];
    return downloadMatrix(job, await product(job, transposed(left), right));
  },
};
