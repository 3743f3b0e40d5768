// Reads regions of an array from the strips or tiles of its pages.

import { LRUCache } from 'lru-cache';
import { blockSource } from '../../array/blocks';
import { type ArrayInfo, inOrder, lengthOf } from '../../array/info';
import { cornerOf, type Region } from '../../array/region';
import { storedBytes } from '../../array/samples';
import type { Source } from '../../array/source';
import { codecs } from '../codecs';
import type { InputFile } from '../file';
import { limitDecoded } from '../format';
import { rawSource } from '../raw';
import { decodeChunks } from './chunks';
import type { Directory } from './directory';
import { type Encoding, paletteOf, rowBytes } from './encoding';
import { PHOTOMETRIC, TAG } from './tags';

/** Small strips are decoded several at a time, up to this size. */
const GROUP_BYTES = 2 ** 19;

/** One plane with all its samples. Where a directory stands for many, `shift` is from its data to this one's. */
export interface Page {
  directory: Directory;
  shift: number;
}

export type PageAt = (at: Record<'T' | 'Z' | 'C', number>) => Page;

const gridOf = ({ width, height, chunk }: Encoding) => ({
  across: Math.ceil(width / chunk.width),
  down: Math.ceil(height / chunk.height),
});

/** Where a page's chunks lie. Refuses one whose chunks are not all in the file. */
export function chunksOf(file: InputFile, encoding: Encoding, { directory, shift }: Page) {
  const { across, down } = gridOf(encoding);
  const { chunk, height, tiled, samples, interleaved, codec } = encoding;
  const count = (across * down * samples) / interleaved;
  const listed = (...tags: number[]) => directory.numbers(tags.find(directory.has) ?? 0, count);
  const offsets = listed(TAG.tileOffsets, TAG.stripOffsets).map((offset) => offset + shift);
  // The size of what is not compressed is known, and old writers state it wrongly.
  const rowsIn = (i: number) =>
    tiled ? chunk.height : Math.min(chunk.height, height - (i % down) * chunk.height);
  const stated = listed(TAG.tileByteCounts, TAG.stripByteCounts);
  const lengths = codec === 'none' ? offsets.map((_, i) => rowsIn(i) * rowBytes(encoding)) : stated;
  if (offsets.length < count || lengths.length < count || !offsets.every((offset) => offset > 0))
    throw new Error(`it is damaged: a page should have ${count} strips or tiles, and lacks some`);
  file.expect(offsets.reduce((end, offset, i) => Math.max(end, offset + lengths[i]!), 0));
  return { offsets, lengths };
}

/** Whether the strips hold the samples just as the array does. */
const isPlain = (encoding: Encoding, info: ArrayInfo): boolean =>
  encoding.codec === 'none' &&
  !encoding.tiled &&
  !encoding.lowBitFirst &&
  encoding.bits === 8 * storedBytes(encoding.dtype) &&
  [PHOTOMETRIC.blackIsZero, PHOTOMETRIC.rgb].includes(encoding.photometric) &&
  (encoding.interleaved === 1 || encoding.interleaved === lengthOf(info, 'C'));

/** `info` has the axes TZCYX, or TZYXC if a chunk holds several channels, less any of length 1. */
export function pixelSource(
  file: InputFile,
  encoding: Encoding,
  info: ArrayInfo,
  pageAt: PageAt,
): Source {
  const { across, down } = gridOf(encoding);
  const { chunk, result } = encoding;
  const tables = new LRUCache<Page, ReturnType<typeof chunksOf>>({
    max: 64,
    memoMethod: (page) => chunksOf(file, encoding, page),
  });
  const together = info.axes.endsWith('C') ? result.channels : 1;
  /** The page with a channel, and the first of that channel's chunks in it. */
  const locate = (T: number, Z: number, channel: number) => {
    const page = pageAt({ T, Z, C: Math.floor(channel / result.channels) });
    return { ...page, ...tables.memo(page), first: (channel % result.channels) * across * down };
  };

  if (isPlain(encoding, info)) {
    const [plane, strip] = [
      encoding.height * rowBytes(encoding),
      chunk.height * rowBytes(encoding),
    ];
    const [slices, channels] = [lengthOf(info, 'Z'), lengthOf(info, 'C') / together];
    const readInto = (target: Uint8Array, position: number): void => {
      for (let done = 0, length; done < target.length; done += length) {
        const [index, inPlane] = [Math.floor((position + done) / plane), (position + done) % plane];
        const volume = Math.floor(index / channels);
        const { offsets, lengths, first } = locate(
          Math.floor(volume / slices),
          volume % slices,
          index % channels,
        );
        let i = first + Math.floor(inPlane / strip);
        const [start, wanted] = [
          offsets[i]! + (inPlane % strip),
          Math.min(target.length - done, plane - inPlane),
        ];
        const end = () => offsets[i]! + lengths[i]!;
        while (end() - start < wanted && end() === offsets[i + 1]) i++;
        length = Math.min(end() - start, wanted);
        file.readInto(target.subarray(done, done + length), start);
      }
    };
    return rawSource({ reach: (end) => end, readInto }, 0, info, encoding.bigEndian);
  }

  const chunkBytes =
    chunk.height *
    chunk.width *
    Math.max(together, encoding.interleaved) *
    storedBytes(encoding.dtype);
  limitDecoded('a strip or tile of it', chunkBytes);
  const group = encoding.tiled ? 1 : Math.ceil(GROUP_BYTES / chunkBytes);
  const blocks = { axes: 'YXC', shape: [group * chunk.height, chunk.width, together] };
  // sharp has threads of its own.
  const decode =
    encoding.codec === 'jpeg' && encoding.bits === 8 ? decodeChunks : codecs.run.decodeChunks;
  const load = (block: Region) => {
    const { T, Z, C, Y, X } = cornerOf(info.axes, block);
    const size = { axes: info.axes, shape: block.shape };
    const [width, height] = [lengthOf(size, 'X'), lengthOf(size, 'Y')];
    const { directory, offsets, lengths, first } = locate(T, Z, C);
    const start = first + (Y / chunk.height) * across + X / chunk.width;
    return decode({
      encoding,
      // No codec doubles the size, so a longer chunk is not read to its end.
      packed: Array.from({ length: Math.ceil(height / chunk.height) }, (_, i) =>
        file.read(offsets[start + i]!, Math.min(lengths[start + i]!, 2 * chunkBytes + 2 ** 16)),
      ),
      width,
      height,
      jpegTables: directory.field(TAG.jpegTables)?.data,
      palette: encoding.photometric === PHOTOMETRIC.palette ? paletteOf(directory) : undefined,
    });
  };
  return blockSource(info, inOrder(blocks, info.axes).shape, load);
}
