import { bytesOf } from '../../core/array/samples';

export const sameBits = (a, b) => Buffer.from(bytesOf(a)).equals(bytesOf(b));

/** NaN if either holds a NaN, so that a comparison with it fails. */
export const maxAbs = (a, b) =>
  Array.from(a).reduce(
    (most, value, i) => Math.max(most, Math.abs(Number(value) - Number(b[i]))),
    0,
  );

/** Of a result clipped to 0..255. */
export function psnr(clean, result) {
  let squares = 0;
  for (let i = 0; i < clean.length; i++)
    squares += (Math.min(Math.max(result[i], 0), 255) - clean[i]) ** 2;
  return 10 * Math.log10((255 ** 2 * clean.length) / squares);
}

/** Splits interleaved samples into one plane for each channel. */
export const planesOf = (samples, channels) =>
  Array.from({ length: channels }, (_, c) =>
    Float64Array.from({ length: samples.length / channels }, (_, i) => samples[i * channels + c]),
  );
