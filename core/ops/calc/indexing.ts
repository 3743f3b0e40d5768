// a[2:5, :, 0], and giving it a value.

import { broadcast, overwrite, REPEAT, reshape, view, type Walk } from '../../algebra/graph';
import { describeShape, indicesOf, isSame } from '../../algebra/shape';
import { elementwise } from './arithmetic';
import { labelsAcross } from './axes';
import { ELLIPSIS } from './syntax';
import { listOf, Operand, operandOf, Slice, type Value, wholeNumberOf } from './values';

/** What is taken of one axis. */
interface Run {
  start: number;
  step: number;
  length: number;
}

/** Unlike NumPy, it refuses bounds that are reversed or out of range, and does not cut them to fit. */
function runOf(item: Value, length: number, outside: (what: string) => Error): Run {
  const counted = (at: number) => (at < 0 ? at + length : at);
  if (!(item instanceof Slice)) {
    const start = counted(wholeNumberOf(item, 'an index'));
    if (start < 0 || start >= length) throw outside(`the index ${String(item)} is outside`);
    return { start, step: 1, length: 1 };
  }
  const bounds = item.bounds.map((bound) =>
    bound === null ? undefined : wholeNumberOf(bound, 'a bound'),
  );
  const [from, to, step = 1] = bounds;
  if (step === 0) throw new Error('a step cannot be 0');
  const [start, end] = [from, to].map((at) => (at === undefined ? at : counted(at)));
  const first = step > 0 ? (start ?? 0) : Math.min(start ?? length, length - 1);
  const count = Math.ceil(((end ?? (step > 0 ? length : -1)) - first) / step);
  const block = `the block ${bounds.map((bound) => bound ?? '').join(':')}`;
  if ([start, end].some((at = 0) => at < 0 || at > length))
    throw outside(`${block} is out of range for`);
  if (count <= 0) throw outside(`${block} is reversed or empty on`);
  return { start: first, step, length: count };
}

/** A run for each axis of the array, and for each axis of the part the axis that it goes along, or −1. */
function selection({ shape }: Operand, index: Value): { runs: Run[]; axes: number[] } {
  const given = listOf(index);
  if (given.some((item) => item instanceof Operand || Array.isArray(item)))
    throw new Error(
      'an array or a list cannot be an index here; use where(mask, x, y), or a[mask] = number',
    );
  const spare = shape.length - given.filter((item) => item !== null && item !== ELLIPSIS).length;
  if (spare < 0)
    throw new Error(`there are too many indices for the shape ${describeShape(shape)}`);
  if (given.filter((item) => item === ELLIPSIS).length > 1)
    throw new Error('only one ... may be given');
  const items = (given.includes(ELLIPSIS) ? given : [...given, ELLIPSIS]).flatMap(
    (item): Value[] => (item === ELLIPSIS ? Array(spare).fill(new Slice([])) : [item as Value]),
  );
  const [runs, axes]: [Run[], number[]] = [[], []];
  for (const item of items) {
    const axis = item === null ? -1 : runs.length;
    const outside = (what: string) =>
      new Error(`${what} axis ${axis} of the shape ${describeShape(shape)}`);
    if (item !== null) runs.push(runOf(item, shape[axis]!, outside));
    if (typeof item !== 'number') axes.push(axis);
  }
  return { runs, axes };
}

export function partOf(whole: Value, index: Value): Value {
  if (Array.isArray(whole)) {
    const { start, step, length } = runOf(
      index,
      whole.length,
      (what) => new Error(`${what} a tuple of ${whole.length}`),
    );
    return index instanceof Slice
      ? Array.from({ length }, (_, i) => whole[start + i * step]!)
      : whole[start]!;
  }
  const array = operandOf(whole);
  const { runs, axes } = selection(array, index);
  const walks = axes.map((from): Walk => (from < 0 ? REPEAT : { from, step: runs[from]!.step }));
  const node = view(
    array.node,
    axes.map((axis) => runs[axis]?.length ?? 1),
    walks,
    runs.map(({ start }) => start),
  );
  const labels = array.labels.map(
    (label, i) =>
      label && {
        ...label,
        start: label.start + label.step * runs[i]!.start,
        step: label.step * runs[i]!.step,
      },
  );
  const [cut, kept] = [array.viewedAs(array.node, labels), axes.map((axis) => labels[axis])];
  return axes.length > 0 ? cut.viewedAs(node, kept) : cut.with(node, kept);
}

/** a[mask] = number. The mask covers the first axes. */
function masked(array: Operand, mask: Operand, value: Operand): Operand {
  if (mask.node.kind !== 'bool') throw new Error('a mask must be true or false, such as a > 0');
  if (!isSame(mask.shape, array.shape.slice(0, mask.shape.length)))
    throw new Error(
      `the shapes ${describeShape(array.shape)} and ${describeShape(mask.shape)} do not match`,
    );
  if (value.shape.length > 0)
    throw new Error('a mask takes a single number; use where(mask, x, y)');
  const spread = partOf(mask, [ELLIPSIS, ...array.shape.slice(mask.shape.length).map(() => null)]);
  return withPart(array, ELLIPSIS, elementwise('where', spread, value, array));
}

export function withPart(whole: Value, index: Value, given: Value): Operand {
  const [array, value] = [operandOf(whole), operandOf(given)];
  if (index instanceof Operand) return masked(array, index, value);
  const { runs } = selection(array, index);
  const part = partOf(array, index) as Operand;
  const extra = value.shape.findIndex(
    (length, i) => length > 1 || value.shape.length - i <= part.shape.length,
  );
  const filled = broadcast(
    reshape(value.node, extra < 0 ? [] : value.shape.slice(extra)),
    part.shape,
  );
  labelsAcross([part, value], part.shape);

  // A piece is placed forwards, so one for a backward run is turned round.
  const lengths = runs.map(({ length }) => length);
  const last = runs.map(({ step, length }) => (step < 0 ? length - 1 : 0));
  const walks = indicesOf(runs).map((from) => ({ from, step: Math.sign(runs[from]!.step) }));
  const piece = view(reshape(filled, lengths), lengths, walks, last);
  const start = runs.map(({ start, step }, i) => start + step * last[i]!);
  return array.with(
    overwrite(array.node, piece, { start, steps: runs.map(({ step }) => Math.abs(step)) }),
  );
}
