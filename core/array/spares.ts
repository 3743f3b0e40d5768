// Fresh memory costs a page fault for every 4 KB, which takes longer than reading a cached file into it.
// So a pass over an array hands each tile's buffer on to the next tile.

import { bytesPerSample, type Dtype, type Samples, samplesOf } from './samples';

const [MOST_SPARES, MOST_BYTES] = [32, 2 ** 27];
/** Tiles at an array's edge have less halo, so they may use a buffer that is this much too large. */
const SLACK = 1.5;

const spares: ArrayBuffer[] = [];
const lent = new WeakSet<ArrayBufferLike>();

/** Bytes that hold anything, for a caller that sets them all. */
export function uninitialised(length: number): Uint8Array {
  const at = spares.findLastIndex(
    ({ byteLength }) => byteLength >= length && byteLength <= SLACK * length,
  );
  return adopt(
    new Uint8Array(at < 0 ? new ArrayBuffer(length) : spares.splice(at, 1)[0]!, 0, length),
  );
}

/** As `allocate`, for a caller that sets them all. */
export const spareSamples = (dtype: Dtype, count: number): Samples =>
  samplesOf(dtype, uninitialised(count * bytesPerSample(dtype)));

/** Lets samples be recycled whose buffer nothing else uses. */
export function adopt<View extends ArrayBufferView>(view: View): View {
  lent.add(view.buffer);
  return view;
}

/** As `recycle`, for samples that are sent to another thread: their buffer, if it may be moved there. */
export const surrender = ({ buffer }: ArrayBufferView): ArrayBuffer[] =>
  lent.delete(buffer) ? [buffer as ArrayBuffer] : [];

/** Its owner will not look at these samples again. */
export function recycle(samples: ArrayBufferView): void {
  spares.push(...surrender(samples));
  const held = () => spares.reduce((sum, { byteLength }) => sum + byteLength, 0);
  while (spares.length > MOST_SPARES || held() > MOST_BYTES) spares.shift();
}
