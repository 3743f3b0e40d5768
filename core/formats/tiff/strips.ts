// Writes the pixels of every page, and keeps account of where each strip lies.

import { blockSink } from '../../array/blocks';
import { type ArrayInfo, inOrder, lengthOf } from '../../array/info';
import { cornerOf } from '../../array/region';
import { storedBytes } from '../../array/samples';
import type { Sink } from '../../array/source';
import { codecs } from '../codecs';
import { writeAt } from '../file';
import { rawSink, storedLength, toStored } from '../raw';
import { type Counts, indexIn, pagesIn } from './series';

/** After the start of either TIFF or BigTIFF. */
const DATA_START = 16;
const STRIP_BYTES = 2 ** 18;

export class Strips {
  readonly rows: number;
  readonly sink: Sink;
  /** Just past the last strip written. */
  end = DATA_START;
  private readonly perPage: number;
  private readonly offsets: Float64Array;
  private readonly lengths: Float64Array;

  constructor(fd: number, info: ArrayInfo, counts: Counts) {
    const [height, width, samples] = [
      lengthOf(info, 'Y'),
      lengthOf(info, 'X'),
      lengthOf(info, 'C') / counts.C,
    ];
    const row = width * samples * storedBytes(info.dtype);
    const rows = (this.rows = Math.min(height, Math.ceil(STRIP_BYTES / row)));
    const perPage = (this.perPage = Math.ceil(height / rows));
    const topOf = (i: number) => (i % perPage) * rows;
    this.lengths = new Float64Array(pagesIn(counts) * perPage).map(
      (_, i) => row * Math.min(rows, height - topOf(i)),
    );
    this.offsets = this.lengths.map(
      (_, i) => DATA_START + row * (Math.floor(i / perPage) * height + topOf(i)),
    );
    if (!info.metadata.compressed) {
      this.sink = rawSink(fd, DATA_START, info);
      this.end += storedLength(info);
      return;
    }

    // Packed strips are appended as they become ready, in any order.
    const strip = inOrder({ axes: 'YXC', shape: [rows, width, samples] }, info.axes);
    this.sink = blockSink(info, strip.shape, async (part, block) => {
      const corner = cornerOf(info.axes, block);
      const packed = await codecs.run.deflate(toStored(part, info.dtype));
      const i = indexIn('TZC', counts, corner) * perPage + corner.Y / rows;
      [this.offsets[i], this.lengths[i]] = [this.end, packed.length];
      this.end = writeAt(fd, this.end, packed);
    });
  }

  ofPage(page: number): [offsets: Float64Array, lengths: Float64Array] {
    const [first, last] = [page * this.perPage, (page + 1) * this.perPage];
    return [this.offsets.subarray(first, last), this.lengths.subarray(first, last)];
  }
}
