/** The array that holds each sample type. Complex samples are pairs; float16 is held widened. */
const STORAGE = {
  bool: Uint8Array,
  uint8: Uint8Array,
  int8: Int8Array,
  uint16: Uint16Array,
  int16: Int16Array,
  uint32: Uint32Array,
  int32: Int32Array,
  uint64: BigUint64Array,
  int64: BigInt64Array,
  float16: Float32Array,
  float32: Float32Array,
  float64: Float64Array,
  complex64: Float32Array,
  complex128: Float64Array,
};

export type Dtype = keyof typeof STORAGE;
export type Samples = (typeof STORAGE)[Dtype]['prototype'];

export const DTYPES = Object.keys(STORAGE) as [Dtype, ...Dtype[]];

export const isComplex = (dtype: Dtype): boolean => dtype.startsWith('complex');
export const isInteger = (dtype: Dtype): boolean => dtype === 'bool' || dtype.includes('int');

/** How many numbers make one sample. */
export const partsOf = (dtype: Dtype): number => (isComplex(dtype) ? 2 : 1);

export const bytesPerSample = (dtype: Dtype): number =>
  STORAGE[dtype].BYTES_PER_ELEMENT * partsOf(dtype);

/** How many bytes a file takes for a sample. */
export const storedBytes = (dtype: Dtype): number =>
  dtype === 'float16' ? 2 : bytesPerSample(dtype);

/** The type with a NumPy kind (b, u, i, f or c) and a size in bytes. */
export const dtypeOf = (kind: string, bytes: number): Dtype | undefined =>
  DTYPES.find((dtype) => dtype[0] === kind && storedBytes(dtype) === bytes);

/** The narrowest complex type that holds parts of a real type. */
export const complexFor = (part: Dtype): Dtype =>
  part === 'float32' || storedBytes(part) <= 2 ? 'complex64' : 'complex128';

/** The type that holds any value computed from `dtype` without rounding it. */
export const widest = (dtype: Dtype): Dtype => (isComplex(dtype) ? 'complex128' : 'float64');

/** The narrowest floating-point type that holds it. */
export const floatFor = (dtype: Dtype): Dtype =>
  isComplex(dtype) ? dtype : complexFor(dtype) === 'complex64' ? 'float32' : 'float64';

/** The lowest and highest value of an integer type. */
export function integerRange(dtype: Dtype): [bigint, bigint] {
  const count = dtype === 'bool' ? 2n : 1n << BigInt(8 * bytesPerSample(dtype));
  return dtype.startsWith('int') ? [-count / 2n, count / 2n - 1n] : [0n, count - 1n];
}

/** From black or clear to white or opaque: all of an integer type's range, and otherwise 0..1. */
export const fullRange = (dtype: Dtype): [number, number] =>
  isInteger(dtype) ? (integerRange(dtype).map(Number) as [number, number]) : [0, 1];

export const allocate = (dtype: Dtype, count: number): Samples =>
  new STORAGE[dtype](count * partsOf(dtype));

export const bytesOf = (view: ArrayBufferView): Uint8Array<ArrayBuffer> =>
  new Uint8Array(view.buffer as ArrayBuffer, view.byteOffset, view.byteLength);

/** Views bytes as samples, without a copy. */
export function samplesOf(dtype: Dtype, bytes: Uint8Array): Samples {
  const Storage = STORAGE[dtype];
  const length = bytes.length / Storage.BYTES_PER_ELEMENT;
  return new Storage(bytes.buffer as ArrayBuffer, bytes.byteOffset, length);
}

export const isBig = (samples: Samples): samples is BigInt64Array | BigUint64Array =>
  samples instanceof BigInt64Array || samples instanceof BigUint64Array;

export function toFloat64(samples: Samples): Float64Array {
  if (samples instanceof Float64Array) return samples;
  return isBig(samples) ? Float64Array.from(samples, Number) : new Float64Array(samples);
}

/** As `toFloat64`, with no copy where the samples are numbers already. */
export const numbersOf = (samples: Samples) => (isBig(samples) ? toFloat64(samples) : samples);

/** Whether a sample is NaN or infinite. A complex one is if either part is. */
export const isMissing = (samples: ArrayLike<number>, i: number, parts: number): boolean =>
  samples[i]! * 0 + samples[i + parts - 1]! * 0 !== 0;
