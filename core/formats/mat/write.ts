// Writes a MAT-file of level 5, which every MATLAB, Octave and SciPy reads.

import { among, type ArrayInfo, backwards, countOf, inOrder } from '../../array/info';
import { allocate, bytesOf, type Dtype, isComplex, storedBytes } from '../../array/samples';
import type { Sink } from '../../array/source';
import { writeAt } from '../file';
import type { Writer } from '../format';
import { rawSink, storedLength } from '../raw';
import { CLASS, FLAG, HEADER_BYTES, NUMBER_TYPES, NUMERIC_CLASSES, padded, TYPE } from './elements';
import { SIDENOTE, sidenoteFor } from './sidenote';

/** MATLAB reads no larger variable from this level. */
const LARGEST = 2 ** 31 - 1024;
const PARTS: Partial<Record<Dtype, Dtype>> = {
  bool: 'uint8',
  complex64: 'float32',
  complex128: 'float64',
};

/** An array from MATLAB, or one whose axes nobody has named, keeps its shape. An image gets MATLAB's order. */
export const fit: Writer['fit'] = (info) => {
  if (storedLength(info) > LARGEST)
    throw new Error('the limit for a MAT export is 2 GB; choose another format (--format npy)');
  const keepsShape = info.listed.length > 1 && (!info.named || info.metadata.variable);
  const listed = keepsShape ? info.listed : among('YXCZT', info.axes + 'YX');
  return { info: { ...info, ...inOrder(info, backwards(listed)), listed }, notes: [] };
};

const tag = (type: number, length: number): Uint8Array => bytesOf(Uint32Array.of(type, length));

const element = (type: number, data: Uint8Array): Buffer =>
  Buffer.concat([tag(type, data.length), data], 8 + padded(data.length));

/** All of an array but its `dataBytes` of values. */
function arrayStart(flags: number, shape: number[], name: string, dataBytes: number): Buffer {
  const fields = Buffer.concat([
    element(TYPE.uint32, bytesOf(Uint32Array.of(flags, 0))),
    element(TYPE.int32, bytesOf(Int32Array.from(shape))),
    element(TYPE.int8, Buffer.from(name)),
  ]);
  return Buffer.concat([tag(TYPE.matrix, fields.length + dataBytes), fields]);
}

function textArray(name: string, text: string): Buffer[] {
  const data = element(TYPE.uint16, Buffer.from(text, 'utf16le'));
  return [arrayStart(CLASS.char, [1, text.length], name, data.length), data];
}

export function createMat(fd: number, info: ArrayInfo): Sink {
  const { shape, dtype } = info;
  const name = /[a-z]\w{0,62}$/i.exec(info.metadata.variable ?? '')?.[0] ?? 'data';
  const part = PARTS[dtype] ?? dtype;
  const [parts, length] = [isComplex(dtype) ? 2 : 1, countOf(shape) * storedBytes(part)];
  const flags =
    (CLASS.firstNumeric + NUMERIC_CLASSES.indexOf(part)) |
    (parts > 1 ? FLAG.complex : 0) |
    (dtype === 'bool' ? FLAG.logical : 0);

  const header = Buffer.alloc(HEADER_BYTES);
  header.write(
    'MATLAB 5.0 MAT-file, written by Stillgrain'.padEnd(116) + '\0'.repeat(9) + '\x01IM',
  );
  let position = writeAt(
    fd,
    0,
    header,
    arrayStart(flags, shape.toReversed(), name, parts * (8 + padded(length))),
  );
  const sinks = Array.from({ length: parts }, () => {
    const start = writeAt(fd, position, tag(NUMBER_TYPES.indexOf(part), length));
    position = writeAt(fd, start + length, new Uint8Array(padded(length) - length));
    return rawSink(fd, start, { ...info, dtype: part });
  });
  const sidenote = sidenoteFor(info, name);
  if (sidenote) writeAt(fd, position, ...textArray(SIDENOTE, sidenote));

  if (parts === 1) return sinks[0]!;
  return {
    async write(region, pairs) {
      for (const [offset, sink] of sinks.entries()) {
        const values = allocate(part, pairs.length / 2);
        for (let i = 0; i < values.length; i++) values[i] = pairs[2 * i + offset]!;
        await sink.write(region, values);
      }
    },
  };
}
