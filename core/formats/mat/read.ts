// Lists the numeric arrays of a MAT-file of level 5 or 7, with those inside plain structs.

import { convert } from '../../array/convert';
import { type ArrayInfo, countOf } from '../../array/info';
import {
  allocate,
  complexFor,
  type Dtype,
  isBig,
  type Samples,
  storedBytes,
} from '../../array/samples';
import type { Source } from '../../array/source';
import { type Bytes, type InputFile, take } from '../file';
import { attempt, type Contents } from '../format';
import { Inflated } from '../inflated';
import { fromStored, rawSource } from '../raw';
import {
  CLASS,
  FLAG,
  HEADER_BYTES,
  matlabArray,
  NUMBER_TYPES,
  NUMERIC_CLASSES,
  padded,
  TYPE,
} from './elements';
import { SIDENOTE, withSidenote } from './sidenote';

const LONGEST_SMALL_PART = 2 ** 20;
const [DEEPEST_STRUCT, MOST_ARRAYS] = [8, 10_000];

interface Element {
  type: number;
  start: number;
  length: number;
  /** Where the next one begins. */
  end: number;
}

const damaged = () => new Error('it is a truncated or damaged MAT-file');

/** Reads elements one after another. */
class Cursor {
  constructor(
    readonly bytes: Bytes,
    readonly bigEndian: boolean,
    public at: number,
    private readonly limit: number,
  ) {}

  async next(): Promise<Element> {
    const tag = await take(this.bytes, this.at, 8);
    if (tag.length < 8) throw damaged();
    const [first = 0, second = 0] = fromStored(tag, 'uint32', this.bigEndian) as Uint32Array;
    const [start, size] = [this.at + 8, first === TYPE.compressed ? second : padded(second)];
    // An element of up to four bytes shares its eight with its type and length.
    const element =
      first >> 16
        ? { type: first & 0xffff, start: start - 4, length: Math.min(first >>> 16, 4), end: start }
        : { type: first, start, length: second, end: start + size };
    if (element.start + element.length > this.limit) throw damaged();
    this.at = element.end;
    return element;
  }

  inside = ({ start, length }: Element): Cursor =>
    new Cursor(this.bytes, this.bigEndian, start, start + length);

  async numbers(): Promise<number[]> {
    const { type, start, length } = await this.next();
    const dtype = NUMBER_TYPES[type] ?? (type === 17 ? 'uint16' : 'uint8');
    const stored = await take(this.bytes, start, Math.min(length, LONGEST_SMALL_PART));
    if (stored.length < length || length % storedBytes(dtype) > 0) throw damaged();
    return Array.from<number | bigint, number>(fromStored(stored, dtype, this.bigEndian), Number);
  }

  text = async (): Promise<string> =>
    (await this.numbers()).map((code) => String.fromCharCode(code)).join('');
}

export async function readMat(file: InputFile): Promise<Contents> {
  const bigEndian = file.head(HEADER_BYTES).toString('latin1', 126) === 'MI';
  const contents: Contents = [];
  let [sidenote, visited] = ['', 0];

  async function visit(cursor: Cursor, path: string[]): Promise<void> {
    if (++visited > MOST_ARRAYS)
      throw new Error(`the limit for a MAT-file is ${MOST_ARRAYS} variables and fields`);
    const [flags = 0] = await cursor.numbers();
    const [kind, dtype] = [flags & 255, NUMERIC_CLASSES[(flags & 255) - CLASS.firstNumeric]];
    if (!dtype && ![CLASS.struct, CLASS.char, CLASS.sparse].includes(kind)) return;
    const [shape, own] = [await cursor.numbers(), await cursor.text()];
    const name = path.join('.') || own;
    // MATLAB keeps the insides of its objects in an array that has no name.
    if (!name || shape.includes(0)) return;

    if (dtype) {
      contents.push(
        await attempt(name, () => numericSource(cursor, flags, matlabArray(shape, dtype, name))),
      );
    } else if (kind === CLASS.sparse) {
      contents.push({ name, cause: 'it is sparse; save full() of it' });
    } else if (kind === CLASS.char) {
      if (name === SIDENOTE) sidenote = await cursor.text();
    } else if (countOf(shape) === 1 && path.length < DEEPEST_STRUCT) {
      const [[width = 0], names] = [await cursor.numbers(), await cursor.text()];
      for (let at = 0; width > 0 && at < names.length; at += width) {
        const element = await cursor.next();
        const field = names.slice(at, at + width).replace(/\0[^]*/, '');
        if (element.length > 0) await visit(cursor.inside(element), [...name.split('.'), field]);
      }
      // A compressed struct has one checksum, after its last field.
      await cursor.bytes.reach(cursor.at);
    }
  }

  for (const top = new Cursor(file, bigEndian, HEADER_BYTES, file.size); top.at < file.size;) {
    const element = await top.next();
    if (element.type === TYPE.matrix) await visit(top.inside(element), []);
    else if (element.type !== TYPE.compressed) throw damaged();
    else {
      const bytes = new Inflated(file, { wrapping: 'zlib', ...element });
      const inner = new Cursor(bytes, bigEndian, 0, Infinity);
      const matrix = await inner.next();
      bytes.promise(matrix.start + matrix.length);
      await visit(inner.inside(matrix), []);
      bytes.rewind();
    }
  }
  return contents.map((array) =>
    'info' in array && sidenote ? { ...array, info: withSidenote(array.info, sidenote) } : array,
  );
}

function widened(samples: Samples, dtype: Dtype): Samples {
  if (isBig(samples) || dtype.endsWith('int64')) return convert(samples, dtype).samples;
  const result = allocate(dtype, samples.length) as Float64Array;
  result.set(samples);
  return result;
}

/** The real parts come first, and then the imaginary. Those are found only when read, to spare unpacking the first. */
async function numericSource(cursor: Cursor, flags: number, info: ArrayInfo): Promise<Source> {
  const nextPart = async (): Promise<Source['read']> => {
    const { type, start, length } = await cursor.next();
    const dtype = NUMBER_TYPES[type];
    if (!dtype || length !== countOf(info.shape) * storedBytes(dtype)) throw damaged();
    const { read } = rawSource(cursor.bytes, start, { ...info, dtype }, cursor.bigEndian);
    return dtype === info.dtype ? read : async (region) => widened(await read(region), info.dtype);
  };
  const real = await nextPart();
  if (flags & FLAG.logical)
    return {
      info: { ...info, dtype: 'bool' },
      read: async (region) => widened(await real(region), 'bool'),
    };
  if (!(flags & FLAG.complex)) return { info, read: real };

  const dtype = complexFor(info.dtype);
  let imaginary: ReturnType<typeof nextPart> | undefined;
  return {
    info: { ...info, dtype },
    async read(region) {
      const samples = allocate(dtype, countOf(region.shape));
      for (const [offset, read] of [real, await (imaginary ??= nextPart())].entries()) {
        const part = await read(region);
        for (let i = 0; i < part.length; i++) samples[2 * i + offset] = Number(part[i]);
      }
      return samples;
    },
  };
}
