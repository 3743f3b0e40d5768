// Builds NPY, NPZ and MAT files, with none of the product's code.

import { crc32, deflateRawSync, deflateSync } from 'node:zlib';

export const npyFile = (descr, shape, body, order = 'False') =>
  Buffer.concat([
    Buffer.from(
      `\x93NUMPY\x01\0\x76\0{'descr': ${descr}, 'fortran_order': ${order}, 'shape': ${shape}, }`.padEnd(
        128,
      ),
      'latin1',
    ),
    Buffer.from(body),
  ]);

const shorts = (...values) => Buffer.from(Uint16Array.from(values).buffer);
const longs = (...values) => Buffer.from(Uint32Array.from(values).buffer);

export function zipFile(files, deflated) {
  const [entries, directory] = [[], []];
  let offset = 0;
  for (const [name, bytes] of Object.entries(files)) {
    const data = deflated ? deflateRawSync(bytes) : bytes;
    const shared = [
      shorts(20, 0, deflated ? 8 : 0, 0, 33),
      longs(crc32(bytes), data.length, bytes.length),
      shorts(name.length, 0),
    ];
    directory.push(
      longs(0x02014b50),
      shorts(20),
      ...shared,
      shorts(0, 0, 0),
      longs(0, offset),
      Buffer.from(name),
    );
    entries.push(Buffer.concat([longs(0x04034b50), ...shared, Buffer.from(name), data]));
    offset += entries.at(-1).length;
  }
  const listing = Buffer.concat(directory);
  const end = [
    longs(0x06054b50),
    shorts(0, 0, entries.length, entries.length),
    longs(listing.length, offset),
    shorts(0),
  ];
  return Buffer.concat([...entries, listing, ...end]);
}

const element = (type, bytes) =>
  bytes.length > 0 && bytes.length <= 4
    ? Buffer.concat([shorts(type, bytes.length), bytes], 8)
    : Buffer.concat([longs(type, bytes.length), bytes], 8 + Math.ceil(bytes.length / 8) * 8);

const matrix = (flags, shape, name, parts) =>
  element(
    14,
    Buffer.concat([
      element(6, longs(flags, 0)),
      element(5, longs(...shape)),
      element(1, Buffer.from(name)),
      ...parts,
    ]),
  );

/** Doubles that are stored as bytes, as MATLAB does with small whole numbers. */
export const matArray = (name, shape, ...parts) =>
  matrix(
    parts.length > 1 ? 0x806 : 6,
    shape,
    name,
    parts.map((part) => element(2, Buffer.from(part))),
  );

export const matText = (name, text) =>
  matrix(4, [1, text.length], name, [element(16, Buffer.from(text))]);

export const matStruct = (name, fields) =>
  matrix(2, [1, 1], name, [
    element(5, longs(8)),
    element(
      1,
      Buffer.from(
        Object.keys(fields)
          .map((key) => key.padEnd(8, '\0'))
          .join(''),
      ),
    ),
    ...Object.values(fields),
  ]);

export const matHeader = (version) =>
  Buffer.from('MATLAB'.padEnd(124) + `\0${String.fromCharCode(version)}IM`);

export const matFile = (variables, compressed) =>
  Buffer.concat([
    matHeader(1),
    ...variables.flatMap((each) =>
      compressed ? [longs(15, deflateSync(each).length), deflateSync(each)] : each,
    ),
  ]);
