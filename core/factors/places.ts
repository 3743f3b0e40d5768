// Where each sample of a region lies in the packed matrices of a patch.

import { countOf } from '../array/info';
import type { Region } from '../array/region';
import { matricesOf, type Patch, type Unfolding } from './unfolding';

/** Marks a sample that the patch does not hold, and stays negative when places are added to it. */
const NOWHERE = -(2 ** 28);
const SHORTEST_LINE = 64;

/** The region as lines of equal length. A value belongs to its line, plus its position in the line. */
interface Sums {
  lines: Int32Array;
  along: Int32Array;
}

/** Every sum of one entry from each list, with the last list varying fastest. */
function sumsOf(lists: Int32Array[]): Int32Array {
  return lists.reduce((outer, list) => {
    const sums = new Int32Array(outer.length * list.length);
    for (let i = 0, at = 0; i < outer.length; i++)
      for (let j = 0; j < list.length; j++) sums[at++] = outer[i]! + list[j]!;
    return sums;
  }, Int32Array.of(0));
}

/** For each float of a region: its index in the patch's matrices, and which of them it is in. Negative if in none.
 * If `isRun`, each line lies unbroken in one matrix. */
export function placesOf(unfolding: Unfolding, axes: string, region: Region, patch: Patch) {
  const { apart, cell } = unfolding;
  const { coefficients, basis } = patch;
  const { rows, columns, parts } = matricesOf(unfolding, coefficients.shape, basis.shape);
  const [cellSteps, placeSteps] = [coefficients, basis].map(({ shape }) =>
    shape.map((_, i) => countOf(shape.slice(i + 1, i < apart ? apart : undefined))),
  ) as [number[], number[]];

  /** How far each index along an axis moves a sample, in matrices and in floats. */
  const moves = [...axes].map((name, i) => {
    const [axis, length] = [unfolding.axes.indexOf(name), region.shape[i]!];
    const [matrices, floats] = [
      new Int32Array(length).fill(NOWHERE),
      new Int32Array(length).fill(NOWHERE),
    ];
    for (
      let j = 0, index = region.start[i]!;
      j < length && index < unfolding.shape[axis]!;
      j++, index++
    ) {
      const at = Math.floor(index / cell[axis]!) - coefficients.start[axis]!;
      if (at < 0 || at >= coefficients.shape[axis]!) continue;
      const cells = at * cellSteps[axis]!;
      const row = ((index % cell[axis]!) - basis.start[axis]!) * placeSteps[axis]!;
      matrices[j] = axis < apart ? cells : 0;
      floats[j] = (axis < apart ? cells * rows * columns : row * columns + cells) * parts;
    }
    return [matrices, floats];
  });
  const split = Math.max(
    0,
    region.shape.findLastIndex((_, i) => countOf(region.shape.slice(i)) >= SHORTEST_LINE),
  );
  const sumsFor = (kind: 0 | 1): Sums => {
    const lists = moves.map((along) => along[kind]!);
    return {
      lines: sumsOf(lists.slice(0, split)),
      along: sumsOf([...lists.slice(split), Int32Array.of(0, kind).slice(0, parts)]),
    };
  };
  const [matrices, floats] = [sumsFor(0), sumsFor(1)];
  const isRun = floats.along.every(
    (at, i) => at === floats.along[0]! + i && at >= 0 && matrices.along[i] === 0,
  );
  return { matrices, floats, isRun };
}

type Places = ReturnType<typeof placesOf>;
type Numbers = ArrayLike<number> & Record<number, number>;

function copyRun(
  from: Numbers,
  first: number,
  to: Numbers,
  at: number,
  length: number,
  gain: number,
): void {
  for (let i = 0; i < length; i++) to[at + i] = from[first + i]! * gain;
}

/** Copies between a region's samples and the matrices, times a gain for each matrix. A sample in none is left alone. */
export function transfer(
  way: 'into matrices' | 'into samples',
  samples: Numbers,
  packed: Float32Array,
  { floats: { lines, along }, matrices, isRun }: Places,
  gains: Float64Array,
): void {
  const [packs, matrixAlong] = [way === 'into matrices', matrices.along];
  for (let line = 0; line < lines.length; line++) {
    const float = lines[line]!;
    const matrix = matrices.lines[line]!;
    const first = line * along.length;
    if (float < 0) continue;
    if (isRun && packs)
      copyRun(samples, first, packed, float + along[0]!, along.length, gains[matrix]!);
    else if (isRun)
      copyRun(packed, float + along[0]!, samples, first, along.length, gains[matrix]!);
    else {
      for (let j = 0; j < along.length; j++) {
        const at = float + along[j]!;
        if (at < 0) continue;
        const gain = gains[matrix + matrixAlong[j]!]!;
        if (packs) packed[at] = samples[first + j]! * gain;
        else samples[first + j] = packed[at]! * gain;
      }
    }
  }
}
