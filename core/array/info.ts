import { type Dtype, isComplex } from './samples';

export const AXES = ['T', 'Z', 'Y', 'X', 'C'] as const;
export type Axis = (typeof AXES)[number];

/** What a file says about its samples, carried from input to output. */
export interface Metadata {
  icc?: Uint8Array;
  exif?: Uint8Array;
  xmp?: string;
  /** Pixels per inch, for printing. */
  density?: number;
  /** PNG chunks that stay true when the pixels are filtered. */
  pngChunks?: { type: string; data: Uint8Array }[];
  /** How a text matrix was laid out. */
  text?: { header: string[]; separator: string; decimalComma: boolean };
}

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
  /** The file names no axes and its shape has two readings, so `axes` is a guess. */
  ambiguous: boolean;
  metadata: Metadata;
}

export const countOf = (shape: number[]): number => shape.reduce((a, b) => a * b, 1);

/** The length of an axis; an absent axis has length 1. */
export const lengthOf = ({ axes, shape }: Layout, axis: Axis): number =>
  shape[axes.indexOf(axis)] ?? 1;

/** The number of samples from one index of an axis to the next. */
export const strideOf = ({ axes, shape }: Layout, axis: Axis): number =>
  countOf(shape.slice(axes.indexOf(axis) + 1));

/** The number of channels, less alpha. */
export const signalChannels = (info: ArrayInfo): number => lengthOf(info, 'C') - Number(info.alpha);

/** Describes an array from a file that does not name its axes. */
export function unnamedArray(shape: number[], dtype: Dtype, metadata: Metadata = {}): ArrayInfo {
  if (shape.length > AXES.length) throw new Error(`it has ${shape.length} axes; the limit is 5`);
  if (shape.includes(0)) throw new Error('it holds no samples');
  const axes = shape.length === 5 ? 'TZCYX' : 'TZYX'.slice(4 - shape.length);
  const mayBeColour = shape.length === 3 && (shape[2] === 3 || shape[2] === 4);
  const ambiguous = mayBeColour || shape.length === 5;
  return { axes, shape, dtype, rgb: false, alpha: false, ambiguous, metadata };
}

/** Names the axes as the user says. Three or four channels on the last axis are RGB or RGBA. */
export function withAxes(info: ArrayInfo, axes: string): ArrayInfo {
  if (axes.length !== info.shape.length) {
    throw new Error(`the axes ${axes} do not fit its shape, ${info.shape.join('×')}`);
  }
  if (axes === info.axes) return { ...info, ambiguous: false };
  const channels = axes.endsWith('C') && !isComplex(info.dtype) ? info.shape.at(-1) : 0;
  const rgb = channels === 3 || channels === 4;
  return { ...info, axes, rgb, alpha: channels === 4, ambiguous: false };
}

export function requireKnownAxes({ ambiguous, shape }: ArrayInfo): void {
  if (!ambiguous) return;
  const choices = shape.length === 3 ? 'YXC for colour, or ZYX for a stack' : 'TZCYX or TZYXC, say';
  throw new Error(
    `its shape ${shape.join('×')} has two readings; name its axes (--axes): ${choices}`,
  );
}

/** For example "512×768×3 YXC (RGB) uint8". */
export function describeArray({
  shape,
  axes,
  rgb,
  alpha,
  dtype,
}: Omit<ArrayInfo, 'metadata'>): string {
  const channels = rgb ? (alpha ? ' (RGBA)' : ' (RGB)') : alpha ? ' (grey, alpha)' : '';
  return `${shape.join('×')} ${axes}${channels} ${dtype}`.trim();
}

export const areAxes = (text: string): boolean =>
  /^[TZYXC]+$/.test(text) && new Set(text).size === text.length;
