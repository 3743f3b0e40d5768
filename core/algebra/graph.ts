// A calculation as plain data. Building one checks its shapes and types, and needs no GPU.

import { AXES, countOf } from '../array/info';
import type { Region } from '../array/region';
import { type Elementwise, type Fold, type Kind, signatureOf } from './elementwise';
import { broadcastShape, describeShape, indicesOf, isSame } from './shape';

/** An axis of a view goes along the axis `from` of its argument. With a step of 0 it repeats. */
export interface Walk {
  from: number;
  step: number;
}

/** Where a piece goes in a larger array. The steps are positive. */
export interface Placement {
  start: number[];
  steps: number[];
}

export type Node = { shape: number[]; kind: Kind; args: Node[] } & (
  | { op: 'input'; name: string; start: number[] }
  | { op: 'constant'; value: [re: number, im: number] }
  /** Its arguments have its own shape. */
  | { op: 'map'; name: Elementwise; letters: string }
  | { op: 'view'; start: number[]; walks: Walk[] }
  | { op: 'reshape' }
  /** Over the axes that are longer in its argument. */
  | { op: 'reduce'; name: Fold }
  | { op: 'fft'; axis: number; inverse: boolean; gain: number }
  /** Later arguments cover earlier ones, and together they cover all of it. */
  | { op: 'paste'; places: Placement[] }
  /** Its arguments have its own leading axes. */
  | { op: 'product' }
);

export type NodeOf<Op> = Extract<Node, { op: Op }>;

export const REPEAT: Walk = { from: -1, step: 0 };
export const along = (from: number): Walk => ({ from, step: 1 });
export const zerosFor = (shape: number[]): number[] => shape.map(() => 0);

function withinRank(shape: number[]): number[] {
  if (shape.length <= AXES.length) return shape;
  throw new Error(`${describeShape(shape)} has ${shape.length} axes; the limit is ${AXES.length}`);
}

export function input(name: string, shape: number[], kind: Kind): Node {
  return { op: 'input', name, start: zerosFor(shape), shape: withinRank(shape), kind, args: [] };
}

export function constant(re: number, im?: number): Node {
  const kind = im === undefined ? 'real' : 'complex';
  return { op: 'constant', value: [re, im ?? 0], shape: [], kind, args: [] };
}

export function view(arg: Node, shape: number[], walks: Walk[], start = zerosFor(arg.shape)): Node {
  const isAll =
    isSame(shape, arg.shape) && walks.every(({ from, step }, i) => from === i && step === 1);
  return isAll
    ? arg
    : { op: 'view', start, walks, shape: withinRank(shape), kind: arg.kind, args: [arg] };
}

export const block = (arg: Node, { start, shape }: Region): Node =>
  view(arg, shape, indicesOf(shape).map(along), start);

/** It may leave out axes of length 1. */
export const transpose = (arg: Node, order: number[]): Node =>
  view(
    arg,
    order.map((axis) => arg.shape[axis]!),
    order.map(along),
  );

export function broadcast(arg: Node, shape: number[]): Node {
  if (!isSame(broadcastShape([arg.shape, shape]), shape))
    throw new Error(`the shape ${describeShape(arg.shape)} does not fit ${describeShape(shape)}`);
  const added = shape.length - arg.shape.length;
  const walks = shape.map((length, i) =>
    arg.shape[i - added] === length ? along(i - added) : REPEAT,
  );
  return view(arg, shape, walks);
}

export function map(name: Elementwise, ...args: Node[]): Node {
  const shape = broadcastShape(args.map((arg) => arg.shape));
  const { letters, kind } = signatureOf(
    name,
    args.map((arg) => arg.kind),
  );
  const widened = args.map((arg, i) => broadcast(letters[i] === 'c' ? asComplex(arg) : arg, shape));
  return { op: 'map', name, letters, shape, kind, args: widened };
}

export const asComplex = (arg: Node): Node =>
  arg.kind === 'complex' ? arg : map('complex', arg, constant(0));

export const asTruth = (arg: Node): Node =>
  arg.kind === 'bool' ? arg : map('unequal', arg, constant(0));

