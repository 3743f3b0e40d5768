// TIFF's LZW: section 13 of the TIFF 6.0 specification.

const CLEAR = 256;
const END = 257;
const FIRST_FREE = 258;
const TABLE_SIZE = 4096;

/**
 * Each new string is the one before and the first byte of the next, so it lies in the output already,
 * from its own start to just past the following entry's.
 */
const starts = new Int32Array(TABLE_SIZE + 1);

/** Unpacks until `output` is full or the data ends, and returns how many bytes that gave. */
export function unpackLzw(input: Uint8Array, output: Uint8Array): number {
  const size = output.length;
  const lastBit = 8 * input.length;
  let width = 9;
  let free = FIRST_FREE;
  let written = 0;
  for (let bit = 0; written < size && bit + width <= lastBit;) {
    const at = Math.floor(bit / 8);
    const bytes =
      (input[at]! << 16) | (input[at + 1]! << 8) | input[Math.min(at + 2, input.length - 1)]!;
    const code = (bytes >> (24 - width - (bit & 7))) & ((1 << width) - 1);
    bit += width;
    if (code === END) break;
    if (code === CLEAR) {
      width = 9;
      free = FIRST_FREE;
      continue;
    }
    if (code >= free) throw new Error('an LZW code is not in its table');
    if (free <= TABLE_SIZE) starts[free++] = written;
    if (free === 1 << width && width < 12) width++;
    if (code < CLEAR) output[written++] = code;
    else {
      let from = starts[code]!;
      const end = Math.min(written + starts[code + 1]! + 1 - from, size);
      while (written < end) output[written++] = output[from++]!;
    }
  }
  return written;
}
