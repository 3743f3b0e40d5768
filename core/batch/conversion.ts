// What an export does to the samples, and the refusal of one that would lose range, planes or phase.

import { convert, type Converted } from '../array/convert';
import type { ArrayInfo } from '../array/info';
import type { Metadata } from '../array/metadata';
import {
  type Dtype,
  fullRange,
  isComplex,
  isInteger,
  type Samples,
  toFloat64,
} from '../array/samples';
import type { WritableFormat } from '../formats/format';
import { RENDERING_CHUNKS } from '../formats/picture/png';

export interface ExportOptions {
  dtype?: Dtype;
  /** Maps this range onto all of an integer type's, or onto 0..1. */
  window?: [low: number, high: number];
  stripMetadata?: boolean;
  /** For TIFF. Unless it is given, a TIFF stays as it was. */
  compress?: boolean;
  /** For JPEG. */
  quality?: number;
}

interface Conversion {
  info: ArrayInfo;
  notes: string[];
  /** Absent if the samples stay as they are. */
  apply?: (samples: Samples) => Converted;
}

/** For a format that lacks a type, another that holds all its values. */
const WIDER: Partial<Record<Dtype, Dtype>> = { bool: 'uint8', float16: 'float32' };

/** `alphaType` is the type in whose range alpha lies. A step that widens the samples leaves it there. */
export function planConversion(
  input: ArrayInfo,
  format: WritableFormat,
  options: ExportOptions,
  alphaType = input.dtype,
): Conversion {
  const { window } = options;
  const dtype = dtypeFor(input.dtype, format, options);
  const metadata = { ...keptMetadata(input.metadata, options), quality: options.quality };
  const isWidened = dtype !== input.dtype && !window && !options.dtype;
  const fitted = {
    info: { ...input, dtype, metadata },
    notes: isWidened ? [`${format.name} has no ${input.dtype}, so it is stored as ${dtype}`] : [],
  };
  const rescalesAlpha =
    input.alpha && dtype !== alphaType && !window && [dtype, alphaType].every(isInteger);
  if (window || rescalesAlpha)
    return {
      ...fitted,
      apply: (samples) =>
        convert(rescaled(samples, { ...input, dtype: alphaType }, dtype, window), dtype),
    };
  return dtype === input.dtype
    ? fitted
    : { ...fitted, apply: (samples) => convert(samples, dtype) };
}

export function keptMetadata(
  metadata: Metadata,
  { stripMetadata, compress, window }: ExportOptions,
): Metadata {
  const kept = stripMetadata ? impersonal(metadata) : metadata;
  return {
    ...kept,
    compressed: compress ?? kept.compressed,
    header: window ? undefined : kept.header,
  };
}

function dtypeFor(
  from: Dtype,
  { name, writer: { dtypes } }: WritableFormat,
  { dtype, window }: ExportOptions,
): Dtype {
  if (isComplex(from) && (window || !isComplex(dtype ?? from) || !dtypes.includes(from))) {
    throw new Error(
      'it is complex, and this export would lose its phase; choose NPY, MAT or NIfTI (--format npy)',
    );
  }
  if (dtype && isComplex(dtype) && !isComplex(from))
    throw new Error(`it is real; choose a real type, not ${dtype}`);
  if (dtype && !dtypes.includes(dtype))
    throw new Error(`${name} cannot hold ${dtype}; it holds ${dtypes.join(', ')}`);
  if (dtype ?? dtypes.includes(from)) return dtype ?? from;
  if (dtypes.includes(WIDER[from]!)) return WIDER[from]!;
  if (window) return dtypes[0]!;
  throw new Error(
    `${name} cannot hold ${from} values; map their range (--window auto, or LOW:HIGH), round them (--dtype ${dtypes.at(-1)}), or keep them (--format tiff)`,
  );
}

/** Applies the window, if any. Alpha is a share, so it goes from one type's full range to the other's. */
function rescaled(
  samples: Samples,
  input: ArrayInfo,
  dtype: Dtype,
  window?: [number, number],
): Float64Array {
  const [bottom, top] = fullRange(dtype);
  const windowed = (value: number) =>
    window ? bottom + ((value - window[0]) * (top - bottom)) / (window[1] - window[0]) : value;
  const opaque = fullRange(input.dtype)[1];
  const period = input.alpha ? input.shape.at(-1)! : 0;
  return toFloat64(samples).map((value, i) =>
    period > 0 && i % period === period - 1 ? (value / opaque) * top : windowed(value),
  );
}

/** The calibration and what decides how the picture looks, which say nothing of who, where or when. */
function impersonal(metadata: Metadata): Metadata {
  const { spacing, spacingUnit, timeUnit, affine, icc, density } = metadata;
  const { premultiplied, variable, compressed, pngChunks } = metadata;
  return {
    ...{ spacing, spacingUnit, timeUnit, affine, icc, density },
    ...{ premultiplied, variable, compressed },
    pngChunks: pngChunks?.filter(({ type }) => RENDERING_CHUNKS.includes(type)),
  };
}
