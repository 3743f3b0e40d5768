// NumPy's .npy, versions 1 to 3: https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html

import { Float16Array } from '@petamoriken/float16';
import { type ArrayInfo, countOf, unnamedArray } from '../array/info';
import { forEachRun, type Region, wholeOf } from '../array/region';
import {
  allocate,
  bytesOf,
  bytesPerSample,
  type Dtype,
  DTYPES,
  partsOf,
  type Samples,
  samplesOf,
} from '../array/samples';
import { memorySource, type Source } from '../array/source';
import { readHead, readInto, sizeOf, writeAt } from './file';
import { type Format, MOST_DECODED_BYTES } from './format';

const MAGIC = Buffer.from('\x93NUMPY', 'latin1');
const LONGEST_HEADER = 1 << 16;

const storedBytes = (dtype: Dtype): number => (dtype === 'float16' ? 2 : bytesPerSample(dtype));
const typeCode = (dtype: Dtype): string => dtype[0]! + storedBytes(dtype);

function parseHeader(head: Buffer) {
  if (head.length < 12) throw new Error('it is truncated');
  const [start, length] = head[6] === 1 ? [10, head.readUInt16LE(8)] : [12, head.readUInt32LE(8)];
  const text = head.toString('latin1', start, start + length);
  const field = (name: string, value: string) =>
    new RegExp(`['"]${name}['"]\\s*:\\s*${value}`).exec(text);
  const order = field('fortran_order', '(True|False)');
  const lengths = field('shape', '\\(([\\d\\s,L]*)\\)');
  if (!order || !lengths) throw new Error('its NPY header is damaged');
  const [, byteOrder, code] = field('descr', `['"]([<>|=]?)(\\w+)`) ?? [];
  const dtype = DTYPES.find((each) => typeCode(each) === code);
  if (!dtype)
    throw new Error(
      `its type (${code ?? 'records'}) is not a plain number; save it as integers or floats`,
    );
  const shape = (lengths[1]!.match(/\d+/g) ?? []).map(Number);
  return {
    dtype,
    shape,
    bigEndian: byteOrder === '>',
    fortran: order[1] === 'True',
    offset: start + length,
  };
}

function open(file: number): Source {
  const { dtype, shape, bigEndian, fortran, offset } = parseHeader(readHead(file, LONGEST_HEADER));
  const info = unnamedArray(shape, dtype);
  const sampleBytes = storedBytes(dtype);
  const [claimed, held] = [countOf(shape) * sampleBytes, sizeOf(file) - offset];
  if (claimed > held)
    throw new Error(
      `it is truncated: its header promises ${claimed} bytes of samples, and it has ${held}`,
    );

  const read = (region: Region): Samples => {
    const bytes = Buffer.from(new ArrayBuffer(countOf(region.shape) * sampleBytes));
    forEachRun(shape, region, sampleBytes, (from, to, length) =>
      readInto(file, bytes.subarray(to, to + length), offset + from),
    );
    const partBits = (8 * sampleBytes) / partsOf(dtype);
    if (bigEndian && partBits > 8) bytes[`swap${partBits as 16 | 32 | 64}`]();
    return dtype === 'float16'
      ? Float32Array.from(new Float16Array(bytes.buffer))
      : samplesOf(dtype, bytes);
  };
  if (!fortran) return { info, read: async (region) => read(region) };
  if (claimed > MOST_DECODED_BYTES) {
    throw new Error(
      'in Fortran order the limit is 1 GB; save it again after numpy.ascontiguousarray',
    );
  }
  return memorySource(info, () => fromFortranOrder(read(wholeOf(shape)), info));
}

function fromFortranOrder(samples: Samples, { shape, dtype }: ArrayInfo): Samples {
  const result = allocate(dtype, countOf(shape));
  const parts = partsOf(dtype);
  let next = 0;
  const walk = (axis: number, offset: number, stride: number): void => {
    if (axis === shape.length)
      for (let part = 0; part < parts; part++) result[next++] = samples[offset + part]!;
    else
      for (let i = 0; i < shape[axis]!; i++)
        walk(axis + 1, offset + i * stride, stride * shape[axis]!);
  };
  walk(0, 0, parts);
  return result;
}

function headerFor({ shape, dtype }: ArrayInfo): Buffer {
  const descr = (storedBytes(dtype) === 1 ? '|' : '<') + typeCode(dtype);
  const tuple = shape.join(', ') + (shape.length === 1 ? ',' : '');
  const fields = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${tuple}), }`;
  const text = fields.padEnd(Math.ceil((fields.length + 11) / 64) * 64 - 11) + '\n';
  return Buffer.concat([
    MAGIC,
    Uint8Array.of(1, 0, text.length & 255, text.length >> 8),
    Buffer.from(text),
  ]);
}

export const npy: Format = {
  id: 'npy',
  name: 'NPY',
  extensions: ['.npy'],
  recognises: (head) => head.subarray(0, MAGIC.length).equals(MAGIC),
  dtypes: DTYPES,
  fit: (info) => ({ info, notes: [] }),
  open,
  create(file, info) {
    const header = headerFor(info);
    writeAt(file, header, 0);
    return {
      write(region, samples) {
        const bytes =
          info.dtype === 'float16'
            ? new Uint8Array(new Float16Array(samples as Float32Array).buffer)
            : bytesOf(samples);
        forEachRun(info.shape, region, storedBytes(info.dtype), (to, from, length) =>
          writeAt(file, bytes.subarray(from, from + length), header.length + to),
        );
      },
      finish: async () => {},
    };
  },
};
