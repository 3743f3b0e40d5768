// From a strip's or tile's bytes to its pixels.

import { inflateSync, zstdDecompressSync } from 'node:zlib';
import { cut } from '../../array/region';
import { allocate, isBig, type Samples, storedBytes } from '../../array/samples';
import { decodeJpeg } from '../codecs/jpeg';
import { unpackLzw } from '../codecs/lzw';
import { unpackRuns } from '../codecs/packbits';
import { cmykToRgb, lookUp, type Palette, ycbcrToRgb } from '../colour';
import { fromStored, swap } from '../raw';
import { type Encoding, rowBytes } from './encoding';
import { addDifferences, joinBytePlanes } from './predictors';
import { PHOTOMETRIC } from './tags';

interface Chunks {
  encoding: Encoding;
  /** One tile, or strips that follow each other down the page. */
  packed: Uint8Array[];
  /** The part of them that lies inside the page. */
  width: number;
  height: number;
  jpegTables?: Uint8Array;
  palette?: Palette;
}

const REVERSED = Uint8Array.from({ length: 256 }, (_, byte) =>
  parseInt([...byte.toString(2).padStart(8, '0')].reverse().join(''), 2),
);

const into = (fill: typeof unpackLzw) => (input: Uint8Array, most: number) => {
  const output = Buffer.allocUnsafe(most);
  return output.subarray(0, fill(input, output));
};

const withZlib = (unpacker: typeof zstdDecompressSync) => (input: Uint8Array, most: number) =>
  unpacker(input, { maxOutputLength: most, chunkSize: Math.max(64, most + 1) });

/** `most` is the size of a whole chunk. */
const UNPACKERS = {
  none: (input: Uint8Array) => input,
  lzw: into(unpackLzw),
  packbits: into(unpackRuns),
  deflate: withZlib(inflateSync),
  zstd: withZlib(zstdDecompressSync),
};

export async function decodeChunks(chunks: Chunks): Promise<Samples> {
  const { encoding, width, height } = chunks;
  const { chunk, interleaved, dtype } = encoding;
  const samples = await (encoding.codec === 'jpeg'
    ? decodeJpegs(chunks)
    : unpack(chunks, encoding.codec));
  const block = { shape: [height, chunk.width, interleaved], dtype, samples };
  const inside = { start: [0, 0, 0], shape: [height, width, interleaved] };
  return coloured(width < chunk.width ? cut(block, inside) : samples, chunks);
}

function unpack({ encoding, packed, height }: Chunks, codec: keyof typeof UNPACKERS): Samples {
  const { chunk, dtype, bits, interleaved, predictor, bigEndian } = encoding;
  const [row, size] = [rowBytes(encoding), rowBytes(encoding) * chunk.height];
  const pieces = packed.map((stored, i) => {
    const input = encoding.lowBitFirst ? stored.map((byte) => REVERSED[byte]!) : stored;
    const length = Math.min(size, row * height - i * size);
    try {
      const piece = UNPACKERS[codec](input, size);
      if (piece.length < length) throw new Error('it ends too soon');
      return piece.subarray(0, length);
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      const why = code === 'ERR_BUFFER_TOO_LARGE' ? 'it unpacks to more than its size' : message;
      throw new Error(`a strip or tile of it is truncated or damaged (${why})`, {
        cause: error,
      });
    }
  });
  const bytes = pieces.length > 1 ? Buffer.concat(pieces) : pieces[0]!;
  if (bits !== 8 * storedBytes(dtype)) return unpackBits(bytes, encoding, height);
  if (predictor === 3) return fromStored(joinBytePlanes(bytes, row, interleaved, bits / 8), dtype);
  if (predictor === 1) return fromStored(bytes, dtype, bigEndian);
  if (bigEndian) swap(bytes, bits / 8);
  addDifferences(bytes, row, interleaved, bits / 8);
  return fromStored(bytes, dtype);
}

/** For integers that are not as wide as their type. Whole bytes follow the file's order; other sizes start at the high bit. */
function unpackBits(bytes: Uint8Array, encoding: Encoding, height: number): Samples {
  const { bits, dtype, chunk, interleaved, bigEndian } = encoding;
  const [row, count] = [rowBytes(encoding), chunk.width * interleaved];
  if (bits % 8 === 0 && !bigEndian)
    for (let at = 0; at < bytes.length; at += bits / 8) bytes.subarray(at, at + bits / 8).reverse();
  const field = (at: number, width: number): number => {
    let value = bytes[Math.floor(at / 8)]! & (255 >> (at % 8));
    let held = 8 - (at % 8);
    for (let next = Math.floor(at / 8) + 1; held < width; held += 8)
      value = value * 256 + bytes[next++]!;
    return Math.floor(value / (1 << (held - width)));
  };
  const samples = allocate(dtype, count * height);
  const half = dtype.startsWith('int') ? 2 ** (bits - 1) : Infinity;
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0, at = 8 * y * row; x < count; x++, at += bits) {
      if (isBig(samples)) {
        const value = (BigInt(field(at, bits - 32)) << 32n) | BigInt(field(at + bits - 32, 32));
        samples[to++] = half < Infinity ? BigInt.asIntN(bits, value) : value;
      } else {
        const value = field(at, bits);
        samples[to++] = value < half ? value : value - 2 * half;
      }
    }
  }
  return samples;
}

async function decodeJpegs({ encoding, packed, height, jpegTables }: Chunks): Promise<Samples> {
  const { chunk, interleaved: channels, dtype, photometric } = encoding;
  if (!/^u?int(8|16)$/.test(dtype)) throw new Error(`it is damaged: JPEG cannot hold ${dtype}`);
  const size = chunk.height * chunk.width * channels;
  const samples = allocate(dtype, height * chunk.width * channels) as Uint8Array | Uint16Array;
  for (const [i, stored] of packed.entries()) {
    // The tables are a stream of their own, whose end and the chunk's start are left out.
    const stream = jpegTables
      ? Buffer.concat([jpegTables.subarray(0, -2), stored.subarray(2)])
      : stored;
    const isRgb = photometric !== PHOTOMETRIC.ycbcr;
    const { values, madeRgb } = await decodeJpeg(stream, { ...chunk, channels, isRgb });
    const output = samples.subarray(i * size, (i + 1) * size);
    if (values.length < output.length) throw new Error('a JPEG strip or tile of it is damaged');
    if (!isRgb && !madeRgb) ycbcrToRgb(values, 8);
    output.set(values.subarray(0, output.length));
  }
  return samples;
}

function coloured(samples: Samples, { encoding, palette }: Chunks): Samples {
  const { dtype, bits, photometric, interleaved, result } = encoding;
  if (palette) return lookUp(samples as Uint8Array, palette, result.dtype);
  if (!dtype.startsWith('uint') || isBig(samples)) return samples;
  const top = 2 ** bits - 1;
  if (photometric === PHOTOMETRIC.whiteIsZero)
    for (let i = 0; i < samples.length; i += interleaved) samples[i] = top - samples[i]!;
  if (photometric === PHOTOMETRIC.ycbcr && encoding.codec !== 'jpeg')
    ycbcrToRgb(samples as Uint8Array, 8);
  if (bits < 8)
    for (let i = 0; i < samples.length; i++) samples[i] = Math.round((samples[i]! * 255) / top);
  return photometric === PHOTOMETRIC.cmyk ? cmykToRgb(samples, dtype) : samples;
}
