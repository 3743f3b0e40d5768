// The names of axes: where they come from, how they are asked for, and when they disagree.

import { input, transpose } from '../../algebra/graph';
import { describeShape } from '../../algebra/shape';
import { type ArrayInfo, asListed, type Axis } from '../../array/info';
import { isComplex } from '../../array/samples';
import { type Label, listOf, Operand, type Value, wholeNumberOf } from './values';

/** An input as users see it, which may not be the order in which it is stored. */
export function operandFor(name: string, info: ArrayInfo, precedence: number): Operand {
  const { axes, shape, dtype, listed, named, ambiguous } = info;
  const stored = input(
    name,
    shape,
    isComplex(dtype) ? 'complex' : dtype === 'bool' ? 'bool' : 'real',
  );
  const otherReading = asListed(info).shape.length === 3 ? 'YXC' : '';
  const labels = ([...listed] as Axis[]).map((axis, i): Label => {
    const basis = named ? 'named' : ambiguous && otherReading[i] !== axis ? 'doubtful' : 'usual';
    return { name: axis, input: name, precedence, basis, start: 0, step: 1 };
  });
  return new Operand(
    transpose(
      stored,
      [...listed].map((axis) => axes.indexOf(axis)),
    ),
    labels,
  );
}

export const namesOf = (labels: Operand['labels']): string =>
  labels.map((label) => label?.name ?? '?').join('');

const doubt = ({ shape }: Operand, { input }: Label) =>
  new Error(
    `the shape ${describeShape(shape)} of ${input} has two readings; name its axes (--axes), or give them by number`,
  );

function axisNamed(operand: Operand, name: string): number {
  const { labels } = operand;
  const axis = labels.findIndex((label) => label?.name === name);
  if (labels[axis]?.basis === 'doubtful') throw doubt(operand, labels[axis]);
  if (axis >= 0) return axis;
  // A file that names no axes, and has just one besides Y and X, may have coils or channels there.
  const third = labels.findIndex((label) => label?.name === 'Z' && label.basis !== 'named');
  if (name === 'C' && third >= 0 && labels.length === 3) return third;
  throw new Error(
    labels.some(Boolean)
      ? `there is no ${name} axis here, only ${namesOf(labels)}; if they are misnamed, name them (--axes)`
      : `there is no ${name} axis here, since these axes have no names; give its number`,
  );
}

/** From a number, a name, several names such as "YX", or a tuple of those. */
export function axesOf(operand: Operand, given: Value): number[] {
  const rank = operand.shape.length;
  const axes = listOf(given).flatMap((each) => {
    if (typeof each === 'string' && each)
      return [...each.toUpperCase()].map((name) => axisNamed(operand, name));
    const axis = wholeNumberOf(each, 'an axis');
    if (axis < -rank || axis >= rank)
      throw new Error(`the shape ${describeShape(operand.shape)} has no axis ${axis}`);
    return (axis + rank) % rank;
  });
  if (new Set(axes).size < axes.length) throw new Error('an axis is given twice');
  return axes;
}

export function axisOf(operand: Operand, given: Value): number {
  const [axis, ...others] = axesOf(operand, given);
  if (axis === undefined || others.length > 0) throw new Error('this takes one axis');
  return axis;
}

/** The last two axes, unless the picture lies in others. */
export function planeAxesOf(operand: Operand): number[] {
  const { labels } = operand;
  const doubtful = labels.find((label) => label?.basis === 'doubtful' && 'YX'.includes(label.name));
  if (doubtful) throw doubt(operand, doubtful);
  const names = namesOf(labels);
  if (names.includes('Y') && names.includes('X') && !/(YX|XY)$/.test(names))
    throw new Error(
      `its axes are ${names}, so the last two are not the picture; say which to use, such as axes="YX"`,
    );
  return axesOf(operand, [-2, -1]);
}

/** Of an array of `shape` that the operands are broadcast to. */
export function labelsAcross(
  operands: Pick<Operand, 'shape' | 'labels'>[],
  shape: number[],
): Operand['labels'] {
  const labels = shape.map((length, i) => {
    const here = operands.flatMap((operand) => {
      const axis = i + operand.shape.length - shape.length;
      return operand.labels[axis] && operand.shape[axis] === length
        ? { ...operand.labels[axis], operand }
        : [];
    });
    here.sort((a, b) => a.precedence - b.precedence);
    const [first = here[0], ...others] = here.filter(({ basis }) => basis === 'named');
    const other = others.find(({ name, input }) => name !== first!.name && input !== first!.input);
    if (other && length > 1) {
      const [one, another] = [first!, other].map(
        ({ input, operand }) =>
          `${namesOf(operand.labels)} ${describeShape(operand.shape)} of ${input}`,
      );
      throw new Error(
        `the axes ${one} and ${another} would put ${first!.name} against ${other.name}; line them up with None or transpose`,
      );
    }
    return first?.operand.labels[i + first.operand.shape.length - shape.length];
  });
  return withoutRepeats(labels);
}

export const withoutRepeats = (labels: Operand['labels']): Operand['labels'] =>
  labels.map((label) =>
    labels.filter((other) => other?.name === label?.name).length > 1 ? undefined : label,
  );
