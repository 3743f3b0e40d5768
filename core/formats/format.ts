import type { ArrayInfo } from '../array/info';
import type { Dtype } from '../array/samples';
import type { Sink, Source } from '../array/source';

/** One file format. Its reader and writer may leave `file` open for as long as they are used. */
export interface Format {
  id: string;
  name: string;
  /** In lower case; the first is the usual one. */
  extensions: string[];
  /** Whether a file begins as this format does. Text has no such sign. */
  recognises?(head: Buffer): boolean;
  dtypes: readonly Dtype[];
  /** The array as this format will store it, and what that costs. Throws if planes would be lost. */
  fit(info: ArrayInfo): { info: ArrayInfo; notes: string[] };
  open(file: number): Promise<Source> | Source;
  /** `info` is what `fit` returned. */
  create(file: number, info: ArrayInfo, extension: string): Sink;
}

/** The most that a format which decodes whole may unpack to. The image library's heap ends at 2 GB. */
export const MOST_DECODED_BYTES = 2 ** 30;
