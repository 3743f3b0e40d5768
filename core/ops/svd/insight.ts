// What the window shows of a decomposition, besides its result.

import { psnrOf } from '../../array/difference';
import { type Axis, countOf } from '../../array/info';
import { regionOf } from '../../array/region';
import { isInteger, toFloat64 } from '../../array/samples';
import type { Source } from '../../array/source';
import { moduli } from '../../array/statistics';
import type { View } from '../../array/view';
import { multiplyOnCpu } from '../../factors/product';
import { rebuilt } from '../../factors/rebuild';
import { fullRank, type Kind, signalOf, tableShape } from '../../factors/unfolding';
import type { Context } from '../operation';
import { arrayOf, compressedOf, meanSquareOf, type Selection } from './approximation';
import type { Decomposition } from './decomposition';
import { rawBytes, type Target } from './goal';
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
  /** Its other factor, which runs along `along`; the modulus, if it is complex. */
  course: number[];
  along: Axis | 'block';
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
  const isTuned = 'meanSquare' in target;
  const lost =
    sum(spectrum.energies.slice(0, first)) +
    (end < fullRank(unfolding) ? errorAt(spectrum, end) : 0);
  const rounding =
    (selection.rounding ?? 0) / samples +
    (isInteger(input.dtype) && lost > 0 ? Math.min(1 / 12, lost / samples) : 0);
  const meanSquare =
    samples <= MOST_MEASURED && first === 0
      ? await meanSquareOf(input, arrayOf(input, from, selection, context), context)
      : isTuned && step
        ? target.meanSquare
        : lost / samples + rounding;

  let size;
  if (end <= from.rank) {
    const quantising = step
      ? { first, end, step }
      : await findStep(input, from, target, [first, isTuned ? from.rank : end]);
    const bytes = await input.facilities.sizeOf(
      compressedOf(input, from, quantising),
      false,
      context.signal,
    );
    size = { bytes, ratio: rawBytes(input) / bytes };
  }
  return {
    ...{
      values: spectrum.energies.map(Math.sqrt),
      fullRank: fullRank(unfolding),
      rank: end,
      skip: first,
      size,
    },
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
  const axis = (['planes', 'blocks'] as Kind[]).includes(kind)
    ? undefined
    : (kind as keyof View['plane']);
  const side = axis && cell[axes.indexOf(axis)] === 1 ? 'coefficients' : 'basis';
  const spans = Object.fromEntries(
    [...axes.slice(0, apart)].map((each) => [each, [plane[each as keyof View['plane']], 1]]),
  );
  const floats = toFloat64(
    await factors.read(side, regionOf({ axes, shape: tableShape(unfolding, side) }, spans)),
  );
  const values = parts === 1 ? floats : moduli(floats);
  const strongest = values.reduce(
    (best, value, i) => (Math.abs(value) > Math.abs(values[best]!) ? i : best),
    0,
  );
  const sign = axis ? Math.sign(values[strongest]!) : 1;
  const info = { ...source.info, ...signalOf(source.info), alpha: false };
  return {
    map: rebuilt({ info, factors, multiply: multiplyOnCpu }),
    plane: axis ? { ...plane, [axis]: strongest } : plane,
    course: Array.from(values, (value) => sign * value),
    along:
      axis ??
      (kind === 'blocks'
        ? 'block'
        : ((axes[cell.findIndex((length) => length > 1)] ?? 'X') as Axis)),
  };
}