export function reshape(arg: Node, shape: number[]): Node {
  if (countOf(shape) !== countOf(arg.shape))
    throw new Error(`the shape ${describeShape(arg.shape)} cannot become ${describeShape(shape)}`);
  const long = (lengths: number[]) => lengths.filter((length) => length > 1);
  if (!isSame(long(shape), long(arg.shape)))
    return { op: 'reshape', shape: withinRank(shape), kind: arg.kind, args: [arg] };
  const axes = indicesOf(arg.shape).filter((axis) => arg.shape[axis]! > 1);
  return view(
    arg,
    shape,
    shape.map((length) => (length > 1 ? along(axes.shift()!) : REPEAT)),
  );
}

/** The axes stay, with length 1. */
export function reduce(name: Fold, arg: Node, axes: number[]): Node {
  const shape = arg.shape.map((length, i) => (axes.includes(i) ? 1 : length));
  const { kind } = signatureOf(name, [arg.kind, arg.kind]);
  return isSame(shape, arg.shape) ? arg : { op: 'reduce', name, shape, kind, args: [arg] };
}

export const reducedAxes = ({ shape, args }: Node): number[] =>
  indicesOf(shape).filter((axis) => shape[axis] !== args[0]!.shape[axis]);

/** Σ x[j] exp(∓2πi jk / n) along one axis, times `gain`. */
export function fft(arg: Node, axis: number, inverse: boolean, gain: number): Node {
  const args = [asComplex(arg)];
  if (arg.shape[axis] === 1) return args[0]!;
  return { op: 'fft', axis, inverse, gain, shape: arg.shape, kind: 'complex', args };
}

export const placedAt = (start: number[]): Placement => ({ start, steps: start.map(() => 1) });

/** `base` with `piece`, which has as many axes, written into it. */
export function overwrite(base: Node, piece: Node, place: Placement): Node {
  if (piece.kind === 'complex' && base.kind !== 'complex')
    throw new Error('a real array cannot hold complex values; add 0j to it first');
  const cast = { bool: asTruth, real: (node: Node) => node, complex: asComplex }[base.kind];
  const places = [placedAt(zerosFor(base.shape)), place];
  return { op: 'paste', places, shape: base.shape, kind: base.kind, args: [base, cast(piece)] };
}

/** Each sample moves up each axis by its shift, and round the end. */
export function roll(arg: Node, shifts: number[]): Node {
  let pieces = [{ from: [] as number[], to: [] as number[], shape: [] as number[] }];
  for (const [axis, length] of arg.shape.entries()) {
    const shift = shifts[axis]! % length;
    const runs = [
      [0, shift, length - shift],
      [length - shift, 0, shift],
    ].filter((run) => run[2]);
    pieces = pieces.flatMap(({ from, to, shape }) =>
      runs.map(([a, b, count]) => ({
        from: [...from, a!],
        to: [...to, b!],
        shape: [...shape, count!],
      })),
    );
  }
  const args = pieces.map(({ from, shape }) => block(arg, { start: from, shape }));
  const places = pieces.map(({ to }) => placedAt(to));
  return { op: 'paste', places, shape: arg.shape, kind: arg.kind, args };
}

/** Of the matrices in the last two axes. A vector is a row on the left, and a column on the right. */
export function product(a: Node, b: Node): Node {
  const whole = [a.shape, b.shape];
  if (a.shape.length === 0 || a.shape.at(-1) !== (b.shape.at(-2) ?? b.shape[0])) {
    throw new Error(
      `the shapes ${whole.map(describeShape).join(' and ')} do not match as matrices: the first must have a column for each row of the second`,
    );
  }
  const [isRow, isColumn] = [a.shape.length === 1, b.shape.length === 1];
  const sides = [
    isRow ? reshape(a, [1, ...a.shape]) : a,
    isColumn ? reshape(b, [...b.shape, 1]) : b,
  ];
  const batch = broadcastShape(
    sides.map(({ shape }) => shape.slice(0, -2)),
    whole,
  );
  const kind = a.kind === 'complex' || b.kind === 'complex' ? 'complex' : 'real';
  const args = sides.map((side) =>
    broadcast(kind === 'complex' ? asComplex(side) : side, [...batch, ...side.shape.slice(-2)]),
  );
  const [rows, columns] = [args[0]!.shape.at(-2)!, args[1]!.shape.at(-1)!];
  return reshape({ op: 'product', shape: [...batch, rows, columns], kind, args }, [
    ...batch,
    ...(isRow ? [] : [rows]),
    ...(isColumn ? [] : [columns]),
  ]);
}
