// How a page stores its pixels, and what they become.

import { type Dtype, dtypeOf } from '../../array/samples';
import type { Palette } from '../colour';
import type { Directory } from './directory';
import { ALPHA, COMPRESSION, KINDS, PHOTOMETRIC, TAG } from './tags';

const CODECS = {
  1: 'none',
  5: 'lzw',
  7: 'jpeg',
  8: 'deflate',
  32773: 'packbits',
  32946: 'deflate',
  34712: 'jpeg',
  50000: 'zstd',
} as const;

const ADVICE = "save it as a plain TIFF with Fiji's Bio-Formats";

export interface Encoding {
  width: number;
  height: number;
  /** The size of a strip or tile. */
  chunk: { width: number; height: number };
  tiled: boolean;
  /** Samples in a pixel, and how many of them share a chunk. */
  samples: number;
  interleaved: number;
  bits: number;
  dtype: Dtype;
  bigEndian: boolean;
  lowBitFirst: boolean;
  codec: (typeof CODECS)[keyof typeof CODECS];
  predictor: number;
  photometric: number;
  /** What the pixels become. */
  result: { dtype: Dtype; channels: number; rgb: boolean; alpha: boolean };
}

/** Pages that agree in these can be read as one array. */
const DECISIVE = [
  ...[TAG.width, TAG.height, TAG.bitsPerSample, TAG.samplesPerPixel, TAG.sampleFormat],
  ...[TAG.photometric, TAG.compression, TAG.predictor, TAG.fillOrder, TAG.planarConfiguration],
  ...[TAG.rowsPerStrip, TAG.tileWidth, TAG.tileHeight],
];

export const kindOf = (page: Directory): string => DECISIVE.map((tag) => page.number(tag)).join();

const unread = (what: string) =>
  new Error(`it has ${what}, which Stillgrain does not read; ${ADVICE}`);

function dtypeFor(page: Directory, samples: number, bits: number): Dtype {
  const differs = (tag: number) => new Set(page.numbers(tag, samples)).size > 1;
  if (differs(TAG.bitsPerSample) || differs(TAG.sampleFormat))
    throw unread('channels of different types');
  const kind = KINDS[page.number(TAG.sampleFormat, 1)] ?? '';
  const bytes = 'ui'.includes(kind) ? 2 ** Math.ceil(Math.log2(Math.ceil(bits / 8))) : bits / 8;
  const dtype = Number.isInteger(bits) && dtypeOf(kind, bytes);
  if (!dtype) throw unread(`${bits}-bit samples of format ${page.number(TAG.sampleFormat, 1)}`);
  return dtype;
}

export function paletteOf(page: Directory): Palette {
  const size = 2 ** page.number(TAG.bitsPerSample, 1);
  const entries = page.numbers(TAG.colourMap, 3 << 16);
  if (entries.length !== 3 * size) throw new Error('its palette is missing or damaged');
  // Entries are meant to have 16 bits, but some writers give them 8.
  const levels = entries.some((entry) => entry > 255)
    ? entries.map((entry) => entry >> 8)
    : entries;
  return { tables: [0, 1, 2].map((c) => levels.slice(c * size, (c + 1) * size)), firstIndex: 0 };
}

/** With `measured`, a palette or inversion is only a way to show the values, and is not applied. */
export function encodingOf(page: Directory, measured: boolean): Encoding {
  const [width, height] = [page.number(TAG.width), page.number(TAG.height)];
  const [samples, bits] = [page.number(TAG.samplesPerPixel, 1), page.number(TAG.bitsPerSample, 1)];
  const tiled = page.has(TAG.tileWidth);
  const chunk = tiled
    ? { width: page.number(TAG.tileWidth), height: page.number(TAG.tileHeight) }
    : { width, height: Math.min(page.number(TAG.rowsPerStrip) || height, height) };
  if (
    ![width, height, samples, chunk.width, chunk.height].every((n) => Number.isInteger(n) && n > 0)
  )
    throw new Error('it is damaged: a page has no size');

  const compression = page.number(TAG.compression, COMPRESSION.none);
  const codec = CODECS[compression as keyof typeof CODECS];
  if (!codec) throw unread(`compression ${compression}`);
  const dtype = dtypeFor(page, samples, bits);
  const predicts = codec === 'lzw' || codec === 'deflate' || codec === 'zstd';
  const predictor = predicts ? page.number(TAG.predictor, 1) : 1;
  if (![1, 2, 3].includes(predictor) || (predictor > 1 && ![8, 16, 32, 64].includes(bits)))
    throw unread(`predictor ${predictor} on ${bits} bits`);
  const interleaved = page.number(TAG.planarConfiguration) === 2 ? 1 : samples;

  const { whiteIsZero, blackIsZero, rgb, palette, cmyk, ycbcr } = PHOTOMETRIC;
  let photometric = page.number(TAG.photometric, blackIsZero);
  if (measured && (photometric === whiteIsZero || photometric === palette))
    photometric = blackIsZero;
  const isInk = photometric === cmyk && interleaved === 4 && dtype.startsWith('uint') && bits <= 16;
  const isIndexed = photometric === palette && samples === 1 && bits <= 16;
  const isLuminance =
    photometric === ycbcr &&
    interleaved === 3 &&
    dtype === 'uint8' &&
    (compression === 7 || page.numbers(TAG.chromaSubsampling, 2).join() === '1,1');
  if (
    ![whiteIsZero, blackIsZero, rgb].includes(photometric) &&
    !(isInk || isIndexed || isLuminance)
  )
    throw unread(`colours of kind ${photometric}, with ${samples} samples a pixel`);

  const colours = photometric === whiteIsZero || photometric === blackIsZero ? 1 : 3;
  const channels = isInk || isIndexed ? 3 : samples;
  const extra = page.number(TAG.extraSamples, colours === 3 ? ALPHA.straight : 0);
  const alpha = channels === colours + 1 && extra > 0;
  return {
    width,
    height,
    chunk,
    tiled,
    samples,
    interleaved,
    bits,
    dtype,
    codec,
    predictor,
    photometric,
    bigEndian: page.container.bigEndian,
    lowBitFirst: page.number(TAG.fillOrder) === 2,
    result: {
      dtype: isIndexed ? 'uint8' : dtype,
      channels,
      rgb: colours === 3 && channels === 3 + Number(alpha),
      alpha,
    },
  };
}

/** Rows begin on a byte. */
export const rowBytes = ({ chunk, interleaved, bits }: Encoding): number =>
  Math.ceil((chunk.width * interleaved * bits) / 8);
