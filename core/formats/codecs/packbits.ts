// PackBits: section 9 of the TIFF 6.0 specification, and annex G of DICOM part 5.

const NOTHING = 128;

/** Unpacks until `output` is full or the data ends, and returns how many bytes that gave. */
export function unpackRuns(input: Uint8Array, output: Uint8Array): number {
  let [read, written] = [0, 0];
  while (written < output.length && read + 1 < input.length) {
    const code = input[read++]!;
    if (code < NOTHING) {
      for (const end = Math.min(read + code + 1, input.length); read < end;)
        output[written++] = input[read++]!;
    } else if (code > NOTHING) {
      const value = input[read++]!;
      for (const end = written + 257 - code; written < end;) output[written++] = value;
    }
  }
  return Math.min(written, output.length);
}
