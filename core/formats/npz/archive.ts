// The NPY files in a ZIP archive.

import { crc32, inflateRawSync } from 'node:zlib';
import type { Entry } from 'yauzl';
import { wholeOf } from '../../array/region';
import type { Samples } from '../../array/samples';
import type { Source } from '../../array/source';
import { type Bytes, type InputFile, truncated } from '../file';
import { Inflated } from '../inflated';
import { openNpy } from '../npy';

const [STORED, DEFLATED] = [0, 8];

export interface Member {
  /** To be read by region. */
  open(): Promise<Source>;
  /** All at once, and checked, if it unpacks to no more than `most` bytes. */
  load(most: number): Promise<{ shape: number[]; samples: Samples }>;
}

const bytesWithin = (size: number, readInto: Bytes['readInto']): Bytes => ({
  reach: (end) => Math.min(end, size),
  readInto,
  expect(length) {
    if (length > size) throw truncated(length, size);
  },
});

function memberOf(file: InputFile, entry: Entry, start: number): Member {
  const { compressionMethod, compressedSize: length, crc32: crc } = entry;
  const isStored = () => {
    if (entry.isEncrypted() || ![STORED, DEFLATED].includes(compressionMethod))
      throw new Error('it is encrypted or packed in an unusual way; save it with numpy.savez');
    file.expect(start + length);
    return compressionMethod === STORED;
  };
  return {
    async open() {
      if (isStored())
        return openNpy(bytesWithin(length, (target, at) => file.readInto(target, start + at)));
      const bytes = new Inflated(file, { wrapping: 'raw', start, length, crc });
      return openNpy(bytes).finally(() => bytes.rewind());
    },
    async load(most) {
      if (length > 2 * most) throw new Error('it is too long');
      const bytes = isStored()
        ? file.read(start, length)
        : inflateRawSync(file.read(start, length), { maxOutputLength: most });
      if (crc32(bytes) !== crc) throw new Error('incorrect data check');
      const { info, read } = await openNpy(
        bytesWithin(bytes.length, (target, at) => bytes.copy(target, 0, at)),
      );
      return { shape: info.shape, samples: await read(wholeOf(info.shape)) };
    },
  };
}

/** By name, less the extension. */
export async function membersOf(file: InputFile): Promise<Map<string, Member>> {
  const { openPromise } = await import('yauzl');
  const members = new Map<string, Member>();
  let zip;
  try {
    zip = await openPromise(file.path, { autoClose: false });
    for await (const entry of zip.eachEntry()) {
      const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
      if (entry.fileName.endsWith('.npy'))
        members.set(entry.fileName.slice(0, -4), memberOf(file, entry, fileDataStart));
    }
    return members;
  } catch (error) {
    throw new Error(`its ZIP directory is truncated or damaged (${(error as Error).message})`, {
      cause: error,
    });
  } finally {
    zip?.close();
  }
}
