// What the window shows of a decomposition, besides its result.

import { psnrOf } from '../../array/difference';
import { type Axis, countOf, inOrder } from '../../array/info';
import { regionOf } from '../../array/region';
import { isInteger, toFloat64 } from '../../array/samples';
import type { Source } from '../../array/source';
import { partsFrom } from '../../array/parts';
import type { View } from '../../array/view';
import { clamp } from '../../clamp';
import type { Factors } from '../../factors/factors';
import { multiplyOnCpu } from '../../factors/product';
import { rebuilt } from '../../factors/rebuild';
import { fullRank, signalOf, tableShape } from '../../factors/unfolding';
import type { Context } from '../operation';
import { compressedOf, meanSquareOf, type Selection } from './approximation';
import type { Decomposition } from './decomposition';
import { rawBytes, type Target, WHOLE_ROUNDING } from './goal';
import type { Input } from './input';
import { errorAt, sum } from './spectrum';
import { findStep } from './step';

/** A larger array's PSNR is taken from its spectrum. */
const MOST_MEASURED = 2 ** 21;

export interface Summary {
  /** The singular values found so far. With several matrices, the root of the sum of their squares. */
  values: number[];
  fullRank: number;
  rank: number;
  skip: number;
  /** The share of Σσ² in the result. */
  energy: number;
  psnr: number;
  /** Of the compressed file, if all its components have been found. */
  size?: { bytes: number; ratio: number };
}

export interface Component {
  /** The component alone, and the plane in which to show it. */
  map: Source;
  plane: View['plane'];
  /** Its other factor: one block, or values along an axis. Complex ones are given as their modulus. */
  partner: { block: Source } | { along: Axis; values: number[] };
}

export interface Insight {
  summary(context: Context): Promise<Summary>;
  component(index: number, plane: View['plane']): Promise<Component>;
}

export const insightOf = (
  input: Input,
  from: Decomposition,
  target: Target,
  selection: Selection,
): Insight => ({
  summary: (context) => summaryOf(input, from, target, selection, context),
  component: (index, plane) => componentOf(input, from, Math.min(index, from.rank - 1), plane),
});

async function summaryOf(
  input: Input,
  from: Decomposition,
  target: Target,
  selection: Selection,
  context: Context,
): Promise<Summary> {
  const { spectrum, unfolding } = from;
  const { first, end, step } = selection;
  const samples = countOf(unfolding.shape);
  const hasPsnr = 'meanSquare' in target;
  const lost =
    sum(spectrum.energies.slice(0, first)) +
    (end < fullRank(unfolding) ? errorAt(spectrum, end) : 0);
  const rounding =
    (selection.rounding ?? 0) / samples +
    (isInteger(input.dtype) ? clamp(lost / samples, 0, WHOLE_ROUNDING) : 0);
  const meanSquare =
    samples <= MOST_MEASURED && first === 0
      ? await meanSquareOf(input, from, selection, context)
      : lost / samples + rounding;

  let size;
  if (end <= from.rank) {
    const quantising = step
      ? { first, end, step }
      : await findStep(input, from, target, [first, hasPsnr ? from.rank : end]);
    const bytes = await input.facilities.sizeOf(
      compressedOf(input, from, quantising),
      false,
      context.signal,
    );
    size = { bytes, ratio: rawBytes(input) / bytes };
  }
  return {
    values: spectrum.energies.map(Math.sqrt),
    fullRank: fullRank(unfolding),
    rank: end,
    skip: first,
    size,
    energy: 1 - (lost / errorAt(spectrum, 0) || 0),
    psnr: psnrOf(meanSquare, input.peak),
  };
}

/** The map is shown where its course is strongest, so the two have the same sign there. */
async function componentOf(
  { source }: Input,
  from: Decomposition,
  index: number,
  plane: View['plane'],
): Promise<Component> {
  const { unfolding } = from;
  const { kind, axes, cell, apart, parts } = unfolding;
  const factors = from.factors(index, index + 1);
  const info = { ...source.info, ...signalOf(source.info), alpha: false };
  const map = rebuilt({ info, factors, multiply: multiplyOnCpu });
  if (kind === 'blocks') {
    const one = Float32Array.of(1, 0).slice(0, parts);
    const read: Factors['read'] = async (side, region) =>
      side === 'basis' ? factors.read(side, region) : one.slice();
    const { shape } = inOrder({ axes, shape: cell }, info.axes);
    return {
      map,
      plane,
      partner: {
        block: rebuilt({
          info: { ...info, shape },
          factors: { ...factors, read },
          multiply: multiplyOnCpu,
        }),
      },
    };
  }

  const side = kind !== 'planes' && cell[axes.indexOf(kind)] === 1 ? 'coefficients' : 'basis';
  const spans = Object.entries(plane).flatMap(([axis, at]) =>
    axes.slice(0, apart).includes(axis) ? [[axis, [at, 1]]] : [],
  );
  const region = regionOf({ axes, shape: tableShape(unfolding, side) }, Object.fromEntries(spans));
  const floats = toFloat64(await factors.read(side, region));
  const values = Array.from(parts === 1 ? floats : partsFrom(floats, 'magnitude'));
  const strongest = values.reduce(
    (best, value, i) => (Math.abs(value) > Math.abs(values[best]!) ? i : best),
    0,
  );
  const along = (
    kind === 'planes' ? (axes[cell.findIndex((length) => length > 1)] ?? 'Y') : kind
  ) as Axis;
  const partner = { along, values: values.map((value) => Math.sign(values[strongest]!) * value) };
  return { map, plane: kind === 'planes' ? plane : { ...plane, [kind]: strongest }, partner };
}
