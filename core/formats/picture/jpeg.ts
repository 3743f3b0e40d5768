// Segments: ITU-T T.81 annex B, JFIF 1.02, ICC.1 annex B.4, and part 3 of the XMP specification.

import type { Metadata } from '../../array/metadata';
import { USUAL_QUALITY } from '../../project/settings';
import { EXIF_PREFIX } from './exif';
import { pictureFormat } from './picture';

const [APP0, APP1, APP2] = [0xe0, 0xe1, 0xe2];
const LONGEST_SEGMENT = 65535;
const ICC_PIECE = LONGEST_SEGMENT - 16;
const INCHES = 1;
const CENTIMETRES = 2;

function segment(marker: number, ...parts: (Uint8Array | string)[]): Buffer {
  const data = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const length = data.length + 2;
  if (length > LONGEST_SEGMENT) {
    throw new Error(
      'its metadata is too long for a JPEG; choose PNG (--format png), or remove it (--strip-metadata)',
    );
  }
  return Buffer.concat([Uint8Array.of(0xff, marker, length >> 8, length & 255), data]);
}

function inspect(file: Buffer): Metadata {
  const unit = file.toString('latin1', 6, 11) === 'JFIF\0' ? file[13] : undefined;
  if (unit !== INCHES && unit !== CENTIMETRES) return {};
  return { density: file.readUInt16BE(14) * (unit === CENTIMETRES ? 2.54 : 1) };
}

function jfif(density = 0): Buffer {
  const dots = Math.round(density) <= 0xffff ? Math.round(density) : 0;
  const [high, low] = [dots >> 8, (dots || 1) & 255];
  return segment(
    APP0,
    'JFIF\0',
    Uint8Array.of(1, 2, dots ? INCHES : 0, high, low, high, low, 0, 0),
  );
}

function iccSegments(icc: Uint8Array): Buffer[] {
  const length = Math.ceil(icc.length / ICC_PIECE);
  return Array.from({ length }, (_, i) =>
    segment(
      APP2,
      'ICC_PROFILE\0',
      Uint8Array.of(i + 1, length),
      icc.subarray(i * ICC_PIECE, (i + 1) * ICC_PIECE),
    ),
  );
}

export const jpeg = pictureFormat({
  id: 'jpeg',
  name: 'JPEG',
  extensions: ['.jpg', '.jpeg'],
  recognises: (head) => head.toString('hex', 0, 3) === 'ffd8ff',
  dtypes: ['uint8'],
  longestSide: 65500,
  holdsAlpha: false,
  holdsGrey: true,
  inspect,
  encode: (image, { quality = USUAL_QUALITY }) =>
    image.removeAlpha().jpeg({ quality, chromaSubsampling: '4:4:4', optimiseCoding: false }),
  embed(encoded, { metadata: { icc, exif, xmp, density } }) {
    const added = [jfif(density)];
    if (exif) added.push(segment(APP1, EXIF_PREFIX, exif));
    if (xmp) added.push(segment(APP1, 'http://ns.adobe.com/xap/1.0/\0', xmp));
    if (icc) added.push(...iccSegments(icc));
    const tables = encoded[3] === APP0 ? 4 + encoded.readUInt16BE(4) : 2;
    return [encoded.subarray(0, 2), ...added, encoded.subarray(tables)];
  },
});
