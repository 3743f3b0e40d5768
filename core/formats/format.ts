import { type ArrayInfo, describeArray, requireKnownAxes } from '../array/info';
import { type Dtype, isComplex } from '../array/samples';
import type { Sink, Source } from '../array/source';
import { causeOf } from '../errors';
import type { InputFile } from './file';
import { storedLength } from './raw';

export interface StoredArray extends Source {
  /** What tells it from the file's other arrays. */
  name?: string;
  /** What the user should know about how it was read. */
  notes?: string[];
  /** The file's own kind of its format, where the first bytes do not tell. */
  format?: Format;
}

/** Something in a file of several arrays that cannot be read as one. */
export interface Unusable {
  name: string;
  cause: string;
}

export type Contents = (StoredArray | Unusable)[];

export interface Writer {
  dtypes: readonly Dtype[];
  /** The array as it will be stored, with its axes in that order, and what that costs. Throws if planes would be lost. */
  fit(info: ArrayInfo): { info: ArrayInfo; notes: string[] };
  /** Whether the file takes as much room as its samples. */
  isPlain?(info: ArrayInfo, extension: string): boolean;
  /** `info` is what `fit` returned. */
  create(fd: number, info: ArrayInfo, extension: string): Sink | Promise<Sink>;
}

export interface Format {
  id: string;
  name: string;
  /** In lower case; the first is the usual one. */
  extensions: string[];
  /** Whether a file begins as this format does. Text has no such sign. */
  recognises?(head: Buffer): boolean;
  holdsExif?: boolean;
  /** Reads no more than it must to describe the arrays. They read from `file` until it is closed. */
  open(file: InputFile): Contents | Promise<Contents>;
  /** For a format that is only read, the one that it is exported as. */
  writer: Writer | { standIn: Format };
}

export type WritableFormat = Format & { writer: Writer };

export const isWritable = (format: Format): format is WritableFormat => 'create' in format.writer;

/** The most that a picture, strip or frame may unpack to. The image library's heap ends at 2 GB. */
export const MOST_DECODED_BYTES = 2 ** 30;

export function limitDecoded(what: string, bytes: number): void {
  if (!(bytes <= MOST_DECODED_BYTES))
    throw new Error(`${what} claims ${bytes} bytes of samples, and the limit is 1 GB`);
}

/** Any codec may pack a blank picture into next to nothing, so only a large claim can be judged. */
export function limitExpansion(info: ArrayInfo, fileBytes: number, most = 5000): void {
  if (storedLength(info) > Math.max(MOST_DECODED_BYTES, most * fileBytes))
    throw new Error(
      `it is damaged or truncated: ${fileBytes} bytes cannot hold ${describeArray(info)}`,
    );
}

/** For a format that tells colour from planes. Complex samples are never colour. */
export function requireKnownColour(info: ArrayInfo): void {
  if (!isComplex(info.dtype) || info.shape.length === 5) requireKnownAxes(info);
}

/** A note for a format that holds no calibration, or only the size of a pixel. */
export function calibrationLost(
  { metadata }: ArrayInfo,
  name: string,
  holdsPixelSize = false,
): string[] {
  const { spacing, affine } = metadata;
  if (!holdsPixelSize)
    return spacing || affine ? [`${name} holds no calibration, so that is left out`] : [];
  return spacing?.Z || spacing?.T || affine
    ? [`of its calibration, ${name} holds only the pixel size`]
    : [];
}

/** One of several arrays, whose failure does not spoil the others. */
export const attempt = (name: string, open: () => StoredArray | Promise<StoredArray>) =>
  Promise.try(open).then(
    (array): StoredArray => ({ name, ...array }),
    (error): Unusable => ({ name, cause: causeOf(error) }),
  );
