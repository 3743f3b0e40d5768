// Predictor 2 (section 14 of TIFF 6.0) and predictor 3 (technical note 3). In each, `row` is a row's
// length in bytes, `step` the samples in a pixel, and `width` the bytes in a sample.

import { dtypeOf, samplesOf } from '../../array/samples';

/** The arithmetic wraps around, and is the same for the BigInts of a 64-bit array. */
const wordsOf = (bytes: Uint8Array, width: number) =>
  samplesOf(dtypeOf('u', width)!, bytes) as Uint8Array;

export function addDifferences(bytes: Uint8Array, row: number, step: number, width: number): void {
  const [words, length] = [wordsOf(bytes, width), row / width];
  for (let start = 0; start < words.length; start += length)
    for (let at = start + step, end = start + length; at < end; at++)
      words[at]! += words[at - step]!;
}

/** Each row holds the differences of its highest bytes, then of the next, and so on. Gives little-endian samples. */
export function joinBytePlanes(
  bytes: Uint8Array,
  row: number,
  step: number,
  width: number,
): Uint8Array {
  addDifferences(bytes, row, step, 1);
  const joined = new Uint8Array(bytes.length);
  for (let start = 0, from = 0; start < bytes.length; start += row) {
    for (let byte = width - 1; byte >= 0; byte--)
      for (let to = start + byte; to < start + row; to += width) joined[to] = bytes[from++]!;
  }
  return joined;
}
