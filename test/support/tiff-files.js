// Builds TIFF files as other programs write them, with none of the product's code.

import { deflateSync } from 'node:zlib';

/**
 * A page is its `chunks` and its tags by number. A tag's value is text, a Buffer, numbers, or
 * `{ over }` for a fraction. `link` gives the last page's pointer to the next, from the first's offset.
 */
export function tiffFile(pages, { bigEndian = false, big = false, link = () => 0 } = {}) {
  const word = big ? 8 : 4;
  const uint = (size, value) => {
    const bytes = Buffer.alloc(8);
    bytes.writeBigUInt64LE(BigInt(value));
    return bigEndian ? bytes.subarray(0, size).reverse() : bytes.subarray(0, size);
  };
  const parts = [Buffer.from(bigEndian ? 'MM' : 'II'), uint(2, big ? 43 : 42)];
  if (big) parts.push(uint(2, 8), uint(2, 0));
  let size = word;
  const append = (bytes) => (parts.push(bytes), (size += bytes.length) - bytes.length);
  const field = (value) => {
    if (typeof value === 'string') return [2, 1, Buffer.from(value + '\0')];
    if (Buffer.isBuffer(value)) return [1, 1, value];
    if (value.over) return [5, 8, Buffer.concat(value.over.map((each) => uint(4, each)))];
    const width = Math.max(...[value].flat()) > 65535 ? 4 : 2;
    return [
      width === 4 ? 4 : 3,
      width,
      Buffer.concat([value].flat().map((each) => uint(width, each))),
    ];
  };

  let pointer = parts.length;
  let first;
  append(uint(word, 0));
  for (const { chunks, ...tags } of pages) {
    const [offsets, lengths] = tags[322] ? [324, 325] : [273, 279];
    const all = {
      [offsets]: chunks.map(append),
      [lengths]: chunks.map(({ length }) => length),
      ...tags,
    };
    const entries = Object.entries(all).flatMap(([tag, value]) => {
      const [type, width, data] = field(value);
      const inline = data.length <= word ? Buffer.concat([data], word) : uint(word, append(data));
      return [uint(2, tag), uint(2, type), uint(word, data.length / width), inline];
    });
    const offset = append(Buffer.concat([uint(big ? 8 : 2, entries.length / 4), ...entries]));
    [parts[pointer], pointer, first] = [uint(word, offset), parts.length, first ?? offset];
    append(uint(word, 0));
  }
  parts[pointer] = uint(word, link(first));
  return Buffer.concat(parts);
}

const fromBits = (bits) =>
  Buffer.from((bits.match(/.{1,8}/g) ?? []).map((byte) => parseInt(byte.padEnd(8, '0'), 2)));

export function lzw(bytes) {
  let [table, bits, string] = [new Map(), '100000000', ''];
  const emit = (code) => {
    bits += code.toString(2).padStart((258 + table.size).toString(2).length, '0');
  };
  const codeOf = (text) => (text.length === 1 ? text.charCodeAt(0) : table.get(text));
  for (const letter of bytes.toString('latin1')) {
    if (codeOf(string + letter) !== undefined) {
      string += letter;
      continue;
    }
    emit(codeOf(string));
    table.set(string + letter, 258 + table.size);
    string = letter;
    if (258 + table.size < 4094) continue;
    emit(256);
    table = new Map();
  }
  emit(codeOf(string));
  return fromBits(bits);
}

export const packBits = (bytes) =>
  Buffer.from(
    bytes
      .toString('latin1')
      .replaceAll(/([^])\1{2,127}|[^]{1,5}/g, (run, repeated) =>
        repeated
          ? String.fromCharCode(257 - run.length) + repeated
          : String.fromCharCode(run.length - 1) + run,
      ),
    'latin1',
  );

export const PACKERS = { 1: (bytes) => bytes, 5: lzw, 8: deflateSync, 32773: packBits };

/** A page whose sample at (y, x, c) has the bits of the BigInt `valueAt(y, x, c)`. */
export function tiffPage(valueAt, options) {
  const {
    height,
    width,
    samples = 1,
    bits = 8,
    format = 1,
    compression = 1,
    predictor = 1,
  } = options;
  const { bigEndian, planar, tile, rows = height } = options;
  const [down, across, step] = [tile ?? rows, tile ?? width, planar ? 1 : samples];
  const differences = (values) =>
    values.map((value, i) => value - (i < step ? 0n : values[i - step]));
  const packed = (values, size) =>
    fromBits(
      values.map((value) => BigInt.asUintN(size, value).toString(2).padStart(size, '0')).join(''),
    );
  const rowBytes = (values) => {
    if (predictor === 3) {
      const planes = Array.from({ length: bits / 8 }, (_, i) =>
        values.map((value) => value >> BigInt(bits - 8 - 8 * i)),
      );
      return packed(differences(planes.flat()), 8);
    }
    const bytes = packed(predictor === 2 ? differences(values) : values, bits);
    if (!bigEndian && bits % 8 === 0)
      for (let at = 0; at < bytes.length; at += bits / 8)
        bytes.subarray(at, at + bits / 8).reverse();
    return bytes;
  };
  const chunks = [];
  for (let plane = 0; plane < samples / step; plane++) {
    for (let top = 0; top < height; top += down) {
      for (let left = 0; left < width; left += across) {
        const lines = Array.from({ length: tile ?? Math.min(down, height - top) }, (_, y) =>
          rowBytes(
            Array.from({ length: across * step }, (_, i) =>
              valueAt(top + y, left + Math.floor(i / step), plane + (i % step)),
            ),
          ),
        );
        chunks.push(PACKERS[compression](Buffer.concat(lines)));
      }
    }
  }
  return {
    ...{
      chunks,
      256: width,
      257: height,
      258: Array(samples).fill(bits),
      259: compression,
      262: samples === 3 ? 2 : 1,
    },
    ...{ 277: samples, 284: planar ? 2 : 1, 317: predictor, 339: format },
    ...(tile ? { 322: tile, 323: tile } : { 278: rows }),
  };
}

/** 2×3 bytes that count up from `first`. */
export const smallPage = (first, tags) => ({
  ...tiffPage((y, x) => BigInt(first + 3 * y + x), { height: 2, width: 3 }),
  ...tags,
});
