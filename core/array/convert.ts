import { clamp } from '../clamp';
import {
  type Dtype,
  fullRange,
  integerRange,
  isBig,
  isInteger,
  numbersOf,
  partsOf,
  type Samples,
} from './samples';
import type { Source } from './source';
import { recycle, spareSamples } from './spares';

export interface Converted {
  samples: Samples;
  /** How many values the new type could not hold. A missing value becomes the integer 0. */
  clamped: number;
}

export const LARGEST_FLOAT32 = 3.4028234663852886e38;
const LARGEST: Partial<Record<Dtype, number>> = {
  float16: 65504,
  float32: LARGEST_FLOAT32,
  complex64: LARGEST_FLOAT32,
};

/** Rounds halves to even, as NumPy and WGSL do. */
export function roundEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

/** `slope × value + intercept`, in a type that holds it. */
export function scaled(from: Samples, slope: number, intercept: number, dtype: Dtype): Samples {
  const values = numbersOf(from);
  const result = spareSamples(dtype, from.length / partsOf(dtype));
  for (let i = 0; i < values.length; i++) result[i] = values[i]! * slope + intercept;
  return result;
}

/** The shortest decimal that is the same float32. */
export function shortest(value: number): number {
  let digits = 1;
  while (digits < 9 && Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  return Number(value.toPrecision(digits));
}

/** Adding this to a float64 of less than 2⁵¹ rounds it, halves to even, several times faster than `Math.round`. */
const ROUNDER = 1.5 * 2 ** 52;

/** For integers of up to 32 bits. Returns how many were clamped. */
function roundInto(
  out: Record<number, number>,
  values: ArrayLike<number>,
  low: number,
  high: number,
): number {
  let clamped = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i]! + ROUNDER - ROUNDER;
    if (value >= low && value <= high) out[i] = value;
    else {
      out[i] = clamp(value, low, high);
      clamped++;
    }
  }
  return clamped;
}

/** A source that converts what is read from it. */
export function asType<S extends Source>(source: S, dtype: Dtype): S {
  if (source.info.dtype === dtype) return source;
  const read: Source['read'] = async (region) => {
    const samples = await source.read(region);
    const converted = convert(samples, dtype).samples;
    recycle(samples);
    return converted;
  };
  return { ...source, info: { ...source.info, dtype }, read };
}

/** Changes the sample type: to the nearest value that the type holds. Both are real, or both complex. */
export function convert(from: Samples, dtype: Dtype): Converted {
  const samples = spareSamples(dtype, from.length / partsOf(dtype));
  let clamped = 0;

  if (isBig(samples)) {
    const [low, high] = integerRange(dtype);
    for (let i = 0; i < from.length; i++) {
      const value = from[i]!;
      if (value < low || value > high || Number.isNaN(value)) clamped++;
      if (value <= low) samples[i] = low;
      else if (value >= high) samples[i] = high;
      else samples[i] = typeof value === 'bigint' ? value : BigInt(roundEven(value) || 0);
    }
  } else if (isInteger(dtype)) {
    clamped = roundInto(samples, numbersOf(from), ...fullRange(dtype));
  } else {
    const largest = LARGEST[dtype] ?? Infinity;
    const values = numbersOf(from);
    for (let i = 0; i < values.length; i++) {
      let value = values[i]!;
      if (Math.abs(value) > largest && Number.isFinite(value)) {
        value = Math.sign(value) * largest;
        clamped++;
      }
      samples[i] = dtype === 'float16' ? Math.f16round(value) : value;
    }
  }
  return { samples, clamped };
}
