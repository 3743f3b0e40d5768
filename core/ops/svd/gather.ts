import type { Region } from '../../array/region';
import { isMissing, numbersOf } from '../../array/samples';
import { recycle, spareSamples } from '../../array/spares';
import { placesOf, transfer } from '../../factors/places';
import { matricesIn, matricesOf, regionOfCells, type Unfolding } from '../../factors/unfolding';
import { floatsOf, type MatrixShape } from '../../matrix/matrix';
import type { Input } from './input';

/** Some cells of the input as packed matrices, each divided by its unit. */
export async function gather(
  { source, hasMissing }: Input,
  unfolding: Unfolding,
  cells: Region,
  units: number[],
): Promise<Float32Array> {
  const { axes, cell } = unfolding;
  const region = regionOfCells(unfolding, source.info, cells);
  const patch = { coefficients: cells, basis: { start: cell.map(() => 0), shape: cell } };
  const gains = Float64Array.from(matricesIn(unfolding, cells), (matrix) => 1 / units[matrix]!);
  const samples = numbersOf(await source.read(region));
  const shape = matricesOf(unfolding, cells.shape);
  const out = spareSamples('float32', floatsOf(shape)) as Float32Array;
  const hasGaps = hasMissing || unfolding.shape.some((length, i) => length % cell[i]! > 0);
  if (hasGaps) out.fill(NaN);

  transfer(
    'into matrices',
    samples,
    out,
    placesOf(unfolding, source.info.axes, region, patch),
    gains,
  );
  recycle(samples);
  const period = unfolding.kind === 'blocks' && axes.endsWith('C') ? cell.at(-1)! : 1;
  if (hasGaps) fillGaps(out, shape, period, hasMissing);
  return out;
}

/**
 * A missing sample, or one past the array's edge, takes the last value of its channel before it in its cell, or else
 * the next one, or else 0. A channel comes again every `period` rows.
 */
function fillGaps(
  floats: Float32Array,
  { count, rows, columns, parts }: MatrixShape,
  period: number,
  hasMissing: boolean,
): void {
  const width = columns * parts;
  // A cell that overhangs lacks its last sample.
  const gapped: number[] = [];
  for (let at = 0; at < width; at += parts)
    if (hasMissing || isMissing(floats, (rows - 1) * width + at, parts)) gapped.push(at);
  const fill = (row: number, from?: number) => {
    for (const offset of gapped) {
      const i = row * width + offset;
      if (!isMissing(floats, i, parts)) continue;
      for (let at = i; at < i + parts; at++)
        floats[at] = from === undefined ? 0 : floats[at + (from - row) * width]!;
    }
  };
  for (let top = 0; top < count * rows; top += rows) {
    for (let row = top + period; row < top + rows; row++) fill(row, row - period);
    for (let row = top + rows - 1; row >= top; row--)
      fill(row, row + period < top + rows ? row + period : undefined);
  }
}
