import type { Calibration } from './calibration';

/** A TIFF tag and its values, in little-endian bytes. */
export interface TiffField {
  tag: number;
  type: number;
  data: Uint8Array;
}

/** What only the source's own format can hold. It is dropped once it may be untrue of the samples. */
export interface OwnHeader {
  nifti?: {
    version: 1 | 2;
    fields: Record<string, number[]>;
    extensions: { code: number; data: Uint8Array }[];
  };
  tiff?: TiffField[];
  imagej?: Record<string, string>;
  /** OME-XML, and which of its images this is. */
  ome?: { xml: string; image: number };
}

/** What a file says about its samples, carried from input to output. */
export interface Metadata extends Calibration {
  icc?: Uint8Array;
  exif?: Uint8Array;
  xmp?: string;
  /** Pixels per inch, for printing. */
  density?: number;
  /** Colours have been multiplied by alpha. */
  premultiplied?: boolean;
  /** PNG chunks that stay true when the pixels are filtered. */
  pngChunks?: { type: string; data: Uint8Array }[];
  /** How a text matrix was laid out. */
  text?: { header: string[]; separator: string; decimalComma: boolean };
  /** Its name in a MAT-file. */
  variable?: string;
  /** It is a compressed TIFF, or is to be written as one. */
  compressed?: boolean;
  /** From 1 to 100, if it is to be written as a JPEG. */
  quality?: number;
  header?: OwnHeader;
}
