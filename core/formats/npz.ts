// NumPy's .npz: a ZIP archive of NPY files.

import { type Bytes, type InputFile, truncated } from './file';
import { attempt, type Contents, type Format } from './format';
import { Inflated } from './inflated';
import { npy, openNpy } from './npy';

const [STORED, DEFLATED] = [0, 8];

function storedPart(file: InputFile, start: number, size: number): Bytes {
  file.expect(start + size);
  return {
    reach: (end) => Math.min(end, size),
    readInto: (target, position) => file.readInto(target, start + position),
    expect(length) {
      if (length > size) throw truncated(length, size);
    },
  };
}

async function entriesOf(file: InputFile) {
  const { openPromise } = await import('yauzl');
  const zip = await openPromise(file.path, { autoClose: false });
  try {
    const entries = [];
    for await (const entry of zip.eachEntry()) {
      const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
      if (entry.fileName.endsWith('.npy')) entries.push({ entry, start: fileDataStart });
    }
    return entries;
  } finally {
    zip.close();
  }
}

async function open(file: InputFile): Promise<Contents> {
  const entries = await entriesOf(file).catch((error: Error) => {
    throw new Error(`its ZIP directory is truncated or damaged (${error.message})`);
  });
  const contents: Contents = [];
  for (const { entry, start } of entries) {
    const { fileName, compressionMethod, compressedSize: length, crc32: crc } = entry;
    const array = await attempt(fileName.slice(0, -4), async () => {
      if (entry.isEncrypted() || ![STORED, DEFLATED].includes(compressionMethod))
        throw new Error('it is encrypted or packed in an unusual way; save it with numpy.savez');
      if (compressionMethod === STORED) return openNpy(storedPart(file, start, length));
      const bytes = new Inflated(file, { wrapping: 'raw', start, length, crc });
      return openNpy(bytes).finally(() => bytes.rewind());
    });
    contents.push(array);
  }
  return contents;
}

export const npz: Format = {
  id: 'npz',
  name: 'NPZ',
  extensions: ['.npz'],
  // Documents and spreadsheets are ZIP archives too, so the first entry's name decides.
  recognises: (head) =>
    head.length > 30 &&
    head.toString('latin1', 0, 4) === 'PK\x03\x04' &&
    head.toString('latin1', 30, 30 + head.readUInt16LE(26)).endsWith('.npy'),
  open,
  writer: { standIn: npy },
};
