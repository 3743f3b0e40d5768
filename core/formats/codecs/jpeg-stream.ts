// The segments and the Huffman coding of a JPEG stream: ITU-T T.81, annexes B, C and F.

import { asBuffer } from '../file';

export const MARKERS = { extended: 0xc1, lossless: 0xc3, jpegLs: 0xf7 };
const [DHT, SOI, EOI, SOS, DQT, DRI] = [0xc4, 0xd8, 0xd9, 0xda, 0xdb, 0xdd];
const isRestart = (marker: number): boolean => marker >= 0xd0 && marker <= 0xd7;
const isFrame = (marker: number): boolean =>
  marker === MARKERS.jpegLs || (marker >> 4 === 0xc && ![DHT, 0xc8, 0xcc].includes(marker));

export const damagedJpeg = (): Error => new Error('its JPEG data is truncated or damaged');

/** After the start of a scan, the next segment is sought past the coded data. */
function* segmentsOf(
  stream: Uint8Array,
): Generator<{ marker: number; data: Buffer; rest: Buffer }> {
  const bytes = asBuffer(stream);
  for (let at = 0; (at = bytes.indexOf(0xff, at) + 1) > 0 && at + 2 < bytes.length;) {
    const marker = bytes[at]!;
    if (marker === EOI) return;
    if (marker === 0 || marker === 0xff || marker === SOI || isRestart(marker)) continue;
    const end = at + 1 + bytes.readUInt16BE(at + 1);
    yield { marker, data: bytes.subarray(at + 3, end), rest: bytes.subarray(end) };
    at = end;
  }
}

export function frameOf(stream: Uint8Array) {
  for (const { marker, data } of segmentsOf(stream)) {
    if (!isFrame(marker) || data.length < 6 + 3 * (data[5] ?? 0)) continue;
    const components = Array.from({ length: data[5]! }, (_, i) => {
      const [id, sampling, quantiser] = data.subarray(6 + 3 * i);
      return { id: id!, sampling: sampling!, quantiser: quantiser! };
    });
    const [height, width] = [data.readUInt16BE(1), data.readUInt16BE(3)];
    return { marker, precision: data[0]!, height, width, components };
  }
  throw damagedJpeg();
}

export type JpegFrame = ReturnType<typeof frameOf>;

/** For each 16 bits that may come next: the code's length times 256, plus its symbol. */
type Table = Uint16Array;

export interface Scan {
  components: { id: number; dc: Table; ac: Table }[];
  /** In a lossless scan, the predictor and how many low bits were dropped. */
  selector: number;
  shift: number;
  /** Units from one restart to the next. */
  interval: number;
  quantisers: number[][];
  reader: BitReader;
}

export function* scansOf(stream: Uint8Array): Generator<Scan> {
  const tables = new Map<number, Table>();
  const tableOf = (id: number) => tables.get(id) ?? new Uint16Array(0);
  const quantisers: number[][] = [];
  let interval = Infinity;
  for (const { marker, data, rest } of segmentsOf(stream)) {
    if (marker === DRI) interval = (data[0]! << 8) | data[1]! || Infinity;
    for (let at = 0; marker === DQT && at < data.length; at += data[at]! >> 4 ? 129 : 65) {
      quantisers[data[at]! & 15] = Array.from({ length: 64 }, (_, i) =>
        data[at]! >> 4 ? (data[at + 1 + 2 * i]! << 8) | data[at + 2 + 2 * i]! : data[at + 1 + i]!,
      );
    }
    for (let at = 0; marker === DHT && at < data.length;) {
      const [table, counts] = [new Uint16Array(1 << 16), data.subarray(at + 1, at + 17)];
      tables.set(data[at]!, table);
      at += 17;
      let code = 0;
      for (const [i, count] of counts.entries()) {
        for (const end = at + count; at < end; at++)
          table.fill(((i + 1) << 8) | data[at]!, code, (code += 1 << (15 - i)));
      }
    }
    if (marker !== SOS) continue;
    const components = Array.from({ length: data[0]! }, (_, i) => {
      const [id, choice = 0] = data.subarray(1 + 2 * i);
      return { id: id!, dc: tableOf(choice >> 4), ac: tableOf(16 | (choice & 15)) };
    });
    const [selector = 0, , shift = 0] = data.subarray(-3);
    yield {
      components,
      selector,
      shift: shift & 15,
      interval,
      quantisers,
      reader: new BitReader(rest),
    };
  }
}

class BitReader {
  private at = 0;
  private held = 0;
  private count = 0;
  /** How many of the bits held were made up, to look ahead past the data's end. */
  private padding = 0;

  constructor(private readonly bytes: Uint8Array) {}

  symbol(table: Table): number {
    const entry = table[this.peek()];
    if (!entry) throw damagedJpeg();
    this.skip(entry >> 8);
    return entry & 255;
  }

  /** A signed value of the category `size`. */
  value(size: number): number {
    if (size === 0) return 0;
    if (size >= 16) return 32768;
    const bits = this.peek() >> (16 - size);
    this.skip(size);
    return bits >> (size - 1) ? bits : bits + 1 - (1 << size);
  }

  restart(): void {
    while (this.bytes[this.at] === 0xff) this.at++;
    if (!isRestart(this.bytes[this.at++]!)) throw damagedJpeg();
    this.count = this.padding = 0;
  }

  private peek(): number {
    for (const { bytes } = this; this.count < 16; this.count += 8) {
      const byte = bytes[this.at];
      const ended = byte === undefined || (byte === 0xff && bytes[this.at + 1] !== 0);
      if (ended) this.padding += 8;
      else this.at += byte === 0xff ? 2 : 1;
      this.held = (this.held << 8) | (ended ? 0 : byte);
    }
    return (this.held >> (this.count - 16)) & 0xffff;
  }

  private skip(bits: number): void {
    if ((this.count -= bits) < this.padding) throw damagedJpeg();
  }
}
