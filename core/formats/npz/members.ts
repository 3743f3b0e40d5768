// NPY files, deflated for the archive.

import { crc32 } from 'node:zlib';
import { bytesOf, type Samples } from '../../array/samples';
import { deflateVaried } from '../codecs/deflate';
import { npyHeader } from '../npy';
import { packChunk } from './chunk';

export interface Deflated {
  bytes: Uint8Array;
  uncompressedSize: number;
  crc32: number;
}

export function memberOf(
  shape: number[],
  dtype: 'uint8' | 'uint32' | 'float32',
  samples: Samples,
): Deflated {
  const npy = Buffer.concat([npyHeader(shape, dtype), bytesOf(samples)]);
  return { bytes: deflateVaried(npy), uncompressedSize: npy.length, crc32: crc32(npy) };
}

interface Packing {
  floats: Float32Array;
  rank: number;
  parts: number;
  /** What may be moved to the thread that packs. */
  transfer: ArrayBuffer[];
}

export function chunkMembers({ floats, rank, parts }: Packing) {
  const { differenced, kept, planes, planeCount } = packChunk(floats, rank, parts);
  return {
    differenced,
    planes: memberOf([planeCount, planes.length / planeCount], 'uint8', planes),
    kept:
      rank < 256
        ? memberOf([kept.length], 'uint8', new Uint8Array(kept))
        : memberOf([kept.length], 'uint32', kept),
  };
}
