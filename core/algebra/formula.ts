// An array that is not computed yet: how each of its samples follows from buffers. One kernel can compute any.

import { countOf } from '../array/info';
import { bytesIn, type Elementwise, type Fold, floatsIn, type Kind } from './elementwise';
import type { Walk } from './graph';
import { denseStrides, joinAxes, ordered, orderOf, rewritten } from './shape';

/** A buffer that is yet to be allocated, or that of an input. */
export interface Slot {
  bytes: number;
}

/** An index that grows evenly along each axis of a formula. */
export interface Place {
  offset: number;
  strides: number[];
}

export type Term = { kind: Kind; args: Term[] } & (
  | { op: 'constant'; value: [re: number, im: number] }
  /** `inner` are its strides along the axes of the fold that it is in. */
  | { op: 'load'; slot: Slot; place: Place; inner: number[] }
  | { op: 'map'; name: Elementwise; letters: string }
  /** Joins every `step`th sample of the axes `shape`, from the one at `place`. It holds no other fold. */
  | { op: 'fold'; name: Fold; shape: number[]; place: Place; step: number }
);

export type Load = Extract<Term, { op: 'load' }>;

export interface Formula {
  shape: number[];
  term: Term;
}

/** A formula that only reads a buffer. */
export interface Stored extends Formula {
  term: Load;
}

/** WebGPU binds 8 buffers. More numbers would not fit a kernel's params, and more terms are slow to compile. */
const [MOST_BUFFERS, MOST_NUMBERS, MOST_TERMS] = [7, 200, 128];

export const loadsOf = (...terms: Term[]): Load[] =>
  ordered(...terms).filter((term) => term.op === 'load');

export const hasFold = ({ term }: Formula): boolean =>
  ordered(term).some(({ op }) => op === 'fold');

export const isStored = (formula: Formula): formula is Stored => formula.term.op === 'load';

function numbersIn(term: Term): number {
  if (term.op === 'map') return 0;
  if (term.op === 'constant') return floatsIn(term.kind);
  const inner = term.op === 'load' ? term.inner : term.shape;
  return 3 + [...term.place.strides, ...inner].filter(Boolean).length;
}

export function fitOneKernel(...terms: Term[]): boolean {
  const all = ordered(...terms);
  return (
    all.length < MOST_TERMS &&
    new Set(loadsOf(...terms).map(({ slot }) => slot)).size <= MOST_BUFFERS &&
    all.reduce((sum, term) => sum + numbersIn(term), 0) <= MOST_NUMBERS
  );
}

/** Roughly the operations that one sample takes. */
export const workOf = ({ term }: Formula): number =>
  ordered(term).reduce(
    (sum, each) =>
      sum +
      (each.op === 'fold' ? (countOf(each.shape) / each.step) * ordered<Term>(each).length : 1),
    0,
  );

/** Room with no gaps. `order` lists its axes from the slowest to the fastest. */
export function roomFor(shape: number[], kind: Kind, order?: number[]): Stored {
  const slot = { bytes: bytesIn({ kind, shape }) };
  const place = { offset: 0, strides: denseStrides(shape, order) };
  return { shape, term: { op: 'load', kind, args: [], slot, place, inner: [] } };
}

/** Whether it is the start of a buffer, with no gaps, and its axes in `order`. */
export function isDense(formula: Formula, order: number[]): formula is Stored {
  if (!isStored(formula)) return false;
  const [{ offset, strides }, dense] = [formula.term.place, denseStrides(formula.shape, order)];
  return (
    offset === 0 && formula.shape.every((length, i) => length === 1 || strides[i] === dense[i])
  );
}

/** The strides of the largest array that it reads. Walking in their order keeps the reads close together. */
export function leadingStrides({ shape, term }: Formula): number[] {
  const reach = (strides: number[]) => countOf(shape.filter((_, i) => strides[i]));
  const all = loadsOf(term).map(({ place }) => place.strides);
  return all.sort((a, b) => reach(b) - reach(a))[0] ?? denseStrides(shape);
}

export function viewOf<F extends Formula>(
  formula: F,
  shape: number[],
  walks: Walk[],
  start: number[] = [],
): F {
  const moved = ({ offset, strides }: Place): Place => ({
    offset: start.reduce((sum, at, axis) => sum + at * strides[axis]!, offset),
    strides: walks.map(({ from, step }, i) => (step && shape[i]! > 1 ? step * strides[from]! : 0)),
  });
  const term = rewritten(formula.term, (each) =>
    'place' in each ? { ...each, place: moved(each.place) } : each,
  );
  return { shape, term } as F;
}

/**
 * Folds some axes, which stay with length 1, into `parts` interleaved parts. Those make a new last axis.
 * The formula must hold no fold.
 */
export function foldOf(formula: Formula, name: Fold, axes: number[], parts: number): Formula {
  const { shape, term } = formula;
  const order = orderOf(leadingStrides(formula)).filter((axis) => axes.includes(axis));
  const joined = joinAxes(
    shape,
    order,
    loadsOf(term).map(({ place }) => place.strides),
  );
  const body = rewritten(term, (each) => {
    if (each.op !== 'load') return each;
    const { offset, strides } = each.place;
    const kept = strides.map((stride, axis) => (axes.includes(axis) ? 0 : stride));
    return {
      ...each,
      place: { offset, strides: [...kept, 0] },
      inner: joined.map(({ axis }) => strides[axis]!),
    };
  });
  return {
    shape: [...shape.map((length, axis) => (axes.includes(axis) ? 1 : length)), parts],
    term: {
      ...{ op: 'fold', name, kind: term.kind, args: [body], step: parts },
      shape: joined.map(({ length }) => length),
      place: { offset: 0, strides: [...shape.map(() => 0), 1] },
    },
  };
}
