// Builds DICOM files, with none of the product's code.

import { deflateRawSync } from 'node:zlib';
import { packBits } from './tiff-files';

export const SYNTAXES = {
  implicit: '1.2.840.10008.1.2',
  explicit: '1.2.840.10008.1.2.1',
  deflated: '1.2.840.10008.1.2.1.99',
  bigEndian: '1.2.840.10008.1.2.2',
  baseline: '1.2.840.10008.1.2.4.50',
  extended: '1.2.840.10008.1.2.4.51',
  lossless: '1.2.840.10008.1.2.4.57',
  jpegLs: '1.2.840.10008.1.2.4.80',
  jpeg2000: '1.2.840.10008.1.2.4.90',
  rle: '1.2.840.10008.1.2.5',
};

const ATTRIBUTES = {
  syntax: [0x00020010, 'UI'],
  imageType: [0x00080008, 'CS'],
  uid: [0x00080018, 'UI'],
  patient: [0x00100010, 'PN'],
  frameTime: [0x00181063, 'DS'],
  series: [0x0020000e, 'UI'],
  seriesNumber: [0x00200011, 'IS'],
  number: [0x00200013, 'IS'],
  position: [0x00200032, 'DS'],
  orientation: [0x00200037, 'DS'],
  planePosition: [0x00209113, 'SQ'],
  samples: [0x00280002, 'US'],
  photometric: [0x00280004, 'CS'],
  planar: [0x00280006, 'US'],
  frames: [0x00280008, 'IS'],
  rows: [0x00280010, 'US'],
  columns: [0x00280011, 'US'],
  spacing: [0x00280030, 'DS'],
  allocated: [0x00280100, 'US'],
  stored: [0x00280101, 'US'],
  signed: [0x00280103, 'US'],
  intercept: [0x00281052, 'DS'],
  slope: [0x00281053, 'DS'],
  transformation: [0x00289145, 'SQ'],
  perFrame: [0x52009230, 'SQ'],
  offsetTable: [0x7fe00001, 'OV'],
  pixels: [0x7fe00010, 'OW'],
};

const even = (bytes) => Buffer.concat([bytes], bytes.length + (bytes.length % 2));

function encode(values, syntax) {
  const bigEndian = syntax === 'bigEndian';
  const uint = (size, value) => {
    const bytes = Buffer.alloc(size);
    bytes[bigEndian ? 'writeUIntBE' : 'writeUIntLE'](value, 0, size);
    return bytes;
  };
  const item = (bytes, id = 0xe000) =>
    Buffer.concat([uint(2, 0xfffe), uint(2, id), uint(4, even(bytes).length), even(bytes)]);
  const dataOf = (value, vr) => {
    if (vr === 'US') return uint(2, value);
    if (vr === 'SQ') return Buffer.concat(value.map((each) => item(encode(each, syntax))));
    if (value.fragments)
      return Buffer.concat([
        ...[Buffer.of(), ...value.fragments].map((each) => item(each)),
        item(Buffer.of(), 0xe0dd),
      ]);
    if (vr[0] !== 'O') return even(Buffer.from([value].flat().join('\\')));
    const words = even(Buffer.from(value.buffer));
    return bigEndian ? words.swap16() : words;
  };
  const elements = Object.entries(ATTRIBUTES).flatMap(([name, [tag, vr]]) => {
    if (values[name] === undefined) return [];
    const data = dataOf(values[name], vr);
    const length = values[name].fragments ? 0xffffffff : data.length;
    const sizes = /^(O|SQ)/.test(vr) ? [uint(2, 0), uint(4, length)] : [uint(2, length)];
    return [
      uint(2, tag >>> 16),
      uint(2, tag & 0xffff),
      ...(syntax === 'implicit' ? [uint(4, length)] : [Buffer.from(vr), ...sizes]),
      data,
    ];
  });
  return Buffer.concat(elements);
}

/** By default, 2×3 grey pixels of 16 bits. `pixels` is a typed array, or `{ fragments }`. */
export function dicomFile(values, syntax = 'explicit') {
  const usual = {
    patient: 'Doe^Jane',
    samples: 1,
    photometric: 'MONOCHROME2',
    rows: 2,
    columns: 3,
    allocated: 16,
  };
  const body = encode({ ...usual, ...values }, syntax);
  return Buffer.concat([
    Buffer.from('DICM'.padStart(132, '\0')),
    encode({ syntax: SYNTAXES[syntax] }, 'explicit'),
    syntax === 'deflated' ? deflateRawSync(body) : body,
  ]);
}

export function rle(values) {
  const segments = [8, 0].map((shift) =>
    even(packBits(Buffer.from(Array.from(values, (value) => value >> shift)))),
  );
  return Buffer.concat([
    Buffer.concat([Buffer.from(Uint32Array.of(2, 64, 64 + segments[0].length).buffer)], 64),
    ...segments,
  ]);
}

/** Grey, 16 bits, with predictor 1, a restart at each row, and a five-bit code for each category. */
export function losslessJpeg(values, height, width, shift = 0) {
  const segment = (marker, ...bytes) => Buffer.of(0xff, marker, 0, bytes.length + 2, ...bytes);
  const rows = Array.from({ length: height }, (_, y) => {
    const bits = Array.from({ length: width }, (_, x) => {
      const at = y * width + x;
      const difference =
        (((values[at] >> shift) - (x ? values[at - 1] >> shift : 32768 >> shift)) << 16) >> 16;
      const size = 32 - Math.clz32(Math.abs(difference));
      const rest = (difference < 0 ? difference + 2 ** size - 1 : difference)
        .toString(2)
        .padStart(size, '0');
      return size.toString(2).padStart(5, '0') + (size % 16 ? rest : '');
    }).join('');
    const bytes = bits.match(/.{1,8}/g).map((byte) => parseInt(byte.padEnd(8, '1'), 2));
    return Buffer.of(
      ...bytes.flatMap((byte) => (byte === 255 ? [255, 0] : byte)),
      255,
      y + 1 < height ? 0xd0 + (y % 8) : 0xd9,
    );
  });
  return Buffer.concat([
    Buffer.of(0xff, 0xd8),
    segment(0xc3, 16, 0, height, 0, width, 1, 1, 0x11, 0),
    segment(0xc4, 0, ...Array(16).fill(0).with(4, 17), ...Array(17).keys()),
    segment(0xdd, 0, width),
    segment(0xda, 1, 1, 0, 1, 0, shift),
    ...rows,
  ]);
}

/** Relabels an 8-bit grey JPEG as 12-bit, which adds 1920 to every value. */
export function asTwelveBits(jpeg) {
  const copy = Buffer.from(jpeg);
  copy.set([0xff, 0xc1, 0, 11, 12], copy.indexOf(Buffer.of(0xff, 0xc0, 0, 11, 8)));
  return copy;
}
