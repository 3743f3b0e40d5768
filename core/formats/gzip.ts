// Writes one gzip stream (RFC 1952) from blocks that are packed side by side.

import { crc32 } from 'node:zlib';
import { blockSink } from '../array/blocks';
import { type ArrayInfo, indexOf } from '../array/info';
import { contiguousTile } from '../array/region';
import { bytesOf, storedBytes } from '../array/samples';
import type { Sink } from '../array/source';
import { codecs } from './codecs';
import { writeAt } from './file';
import { toStored } from './raw';

const START = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 255);
const LAST_BLOCK = Uint8Array.of(3, 0);
const BLOCK_BYTES = 2 ** 19;

/** `header`, and then the samples. */
export async function gzipSink(fd: number, header: Uint8Array, info: ArrayInfo): Promise<Sink> {
  const { shape, dtype } = info;
  /** Blocks that are ready before their turn, by where they start. */
  const early = new Map<number, { bytes: Uint8Array; packed: Uint8Array }>();
  let [position, size, crc] = [writeAt(fd, 0, START), 0, 0];

  const add = async (start: number, bytes: Uint8Array): Promise<void> => {
    const packed = await codecs.run.deflatePart(bytes);
    early.set(start, { bytes: start === size ? bytes : new Uint8Array(bytes), packed });
    for (let next; (next = early.get(size)); size += next.bytes.length) {
      early.delete(size);
      position = writeAt(fd, position, next.packed);
      crc = crc32(next.bytes, crc);
    }
  };
  await add(0, header);
  return {
    ...blockSink(
      info,
      contiguousTile(shape, BLOCK_BYTES / storedBytes(dtype)),
      (samples, { start }) =>
        add(header.length + indexOf(shape, start) * storedBytes(dtype), toStored(samples, dtype)),
    ),
    finish: () => void writeAt(fd, position, LAST_BLOCK, bytesOf(Uint32Array.of(crc, size))),
  };
}
