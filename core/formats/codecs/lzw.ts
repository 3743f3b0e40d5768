// TIFF's LZW: section 13 of the TIFF 6.0 specification.

const [CLEAR, END, FIRST_FREE, TABLE_SIZE] = [256, 257, 258, 4096];

/** Unpacks until `output` is full or the data ends, and returns how many bytes that gave. */
export function unpackLzw(input: Uint8Array, output: Uint8Array): number {
  // Every string in the table has been written out already, so an entry is a place in the output.
  const [starts, lengths] = [new Int32Array(TABLE_SIZE), new Int32Array(TABLE_SIZE)];
  const size = output.length;
  let [read, held, bits, width, free, written, previous] = [0, 0, 0, 9, FIRST_FREE, 0, 0];
  while (written < size) {
    for (; bits < width; bits += 8) {
      if (read === input.length) return written;
      held = (held << 8) | input[read++]!;
    }
    bits -= width;
    const code = (held >> bits) & ((1 << width) - 1);
    if (code === END) break;
    if (code === CLEAR) {
      [width, free, previous] = [9, FIRST_FREE, 0];
      continue;
    }
    if (previous > 0 && free < TABLE_SIZE) {
      starts[free] = written - previous;
      lengths[free++] = previous + 1;
      if (free + 1 === 1 << width && width < 12) width++;
    }
    if (code < CLEAR) {
      output[written++] = code;
      previous = 1;
      continue;
    }
    if (code >= free) throw new Error('an LZW code is not in its table');
    previous = lengths[code]!;
    const end = Math.min(written + previous, size);
    for (let from = starts[code]!; written < end;) output[written++] = output[from++]!;
  }
  return written;
}
