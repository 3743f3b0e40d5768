// The HDF5 library, which is WebAssembly and reads files by their path.

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { File } from 'h5wasm/node';
import type { Region } from '../../array/region';

interface Slab extends Region {
  path: string;
  dataset: string;
  byteLength: number;
}

/** Emscripten's EACCES. */
const ACCESS_DENIED = 2;

type Library = typeof import('h5wasm/node');

/** The library lists every call that failed, and the last says why. */
export function hdf5Cause(error: unknown): string {
  const { message } = error as Error;
  if (/external (raw data )?file/.test(message))
    return 'its samples are in another file; open that';
  const detail = [...String(message).matchAll(/\(\): (.*)/g)].at(-1)?.[1];
  return `its HDF5 data is truncated or damaged${detail ? ` (${detail})` : ''}`;
}

export async function withHdf5<T>(
  path: string,
  use: (file: File, library: Library) => T,
): Promise<T> {
  const library = await import('h5wasm/node');
  const module = await library.ready;
  module.activate_throwing_error_handler();
  // A dataset may say that its samples are in any other file, whose contents would end up in an export.
  // New files are allowed, because the library makes one to collect its error messages.
  const { FS } = module;
  const { open, ErrnoError: Refusal } = FS as typeof FS & {
    ErrnoError: new (code: number) => Error;
  };
  FS.open = (name, ...rest) => {
    if (existsSync(name) && resolve(name) !== resolve(path)) throw new Refusal(ACCESS_DENIED);
    return open.call(FS, name, ...rest);
  };
  let file;
  try {
    file = new library.File(path, 'r');
    return use(file, library);
  } catch (error) {
    throw new Error(hdf5Cause(error), { cause: error });
  } finally {
    FS.open = open;
    file?.close();
  }
}

/** Little-endian bytes. The library's own reader has no float16, and makes an array of each complex number. */
export const readSlab = ({ path, dataset, start, shape, byteLength }: Slab): Promise<Uint8Array> =>
  withHdf5(path, (file, { Module }) => {
    const pointer = Module._malloc(byteLength) >>> 0;
    if (!pointer) throw new Error('(): there is not enough memory');
    try {
      const [count, offset, strides] = [shape, start, shape.map(() => 1)].map((values) =>
        shape.length > 0 ? values.map(BigInt) : null,
      );
      Module.get_dataset_data(file.file_id, dataset, count!, offset!, strides!, BigInt(pointer));
      return Module.HEAPU8.slice(pointer, pointer + byteLength);
    } finally {
      Module._free(pointer);
    }
  });
