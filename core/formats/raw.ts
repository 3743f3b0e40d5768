// Samples that lie one after another, as most formats hold them somewhere.

import pLimit from 'p-limit';
import { type ArrayInfo, countOf, indexOf } from '../array/info';
import { forEachRun } from '../array/region';
import {
  bytesOf,
  type Dtype,
  partsOf,
  type Samples,
  samplesOf,
  storedBytes,
} from '../array/samples';
import type { Sink, Source } from '../array/source';
import { uninitialised } from '../array/spares';
import { allSettled } from '../parallel';
import { asBuffer, type Bytes, truncated, writeAt, writeLater } from './file';

/** Runs this short, as in a plane across the fastest axis, are picked out of larger reads. */
const SHORT_RUN = 64;
const LONG_RUN = 2 ** 18;
const ahead = new Uint8Array(2 ** 13);

/** Reverses the bytes of each number, in place. */
export function swap(bytes: Uint8Array, width: number): void {
  if (width > 1) asBuffer(bytes)[`swap${(8 * width) as 16 | 32 | 64}`]();
}

/** Samples from their bytes in a file, which are used up. */
export function fromStored(bytes: Uint8Array, dtype: Dtype, bigEndian = false): Samples {
  if (bigEndian) swap(bytes, storedBytes(dtype) / partsOf(dtype));
  if (dtype !== 'float16') return samplesOf(dtype, bytes);
  return Float32Array.from(new Float16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2));
}

/** Their little-endian bytes. */
export const toStored = (samples: Samples, dtype: Dtype): Uint8Array =>
  dtype === 'float16'
    ? new Uint8Array(new Float16Array(samples as Float32Array).buffer)
    : bytesOf(samples);

export const storedLength = ({ shape, dtype }: Pick<ArrayInfo, 'shape' | 'dtype'>): number =>
  countOf(shape) * storedBytes(dtype);

export function rawSource(
  bytes: Omit<Bytes, 'expect'>,
  offset: number,
  info: ArrayInfo,
  bigEndian = false,
): Source {
  const { shape, dtype } = info;
  return {
    info,
    async read(region) {
      const last = region.start.map((at, i) => at + region.shape[i]! - 1);
      const end = offset + (indexOf(shape, last) + 1) * storedBytes(dtype);
      const reached = await bytes.reach(end);
      if (reached < end) throw truncated(offset + storedLength(info), reached);
      const part = uninitialised(storedLength({ ...region, dtype }));
      let [held, heldFrom] = [ahead.subarray(0, 0), 0];
      forEachRun(shape, region, storedBytes(dtype), (from, to, length) => {
        if (length > SHORT_RUN)
          return bytes.readInto(part.subarray(to, to + length), offset + from);
        if (from + length > heldFrom + held.length) {
          [held, heldFrom] = [ahead.subarray(0, end - offset - from), from];
          bytes.readInto(held, offset + from);
        }
        for (let i = 0; i < length; i++) part[to + i] = held[from - heldFrom + i]!;
      });
      return fromStored(part, dtype, bigEndian);
    },
  };
}

/** Long runs are written on another thread, while this one reads the next tile. */
export function rawSink(fd: number, offset: number, { shape, dtype }: ArrayInfo): Sink {
  // A file takes one write at a time, and a second waits ready.
  const inTurn = pLimit(2);
  return {
    async write(region, samples) {
      const bytes = toStored(samples, dtype);
      const long: [Uint8Array, number][] = [];
      forEachRun(shape, region, storedBytes(dtype), (to, from, length) => {
        const run = bytes.subarray(from, from + length);
        if (length < LONG_RUN) writeAt(fd, offset + to, run);
        else long.push([run, offset + to]);
      });
      await allSettled(long.map(([run, position]) => inTurn(writeLater, fd, position, run)));
    },
  };
}
