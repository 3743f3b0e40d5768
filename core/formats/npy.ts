// NumPy's .npy, versions 1 to 3: https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html

import { asListed, backwards, columnMajor, inOrder, longAxes, unnamedArray } from '../array/info';
import { type Dtype, dtypeOf, DTYPES, storedBytes } from '../array/samples';
import type { Source } from '../array/source';
import { type Bytes, take, writeAt } from './file';
import { calibrationLost, type WritableFormat } from './format';
import { rawSink, rawSource, storedLength } from './raw';

const MAGIC = Buffer.from('\x93NUMPY', 'latin1');
const LONGEST_HEADER = 1 << 16;
/** C order is the one that every program reads. Above this size, turning an array into it is too slow. */
const LARGEST_TURNED = 2 ** 28;

async function readHeader(bytes: Bytes) {
  const head = await take(bytes, 0, LONGEST_HEADER);
  if (head.length < 12) throw new Error('it is truncated');
  const [start, length] = head[6] === 1 ? [10, head.readUInt16LE(8)] : [12, head.readUInt32LE(8)];
  const text = head.toString('latin1', start, start + length);
  const field = (name: string, value: string) =>
    new RegExp(`['"]${name}['"]\\s*:\\s*${value}`).exec(text);
  const order = field('fortran_order', '(True|False)');
  const lengths = field('shape', '\\(([\\d\\s,L]*)\\)');
  if (!order || !lengths) throw new Error('its NPY header is truncated or damaged');
  const [, byteOrder, kind = 'records', size = ''] =
    field('descr', `['"]([<>|=]?)(\\w)(\\d*)`) ?? [];
  const dtype = dtypeOf(kind, Number(size));
  if (!dtype)
    throw new Error(
      `its type (${kind}${size}) is not a plain number; save it as integers or floats`,
    );
  const info = unnamedArray((lengths[1]!.match(/\d+/g) ?? []).map(Number), dtype);
  return {
    info: order[1] === 'True' ? columnMajor(info) : info,
    bigEndian: byteOrder === '>',
    offset: start + length,
  };
}

export async function openNpy(bytes: Bytes): Promise<Source> {
  const { info, bigEndian, offset } = await readHeader(bytes);
  await bytes.expect(offset + storedLength(info));
  return rawSource(bytes, offset, info, bigEndian);
}

export function npyHeader(shape: number[], dtype: Dtype, byColumns = false): Buffer {
  const size = storedBytes(dtype);
  const descr = `${size === 1 ? '|' : '<'}${dtype[0]}${size}`;
  const order = byColumns ? 'True' : 'False';
  const tuple = shape.join(', ') + (shape.length === 1 ? ',' : '');
  const fields = `{'descr': '${descr}', 'fortran_order': ${order}, 'shape': (${tuple}), }`;
  const text = fields.padEnd(Math.ceil((fields.length + 11) / 64) * 64 - 11) + '\n';
  return Buffer.concat([
    MAGIC,
    Uint8Array.of(1, 0, text.length & 255, text.length >> 8),
    Buffer.from(text),
  ]);
}

export const npy: WritableFormat = {
  id: 'npy',
  name: 'NPY',
  extensions: ['.npy'],
  recognises: (head) => head.subarray(0, MAGIC.length).equals(MAGIC),
  open: async (file) => [await openNpy(file)],
  writer: {
    dtypes: DTYPES,
    isPlain: () => true,
    fit(info) {
      const [rows, columns] = [asListed(info), inOrder(info, backwards(info.listed))];
      const staysInColumns =
        storedLength(info) > LARGEST_TURNED &&
        longAxes(info) !== longAxes(rows) &&
        longAxes(info)[0] === longAxes(columns)[0];
      return {
        info: { ...info, ...(staysInColumns ? columns : rows) },
        notes: calibrationLost(info, 'NPY'),
      };
    },
    create: (fd, info) =>
      rawSink(
        fd,
        writeAt(fd, 0, npyHeader(asListed(info).shape, info.dtype, info.axes !== info.listed)),
        info,
      ),
  },
};
