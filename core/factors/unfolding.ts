// How an array becomes matrices. It is cut into cells of one shape, and each cell is a column. Along the leading
// `apart` axes, each index has a matrix of its own. Alpha is no part of any.

import {
  type ArrayInfo,
  type Axis,
  countOf,
  inOrder,
  type Layout,
  signalChannels,
} from '../array/info';
import { type PerAxis, type Region, regionOf, spansOf, tileCounts } from '../array/region';
import { partsOf } from '../array/samples';
import type { MatrixShape } from '../matrix/matrix';

export const KINDS = ['planes', 'blocks', 'T', 'Z', 'C'] as const;
export type Kind = (typeof KINDS)[number];

export interface Unfolding extends Layout {
  kind: Kind;
  apart: number;
  cell: number[];
  parts: number;
}

/** A factor's two tables: the coefficients have an entry for each cell, and the basis for each place in a cell. */
export type Side = 'coefficients' | 'basis';
export const SIDES: Side[] = ['coefficients', 'basis'];

/** The parts of the two tables that give a part of the array. */
export type Patch = Record<Side, Region>;

export const signalOf = (info: ArrayInfo): Layout => ({
  axes: info.axes,
  shape: info.shape.map((length, i) => (info.axes[i] === 'C' ? signalChannels(info) : length)),
});

/** A cell is the shorter side of its matrix, so that the basis is small. */
export function unfold(info: ArrayInfo, kind: Kind, block = 1): Unfolding {
  const all = [...info.axes] as Axis[];
  const apart = kind === 'planes' ? all.filter((axis) => !'YX'.includes(axis)) : [];
  const shared = all.filter((axis) => !apart.includes(axis));
  const { axes, shape } = inOrder(signalOf(info), [...apart, ...shared].join(''));
  const cellOf = (sides: PerAxis<number>) =>
    shape.map((length, i) => Math.min(length, sides[axes[i] as Axis] ?? 1));
  const wholeAlong = (along: Axis[]) =>
    cellOf(Object.fromEntries(along.map((axis) => [axis, Infinity])));

  const axis = kind === 'planes' ? 'Y' : kind;
  const [one, other] = [
    wholeAlong([axis as Axis]),
    wholeAlong(shared.filter((each) => each !== axis)),
  ];
  const shorter = countOf(one) <= countOf(other) ? one : other;
  const cell = kind === 'blocks' ? cellOf({ Y: block, X: block, C: Infinity }) : shorter;
  return { kind, axes, shape, apart: apart.length, cell, parts: partsOf(info.dtype) };
}

export const tableShape = ({ shape, cell, apart }: Unfolding, side: Side): number[] =>
  side === 'coefficients'
    ? tileCounts(shape, cell)
    : cell.map((length, i) => (i < apart ? shape[i]! : length));

export function matricesOf(
  unfolding: Unfolding,
  cells = tableShape(unfolding, 'coefficients'),
  places = unfolding.cell,
): MatrixShape {
  const { apart, parts } = unfolding;
  const [rows, columns] = [countOf(places.slice(apart)), countOf(cells.slice(apart))];
  return { count: countOf(cells.slice(0, apart)), rows, columns, parts };
}

/** With those of the cells that overhang. */
export const paddedSamples = (unfolding: Unfolding): number =>
  countOf(tableShape(unfolding, 'coefficients')) * countOf(unfolding.cell);

export const fullRank = (unfolding: Unfolding): number => {
  const { rows, columns } = matricesOf(unfolding);
  return Math.min(rows, columns);
};

/** The index of each matrix that a region of either table touches. */
export function matricesIn({ shape, apart }: Unfolding, region: Region): number[] {
  let indices = [0];
  for (let i = 0; i < apart; i++) {
    const along = Array.from({ length: region.shape[i]! }, (_, at) => region.start[i]! + at);
    indices = indices.flatMap((outer) => along.map((at) => outer * shape[i]! + at));
  }
  return indices;
}

/** The least that gives a region of the array, whose axes are `axes`. */
export function patchOf(unfolding: Unfolding, axes: string, region: Region): Patch {
  const { start, shape } = regionOf(unfolding, spansOf(axes, region));
  const patch: Patch = { coefficients: { start: [], shape: [] }, basis: { start: [], shape: [] } };
  const extend = (side: Side, first: number, last: number) => {
    patch[side].start.push(first);
    patch[side].shape.push(last - first + 1);
  };
  for (const [i, cell] of unfolding.cell.entries()) {
    const last = Math.min(start[i]! + shape[i]!, unfolding.shape[i]!) - 1;
    const first = Math.min(start[i]!, last);
    const [from, to] = [Math.floor(first / cell), Math.floor(last / cell)];
    extend('coefficients', from, to);
    if (i < unfolding.apart) extend('basis', first, last);
    else if (from === to) extend('basis', first % cell, last % cell);
    else extend('basis', 0, cell - 1);
  }
  return patch;
}

/** The region of an array that holds some cells. Channels that come last are cheaper to read all together. */
export function regionOfCells(unfolding: Unfolding, info: Layout, cells: Region): Region {
  const start = cells.start.map((at, i) => at * unfolding.cell[i]!);
  const shape = cells.shape.map((length, i) =>
    Math.min(length * unfolding.cell[i]!, unfolding.shape[i]! - start[i]!),
  );
  return regionOf(info, {
    ...spansOf(unfolding.axes, { start, shape }),
    ...(info.axes.endsWith('C') && { C: undefined }),
  });
}
