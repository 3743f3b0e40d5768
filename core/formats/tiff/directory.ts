// Reads and writes the tagged directories that TIFF files and EXIF blocks are made of.

import { convert } from '../../array/convert';
import type { TiffField } from '../../array/metadata';
import { bytesOf, type Dtype, storedBytes, toFloat64 } from '../../array/samples';
import { fromStored, swap } from '../raw';
import { TYPE } from './tags';

/** For each type of field, its kind of number and how many of them make a value. */
const TYPES: Record<number, [Dtype, number]> = {
  1: ['uint8', 1],
  2: ['uint8', 1],
  3: ['uint16', 1],
  4: ['uint32', 1],
  5: ['uint32', 2],
  6: ['int8', 1],
  7: ['uint8', 1],
  8: ['int16', 1],
  9: ['int32', 1],
  10: ['int32', 2],
  11: ['float32', 1],
  12: ['float64', 1],
  13: ['uint32', 1],
  16: ['uint64', 1],
  17: ['int64', 1],
  18: ['uint64', 1],
};
const LONGEST_FIELD = 2 ** 27;
const MOST_TAGS = 4096;
const BIG_VERSION = 43;

const valueBytes = (type: number): number => storedBytes(TYPES[type]![0]) * TYPES[type]![1];

/** Throws unless it can give all the bytes. */
type Read = (position: number, length: number) => Buffer;

export class Container {
  readonly bigEndian: boolean;
  /** The size of an offset: 4, or 8 in BigTIFF. */
  readonly word: number;
  readonly first: number;

  constructor(readonly read: Read) {
    this.bigEndian = read(0, 1)[0] === 0x4d;
    this.word = this.uint(read(2, 2), 0, 2) === BIG_VERSION ? 8 : 4;
    this.first = this.uint(read(this.word, this.word), 0, this.word);
  }

  uint(bytes: Buffer, at: number, size: number): number {
    if (size === 8)
      return Number(this.bigEndian ? bytes.readBigUInt64BE(at) : bytes.readBigUInt64LE(at));
    return this.bigEndian ? bytes.readUIntBE(at, size) : bytes.readUIntLE(at, size);
  }
}

/** Values are read when they are asked for, since a stack may have a hundred thousand directories. */
export class Directory {
  readonly tags: number[] = [];
  readonly next: number;
  private readonly table: Buffer;

  constructor(
    readonly container: Container,
    readonly offset: number,
  ) {
    const { read, word } = container;
    const [countSize, entrySize] = [word === 8 ? 8 : 2, 4 + 2 * word];
    const count = container.uint(read(offset, countSize), 0, countSize);
    if (count > MOST_TAGS) throw new Error(`it is damaged: a directory claims ${count} tags`);
    this.table = read(offset + countSize, count * entrySize + word);
    for (let i = 0; i < count; i++) this.tags.push(container.uint(this.table, i * entrySize, 2));
    this.next = container.uint(this.table, count * entrySize, word);
  }

  has = (tag: number): boolean => this.tags.includes(tag);

  /** The specification says to pass over a field of unknown type. */
  entry(tag: number): { type: number; count: number; at: number } | undefined {
    const { container, table } = this;
    const at = this.tags.indexOf(tag) * (4 + 2 * container.word);
    const type = at < 0 ? 0 : container.uint(table, at + 2, 2);
    if (!TYPES[type]) return undefined;
    return {
      type,
      count: container.uint(table, at + 4, container.word),
      at: at + 4 + container.word,
    };
  }

  /** With its first `most` values. */
  field(tag: number, most = Infinity): TiffField | undefined {
    const { type, count, at } = this.entry(tag) ?? {};
    if (!type || !count || !at) return undefined;
    const { container, table } = this;
    const length = Math.min(count, most) * valueBytes(type);
    if (length > LONGEST_FIELD) throw new Error(`it is damaged: tag ${tag} claims ${length} bytes`);
    const data = new Uint8Array(
      count * valueBytes(type) <= container.word
        ? table.subarray(at, at + length)
        : container.read(container.uint(table, at, container.word), length),
    );
    if (container.bigEndian) swap(data, storedBytes(TYPES[type]![0]));
    return { tag, type, data };
  }

  /** A fraction counts as two. */
  numbers(tag: number, most?: number): Float64Array {
    const field = this.field(tag, most);
    return field ? toFloat64(fromStored(field.data, TYPES[field.type]![0])) : new Float64Array(0);
  }

  number(tag: number, otherwise = 0): number {
    const { type, count, at = 0 } = this.entry(tag) ?? {};
    if (count === 1 && (type === TYPE.short || type === TYPE.long))
      return this.container.uint(this.table, at, valueBytes(type));
    return count ? this.numbers(tag, 1)[0]! : otherwise;
  }

  text(tag: number): string {
    return textOf(this.field(tag));
  }
}

/** A field, or a tag that points to a directory of more. */
export type Entry = TiffField | { tag: number; entries: Entry[] };

export const numbersField = (tag: number, type: number, values: ArrayLike<number>): TiffField => ({
  tag,
  type,
  data: bytesOf(convert(Float64Array.from(values), TYPES[type]![0]).samples),
});

export const textOf = (field?: Pick<TiffField, 'data'>): string =>
  new TextDecoder().decode(field?.data).replace(/\0[^]*/, '');

export const textField = (tag: number, text: string): TiffField => ({
  tag,
  type: TYPE.ascii,
  data: Buffer.from(text + '\0'),
});

/** The start of a little-endian file whose offsets take `word` bytes. */
export function encodeStart(word: number, first: number): Buffer {
  const start = Buffer.alloc(2 * word);
  start.write(word === 8 ? 'II+\0\x08' : 'II*\0', 'latin1');
  start.writeUIntLE(first, word, Math.min(word, 6));
  return start;
}

/** A directory that is to lie at `offset`, and then its long values. With `linked`, another follows those. */
export function encodeDirectory(
  entries: Entry[],
  offset: number,
  word: number,
  linked = false,
): Buffer {
  const [countSize, entrySize] = [word === 8 ? 8 : 2, 4 + 2 * word];
  const table = Buffer.alloc(countSize + entries.length * entrySize + word);
  const writeWord = (value: number, at: number) => table.writeUIntLE(value, at, Math.min(word, 6));
  const pieces: Uint8Array[] = [table];
  let end = offset + table.length;
  const append = (bytes: Uint8Array): number => {
    pieces.push(bytes, new Uint8Array(bytes.length % 2));
    const start = end;
    end += bytes.length + (bytes.length % 2);
    return start;
  };

  table.writeUInt16LE(entries.length);
  for (const [i, entry] of entries.toSorted((a, b) => a.tag - b.tag).entries()) {
    const { tag, type, data } =
      'entries' in entry
        ? numbersField(entry.tag, offsetType(word), [
            append(encodeDirectory(entry.entries, end, word)),
          ])
        : entry;
    const at = countSize + i * entrySize;
    table.writeUInt16LE(tag, at);
    table.writeUInt16LE(type, at + 2);
    writeWord(data.length / valueBytes(type), at + 4);
    if (data.length <= word) table.set(data, at + 4 + word);
    else writeWord(append(data), at + 4 + word);
  }
  if (linked) writeWord(end, table.length - word);
  return Buffer.concat(pieces);
}

export const offsetType = (word: number): number => (word === 8 ? TYPE.long8 : TYPE.long);
