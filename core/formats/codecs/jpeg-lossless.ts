// Lossless JPEG: ITU-T T.81, annex H.

import { damagedJpeg, type JpegFrame, type Scan, scansOf } from './jpeg-stream';

function predict(selector: number, left: number, above: number, corner: number): number {
  switch (selector) {
    case 1:
      return left;
    case 2:
      return above;
    case 3:
      return corner;
    case 4:
      return left + above - corner;
    case 5:
      return left + ((above - corner) >> 1);
    case 6:
      return above + ((left - corner) >> 1);
    case 7:
      return (left + above) >> 1;
    default:
      throw damagedJpeg();
  }
}

function decodeScan(scan: Scan, frame: JpegFrame, offsets: number[], samples: Uint16Array): void {
  const { reader, selector, shift, interval } = scan;
  const { width, height, precision } = frame;
  const [step, row] = [frame.components.length, width * frame.components.length];
  const tables = scan.components.map(({ dc }) => dc);
  for (let y = 0; y < height; y++) {
    const isFirstRow = y === 0 || (y * width) % interval === 0;
    if (isFirstRow && y > 0) reader.restart();
    for (let x = 0; x < width; x++) {
      for (let c = 0; c < offsets.length; c++) {
        const at = y * row + x * step + offsets[c]!;
        let guess;
        if (isFirstRow) guess = x > 0 ? samples[at - step]! : 1 << (precision - shift - 1);
        else if (x === 0) guess = samples[at - row]!;
        else
          guess = predict(
            selector,
            samples[at - step]!,
            samples[at - row]!,
            samples[at - row - step]!,
          );
        samples[at] = guess + reader.value(reader.symbol(tables[c]!));
      }
    }
  }
  for (const offset of shift > 0 ? offsets : [])
    for (let at = offset; at < samples.length; at += step) samples[at]! <<= shift;
}

export function decodeLossless(stream: Uint8Array, frame: JpegFrame): Uint16Array {
  const { width, height, components } = frame;
  if (components.length > 1 && components.some(({ sampling }) => sampling !== 0x11))
    throw new Error('it is lossless JPEG with subsampled colour, which Stillgrain does not read');
  const samples = new Uint16Array(width * height * components.length);
  const missing = new Set(components.keys());
  for (const scan of scansOf(stream)) {
    const offsets = scan.components.map(({ id }) => components.findIndex((each) => each.id === id));
    if (offsets.length === 0 || !offsets.every((offset) => missing.delete(offset))) break;
    decodeScan(scan, frame, offsets, samples);
    if (missing.size === 0) return samples;
  }
  throw damagedJpeg();
}
