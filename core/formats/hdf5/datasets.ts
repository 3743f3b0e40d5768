// The numeric datasets of an HDF5 file.

import type { Dataset, Metadata } from 'h5wasm/node';
import { blockSource } from '../../array/blocks';
import { convert } from '../../array/convert';
import { type ArrayInfo, countOf } from '../../array/info';
import { complexFor, type Dtype, dtypeOf, storedBytes } from '../../array/samples';
import type { Source } from '../../array/source';
import { codecs } from '../codecs';
import type { InputFile } from '../file';
import {
  type Contents,
  limitDecoded,
  limitExpansion,
  type StoredArray,
  type Unusable,
} from '../format';
import { fromStored } from '../raw';
import { hdf5Cause, readSlab, withHdf5 } from './library';

const [INTEGER, FLOAT, COMPOUND, ENUM] = [0, 1, 6, 8];
/** Deflate, shuffle, Fletcher32, SZIP, N-bit and scale-offset. The others are plug-ins. */
const LAST_BUILT_IN_FILTER = 6;
const ATTRIBUTES = ['MATLAB_class', 'MATLAB_empty', 'MATLAB_sparse', 'element_size_um'];
const BLOCK_BYTES = 2 ** 21;

export interface Found {
  name: string;
  shape: number[];
  /** The type of the values, and of each number as it is stored. */
  dtype: Dtype;
  part: Dtype;
  chunks: number[] | null;
  labels: string;
  /** Those in `ATTRIBUTES`, with its group's where it has none. */
  attributes: Record<string, unknown>;
}

const plainType = ({ type, size, signed }: Metadata): Dtype | undefined =>
  type === INTEGER || type === FLOAT
    ? dtypeOf(type === FLOAT ? 'f' : signed ? 'i' : 'u', size)
    : undefined;

/** h5py and MATLAB store a complex number as a compound, and h5py a bool as an enumeration. */
function typeOf(type: Metadata): Pick<Found, 'dtype' | 'part'> | undefined {
  const members = type.type === COMPOUND ? type.compound_type!.members : [];
  if (/^(r,i|re,im|real,imag)$/i.test(String(members.map(({ name }) => name)))) {
    const [part, other] = members.map(plainType);
    if (!part || part !== other || members[0]!.offset > 0 || type.size !== 2 * storedBytes(part))
      return undefined;
    return { dtype: complexFor(part), part };
  }
  const isBool = type.type === ENUM && type.size === 1 && 'FALSE' in type.enum_type!.members;
  const dtype = isBool ? 'bool' : plainType(type);
  return dtype && { dtype, part: dtype };
}

function describe(dataset: Dataset): (Found | Unusable)[] {
  const { metadata, filters } = dataset;
  const type = typeOf(metadata);
  if (!type || !metadata.shape) return [];
  const attributes = [dataset.parent.attrs, dataset.attrs].flatMap((all) =>
    ATTRIBUTES.flatMap((name) => (all[name] ? [[name, all[name].json_value]] : [])),
  );
  const name = dataset.path.slice(1);
  const plugIn = filters.find(({ id }) => id > LAST_BUILT_IN_FILTER);
  if (plugIn)
    return [
      {
        name,
        cause: `it needs the ${plugIn.name || plugIn.id} plug-in; repack it with gzip (h5repack -f GZIP=1)`,
      },
    ];
  if (metadata.virtual_sources)
    return [{ name, cause: 'it is a virtual dataset, made of others; open those' }];
  const { shape, chunks } = metadata;
  const labels = dataset.get_dimension_labels().join('').toUpperCase();
  return [{ name, ...type, shape, chunks, labels, attributes: Object.fromEntries(attributes) }];
}

/** Opens each with `open`, which gives nothing for one that is not wanted. */
export async function openDatasets(
  file: InputFile,
  open: (found: Found) => Promise<StoredArray | Unusable> | undefined,
  isSearched: (name: string) => boolean = () => true,
): Promise<Contents> {
  const all = await withHdf5(file.path, (root, library) =>
    root
      .paths()
      .filter(isSearched)
      .flatMap((name) => {
        try {
          const entity = root.get(name);
          return entity instanceof library.Dataset ? describe(entity) : [];
        } catch (error) {
          return { name, cause: hdf5Cause(error) };
        }
      }),
  );
  return Promise.all(all.flatMap((found) => ('cause' in found ? found : (open(found) ?? []))));
}

/** `info` has the dataset's own shape. */
export function datasetSource(file: InputFile, found: Found, info: ArrayInfo): Source {
  const { name, shape, chunks, dtype, part } = found;
  limitExpansion(info, file.size);
  const sampleBytes = storedBytes(part) * (dtype === part ? 1 : 2);
  const reader =
    (read: typeof readSlab): Source['read'] =>
    async (region) => {
      const bytes = await read({
        ...region,
        path: file.path,
        dataset: name,
        byteLength: countOf(region.shape) * sampleBytes,
      });
      const stored = fromStored(bytes, part);
      return dtype === part ? stored : convert(stored, dtype).samples;
    };
  if (!chunks) return { info, read: reader(readSlab) };

  limitDecoded('a chunk of it', countOf(chunks) * sampleBytes);
  // Whole chunks, joined along the fastest axes until a block is worth a call.
  const block = [...chunks];
  for (let i = block.length - 1; i >= 0; i--)
    while (block[i]! < shape[i]! && countOf(block) * sampleBytes < BLOCK_BYTES) block[i]! *= 2;
  return blockSource(info, block, reader(codecs.run.readSlab));
}
