// The HDF5 library, which is WebAssembly and reads files by their path.

import { resolve } from 'node:path';
import type { File } from 'h5wasm/node';
import type { Region } from '../../array/region';

export interface Slab extends Region {
  path: string;
  dataset: string;
  byteLength: number;
}

type Library = typeof import('h5wasm/node');

export async function withHdf5<T>(
  path: string,
  use: (file: File, library: Library) => T,
): Promise<T> {
  const library = await import('h5wasm/node');
  const module = await library.ready;
  module.activate_throwing_error_handler();
  // A dataset may say that its samples are in any other file, whose contents would end up in an export.
  const { FS } = module;
  const { open } = FS;
  FS.open = (name, ...rest) => {
    if (resolve(name) !== resolve(path)) throw new Error('(): it refers to another file');
    return open.call(FS, name, ...rest);
  };
  let file;
  try {
    file = new library.File(path, 'r');
    return use(file, library);
  } catch (error) {
    // The library lists every call that failed, and the last says why.
    const lines = [...String((error as Error).message).matchAll(/\(\): (.*)/g)];
    throw new Error(
      `its HDF5 data is truncated or damaged (${lines.at(-1)?.[1] ?? 'it cannot be parsed'})`,
      { cause: error },
    );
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
