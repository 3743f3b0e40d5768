// Fresh memory costs a page fault for every 4 KB, which takes longer than reading a cached file into it.
// So a pass over an array hands each tile's buffer on to the next tile.

import { bytesPerSample, type Dtype, type Samples, samplesOf } from './samples';

const [MOST_SPARES, MOST_BYTES] = [32, 2 ** 25];

const spares: ArrayBuffer[] = [];
const lent = new WeakSet<ArrayBufferLike>();

/** Bytes that hold anything, for a caller that sets them all. */
export function uninitialised(length: number): Uint8Array {
  const at = spares.findIndex(({ byteLength }) => byteLength === length);
  const buffer = at < 0 ? new ArrayBuffer(length) : spares.splice(at, 1)[0]!;
  lent.add(buffer);
  return new Uint8Array(buffer);
}

/** As `allocate`, for a caller that sets them all. */
export const spareSamples = (dtype: Dtype, count: number): Samples =>
  samplesOf(dtype, uninitialised(count * bytesPerSample(dtype)));

/** As `recycle`, for samples that are sent to another thread: their buffer, if it may be moved there. */
export const surrender = ({ buffer }: ArrayBufferView): ArrayBuffer[] =>
  lent.delete(buffer) ? [buffer as ArrayBuffer] : [];

/** Its owner will not look at these samples again. */
export function recycle({ buffer }: ArrayBufferView): void {
  if (!lent.delete(buffer)) return;
  spares.push(buffer as ArrayBuffer);
  const held = () => spares.reduce((sum, { byteLength }) => sum + byteLength, 0);
  while (spares.length > MOST_SPARES || held() > MOST_BYTES) spares.shift();
}
