import { renamed } from './calibration';
import type { Metadata } from './metadata';
import { type Dtype, isComplex } from './samples';

export const AXES = ['T', 'Z', 'Y', 'X', 'C'] as const;
export type Axis = (typeof AXES)[number];

/** A block of samples whose last axis varies fastest. */
export interface Layout {
  /** One letter of `AXES` for each length in `shape`. */
  axes: string;
  shape: number[];
}

export interface ArrayInfo extends Layout {
  dtype: Dtype;
  /** The first three channels are red, green and blue. */
  rgb: boolean;
  /** The last channel is opacity. */
  alpha: boolean;
  /**
   * The axes in the order that the format's own programs give them, and so the order that users see. A
   * NIfTI is listed as XYZT, though it is stored and worked on as TZYX.
   */
  listed: string;
  /** The file or the user has named the axes. */
  named: boolean;
  /** The axes are not named and the shape has two readings. */
  ambiguous: boolean;
  /** Its T axis holds diffusion directions, not times. */
  diffusion?: boolean;
  /** The lengths of the pieces that the file unpacks whole. */
  block?: Partial<Record<Axis, number>>;
  metadata: Metadata;
}

export const countOf = (shape: number[]): number => shape.reduce((a, b) => a * b, 1);

/** How many samples come before a position. */
export const indexOf = (shape: number[], position: number[]): number =>
  shape.reduce((index, length, i) => index * length + position[i]!, 0);

export const positionOf = (shape: number[], index: number): number[] =>
  shape.map((length, i) => Math.floor(index / countOf(shape.slice(i + 1))) % length);

/** The length of an axis; an absent axis has length 1. */
export const lengthOf = ({ axes, shape }: Layout, axis: Axis): number =>
  shape[axes.indexOf(axis)] ?? 1;

/** The number of samples from one index of an axis to the next. */
export const strideOf = ({ axes, shape }: Layout, axis: Axis): number =>
  countOf(shape.slice(axes.indexOf(axis) + 1));

/** Whether the channels are parts of one picture, and not each a picture of its own. */
export const isPicture = ({ rgb, alpha }: Pick<ArrayInfo, 'rgb' | 'alpha'>): boolean =>
  rgb || alpha;

/** The number of channels, less alpha. */
export const signalChannels = (info: ArrayInfo): number => lengthOf(info, 'C') - Number(info.alpha);

/** The same lengths on other axes. One that the layout lacks has length 1. */
export const inOrder = (layout: Layout, axes: string): Layout => ({
  axes,
  shape: ([...axes] as Axis[]).map((axis) => lengthOf(layout, axis)),
});

export const asListed = (info: Layout & { listed: string }): Layout => inOrder(info, info.listed);

/** The axes longer than 1, which alone decide the order of the samples. */
export const longAxes = ({ axes, shape }: Layout): string =>
  [...axes].filter((_, i) => shape[i]! > 1).join('');

/** The letters of `order` that are among `axes`. */
export const among = (order: string, axes: string): string =>
  [...order].filter((axis) => axes.includes(axis)).join('');

export const backwards = (axes: string): string => [...axes].reverse().join('');

/** An array whose first axis varies fastest, as in Fortran, MATLAB and NIfTI. */
export const columnMajor = (info: ArrayInfo): ArrayInfo => ({
  ...info,
  ...inOrder(info, backwards(info.axes)),
});

/** Describes an array from a file that names its axes. */
export function namedArray(
  { axes, shape }: Layout,
  dtype: Dtype,
  rest: Partial<ArrayInfo> = {},
): ArrayInfo {
  if (!shape.every((length) => Number.isSafeInteger(length) && length > 0))
    throw new Error(`it holds no samples: its shape is ${shape.join('×')}`);
  const usual = { listed: axes, rgb: false, alpha: false, named: true, ambiguous: false };
  return { axes, shape, dtype, ...usual, metadata: {}, ...rest };
}

/** Describes an array from a file that does not. `axes` is what the format's users would assume. */
export function unnamedArray(
  shape: number[],
  dtype: Dtype,
  axes = shape.length === 5 ? 'TZCYX' : 'TZYX'.slice(4 - shape.length),
): ArrayInfo {
  if (shape.length > AXES.length) throw new Error(`it has ${shape.length} axes; the limit is 5`);
  const mayBeColour = shape.length === 3 && (shape[2] === 3 || shape[2] === 4);
  const ambiguous = mayBeColour || shape.length === 5;
  return namedArray({ axes, shape }, dtype, { named: false, ambiguous });
}

/**
 * Names the axes, in their listed order. Three or four channels that newly come last are RGB or RGBA in
 * a single picture, and in a stack of bytes. In other stacks they are more likely to be measurements.
 */
export function withAxes(info: ArrayInfo, listed: string): ArrayInfo {
  const { shape } = asListed(info);
  if (listed.length !== shape.length)
    throw new Error(`the axes ${listed} do not fit its shape, ${shape.join('×')}`);
  const known = { ...info, named: true, ambiguous: false };
  if (listed === info.listed) return known;
  const mayBeColour = /[TZ]/.test(listed) ? info.dtype === 'uint8' : !isComplex(info.dtype);
  const channels = listed.endsWith('C') && mayBeColour ? shape.at(-1) : 0;
  const keepsChannels = info.named && listed.indexOf('C') === info.listed.indexOf('C');
  return {
    ...known,
    axes: [...info.axes].map((axis) => listed[info.listed.indexOf(axis)]).join(''),
    listed,
    ...(!keepsChannels && { rgb: channels === 3 || channels === 4, alpha: channels === 4 }),
    metadata: {
      ...info.metadata,
      ...renamed(info.metadata, info.listed, listed),
      header: undefined,
    },
  };
}

export function requireKnownAxes(info: ArrayInfo): void {
  if (!info.ambiguous) return;
  const { axes, shape } = asListed(info);
  const choices =
    shape.length === 3 ? `YXC for colour, or ${axes} for a stack` : `${axes} or TZYXC, say`;
  throw new Error(
    `its shape ${shape.join('×')} has two readings; name its axes (--axes): ${choices}`,
  );
}

/** For example "512×768×3 YXC (RGB) uint8". */
export function describeArray(info: Omit<ArrayInfo, 'metadata'>): string {
  const { rgb, alpha, dtype } = info;
  const { axes, shape } = asListed(info);
  const channels = rgb ? (alpha ? ' (RGBA)' : ' (RGB)') : alpha ? ' (grey, alpha)' : '';
  return `${shape.join('×')} ${axes}${channels} ${dtype}`.trim();
}

export const areAxes = (text: string): boolean =>
  /^[TZYXC]+$/.test(text) && new Set(text).size === text.length;
