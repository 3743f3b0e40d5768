// From one frame's bytes to its values: section 8 and annex G of DICOM part 5.

import { scaled } from '../../array/convert';
import { permute } from '../../array/rearrange';
import {
  allocate,
  type Dtype,
  isBig,
  isInteger,
  type Samples,
  storedBytes,
} from '../../array/samples';
import { decodeJpeg } from '../codecs/jpeg';
import { damagedJpeg } from '../codecs/jpeg-stream';
import { unpackRuns } from '../codecs/packbits';
import { lookUp, type Palette, ycbcrToRgb } from '../colour';
import { asBuffer } from '../file';
import { fromStored } from '../raw';

/** How a file stores every frame. */
export interface Storage {
  height: number;
  width: number;
  samples: number;
  dtype: Dtype;
  /** The bits of each sample that hold its value, and how many lie below them. */
  bits: number;
  shift: number;
  photometric: string;
  planar: boolean;
  bigEndian: boolean;
  codec: 'none' | 'rle' | 'jpeg';
  /** A palette or a modality table. */
  table?: Palette & { dtype: Dtype };
}

export interface Frame {
  storage: Storage;
  bytes: Uint8Array;
  /** Slope and intercept, and the type that they give. */
  rescale?: [number, number, Dtype];
}

/** Two pixels share their chroma, and are stored as Y Y Cb Cr. */
export const isHalved = ({ codec, photometric }: Storage): boolean =>
  codec === 'none' && photometric === 'YBR_FULL_422';

export async function decodeFrame({ storage, bytes, rescale }: Frame): Promise<Samples> {
  const { photometric, table, dtype, bits } = storage;
  const { samples, madeRgb } = await unpack(storage, bytes);
  if (isInteger(dtype) && !isBig(samples) && bits < 8 * storedBytes(dtype)) {
    // The other bits may hold an overlay, and a decoder does not extend the sign.
    const [up, down] = [32 - bits - storage.shift, 32 - bits];
    if (dtype.startsWith('u'))
      for (let i = 0; i < samples.length; i++) samples[i] = (samples[i]! << up) >>> down;
    else for (let i = 0; i < samples.length; i++) samples[i] = (samples[i]! << up) >> down;
  }
  if (photometric.startsWith('YBR_FULL') && !madeRgb) ycbcrToRgb(samples as Uint8Array, bits);
  const values = table ? lookUp(samples as Uint8Array, table, table.dtype) : samples;
  return rescale ? scaled(values, ...rescale) : values;
}

async function unpack(
  storage: Storage,
  bytes: Uint8Array,
): Promise<{ samples: Samples; madeRgb?: boolean }> {
  const { height, width, samples: channels, dtype, codec } = storage;
  if (codec === 'rle') return { samples: fromStored(unpackRle(storage, asBuffer(bytes)), dtype) };
  if (codec === 'jpeg') {
    const { values, madeRgb } = await decodeJpeg(bytes, {
      width,
      height,
      channels,
      isRgb: storage.photometric === 'RGB',
    });
    const samples = allocate(dtype, height * width * channels) as Uint16Array;
    if (values.length !== samples.length) throw damagedJpeg();
    samples.set(values);
    return { samples, madeRgb };
  }
  const stored = fromStored(bytes, dtype, storage.bigEndian);
  if (isHalved(storage)) {
    const samples = allocate(dtype, height * width * 3);
    for (let to = 0; to < samples.length; to++) {
      const [pair, place] = [4 * Math.floor(to / 6), to % 6];
      samples[to] = stored[pair + (place % 3 ? 1 + (place % 3) : place / 3)]!;
    }
    return { samples };
  }
  const planes = { axes: 'CYX', shape: [channels, height, width] };
  return { samples: storage.planar ? permute(stored, dtype, planes, 'YXC') : stored };
}

/** There is a segment for each byte of each channel, the highest byte first. */
function unpackRle({ height, width, samples, dtype }: Storage, frame: Buffer): Uint8Array {
  const [size, segments] = [storedBytes(dtype), samples * storedBytes(dtype)];
  const damaged = new Error('its RLE data is truncated or damaged');
  if (frame.length < 64 || segments > 15 || frame.readUInt32LE(0) !== segments) throw damaged;
  const [result, plane] = [
    new Uint8Array(height * width * segments),
    new Uint8Array(height * width),
  ];
  for (let i = 0; i < segments; i++) {
    const end = i + 1 < segments ? frame.readUInt32LE(8 + 4 * i) : frame.length;
    if (unpackRuns(frame.subarray(frame.readUInt32LE(4 + 4 * i), end), plane) < plane.length)
      throw damaged;
    for (let from = 0, to = i + size - 1 - 2 * (i % size); from < plane.length; to += segments)
      result[to] = plane[from++]!;
  }
  return result;
}
