// The array that factors stand for, computed as it is read.

import { LARGEST_FLOAT32 } from '../array/convert';
import { type ArrayInfo, countOf, inOrder } from '../array/info';
import { contiguousTile, readInTiles, type Region } from '../array/region';
import { floatFor, isInteger, isMissing, numbersOf, partsOf, type Samples } from '../array/samples';
import type { Computed, Source } from '../array/source';
import { recycle, spareSamples, surrender } from '../array/spares';
import { clamp } from '../clamp';
import type { Factors } from './factors';
import { placesOf, transfer } from './places';
import type { Product } from './product';
import { matricesIn, matricesOf, patchOf, type Unfolding } from './unfolding';

/** Of the result or of the coefficients, whichever is larger. */
const TILE_FLOATS = 2 ** 21;
/** Enough planes to repay reading the coefficients, and few enough for a writer that needs each one whole. */
const MOST_PLANES = 128;

export interface Rebuilding {
  info: ArrayInfo;
  factors: Factors;
  multiply(product: Product): Float32Array | Promise<Float32Array>;
  /** Gives alpha and the missing samples, if there are any. */
  original?: Source;
  /** The result is the original less the factors. */
  subtracts?: boolean;
}

function tileFor(unfolding: Unfolding, info: ArrayInfo, rank: number, within: number[]): number[] {
  const { axes, kind, parts } = unfolding;
  const wanted = inOrder({ axes: info.axes, shape: within }, axes).shape;
  const cell = unfolding.cell.map((length, i) =>
    Math.min(length, kind === axes[i] ? MOST_PLANES : length),
  );
  const rows = countOf(cell.map((length, i) => Math.min(length, wanted[i]!)));
  // In the array's own order, so that a tile holds all of a pixel's channels.
  const grid = wanted.map((length, i) =>
    axes[i] === kind && cell[i]! > 1 ? 1 : Math.ceil(length / cell[i]!),
  );
  const cells = contiguousTile(
    inOrder({ axes, shape: grid }, info.axes).shape,
    TILE_FLOATS / parts / Math.max(rows, rank),
  );
  const sides = inOrder({ axes, shape: cell }, info.axes).shape;
  const tile = cells.map((count, i) => Math.min(count * sides[i]!, within[i]!));
  return info.alpha ? tile.with(-1, within.at(-1)!) : tile;
}

/** In a floating-point type that holds the array's own. */
export function rebuilt({ info, factors, multiply, original, subtracts }: Rebuilding): Computed {
  const { unfolding, rank } = factors;
  const dtype = floatFor(info.dtype);

  async function readTile(region: Region): Promise<Samples> {
    const patch = patchOf(unfolding, info.axes, region);
    const shape = matricesOf(unfolding, patch.coefficients.shape, patch.basis.shape);
    const [basis, coefficients] = [
      await factors.read('basis', patch.basis),
      await factors.read('coefficients', patch.coefficients),
    ];
    const units = weigh(basis, factors, matricesIn(unfolding, patch.basis));
    const product = await multiply({
      ...{ shape, rank, basis, coefficients },
      transfer: surrender(coefficients),
    });
    const values = spareSamples(dtype, countOf(region.shape)) as Float32Array | Float64Array;
    const kept = original && numbersOf(await original.read(region));
    if (subtracts) values.fill(0);
    else if (kept) values.set(kept);
    transfer('into samples', values, product, placesOf(unfolding, info.axes, region, patch), units);
    if (subtracts) for (let i = 0; i < values.length; i++) values[i] = kept![i]! - values[i]!;
    if (values instanceof Float32Array && !isInteger(info.dtype)) limitOverflow(values);
    if (kept) restoreMissing(values, kept, partsOf(dtype));
    for (const spent of [product, kept]) if (spent) recycle(spent);
    return values;
  }

  return {
    info: { ...info, dtype },
    tile: tileFor(unfolding, info, rank, info.shape),
    read: (region) =>
      readInTiles(region, tileFor(unfolding, info, rank, region.shape), dtype, readTile),
  };
}

/** Multiplies the basis by the weights, less a unit for each matrix that keeps the product in float32's range. */
function weigh(basis: Float32Array, { rank, weights }: Factors, matrices: number[]): Float64Array {
  const [count, length] = [weights.length / rank, basis.length / rank / matrices.length];
  return Float64Array.from(matrices, (matrix, i) => {
    let unit = 0;
    for (let k = 0; k < rank; k++) unit = Math.max(unit, weights[k * count + matrix]!);
    for (let k = 0; k < rank && unit > 0; k++) {
      const [weight, first] = [
        weights[k * count + matrix]! / unit,
        (k * matrices.length + i) * length,
      ];
      for (let at = first; at < first + length; at++) basis[at]! *= weight;
    }
    return unit;
  });
}

/** An approximation of a fill value near float32's largest may pass it. */
function limitOverflow(values: Float32Array): void {
  if (!values.includes(Infinity) && !values.includes(-Infinity)) return;
  for (let i = 0; i < values.length; i++)
    values[i] = clamp(values[i]!, -LARGEST_FLOAT32, LARGEST_FLOAT32);
}

function restoreMissing(
  values: Float32Array | Float64Array,
  kept: ArrayLike<number>,
  parts: number,
): void {
  for (let i = 0; i < values.length; i += parts) {
    if (!isMissing(kept, i, parts)) continue;
    values[i] = kept[i]!;
    values[i + parts - 1] = kept[i + parts - 1]!;
  }
}
