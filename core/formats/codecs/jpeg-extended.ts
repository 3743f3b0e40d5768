// Grey JPEG of 12 bits, by the sequential DCT process: ITU-T T.81, annexes A and F.

import { clamp } from '../../clamp';
import { damagedJpeg, type JpegFrame, scansOf } from './jpeg-stream';

const INDICES = Array.from({ length: 64 }, (_, i) => i);
const diagonalOf = (i: number): number => (i >> 3) + (i & 7);
const ZIGZAG = INDICES.toSorted(
  (a, b) => diagonalOf(a) - diagonalOf(b) || (diagonalOf(a) % 2 ? a - b : b - a),
);
/** `[8 × position + frequency]` */
const BASIS = Float64Array.from(INDICES, (i) =>
  i & 7 ? Math.cos(((2 * (i >> 3) + 1) * (i & 7) * Math.PI) / 16) / 2 : Math.SQRT1_2 / 2,
);
const SIXTEEN_ZEROS = 0xf0;

/** The inverse DCT of each row, written as a column. Twice over, that is the whole transform. */
function transformRows(from: Float64Array, to: Float64Array): void {
  for (let i = 0; i < 64; i++) {
    let sum = 0;
    for (let k = 0; k < 8; k++) sum += from[8 * (i & 7) + k]! * BASIS[(i & 56) + k]!;
    to[i] = sum;
  }
}

export function decodeExtended(stream: Uint8Array, frame: JpegFrame): Uint16Array {
  const { width, height, precision, components } = frame;
  if (components.length !== 1)
    throw new Error('it is colour JPEG of 12 bits, which Stillgrain does not read');
  const [scan] = scansOf(stream);
  const [tables, quantiser] = [scan?.components[0], scan?.quantisers[components[0]!.quantiser]];
  if (!scan || !tables || !quantiser) throw damagedJpeg();

  const { reader, interval } = scan;
  const samples = new Uint16Array(width * height);
  const [block, half, middle] = [new Float64Array(64), new Float64Array(64), 2 ** (precision - 1)];
  let [done, level] = [0, 0];
  for (let top = 0; top < height; top += 8) {
    for (let left = 0; left < width; left += 8, done++) {
      if (done > 0 && done % interval === 0) {
        reader.restart();
        level = 0;
      }
      level += reader.value(reader.symbol(tables.dc));
      block.fill(0)[0] = level * quantiser[0]!;
      for (let k = 1; k < 64; k++) {
        const symbol = reader.symbol(tables.ac);
        if ((symbol & 15) === 0 && symbol !== SIXTEEN_ZEROS) break;
        if ((k += symbol >> 4) > 63) throw damagedJpeg();
        block[ZIGZAG[k]!] = reader.value(symbol & 15) * quantiser[k]!;
      }
      transformRows(block, half);
      transformRows(half, block);
      for (let y = 0; y < Math.min(8, height - top); y++) {
        for (let x = 0; x < Math.min(8, width - left); x++)
          samples[(top + y) * width + left + x] = clamp(
            Math.round(block[8 * y + x]! + middle),
            0,
            2 * middle - 1,
          );
      }
    }
  }
  return samples;
}
