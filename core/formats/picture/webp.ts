// https://developers.google.com/speed/webp/docs/riff_container

import { pictureFormat } from './picture';

const RIFF_HEADER = 12;
const FLAGS = { icc: 0x20, alpha: 0x10, exif: 0x08, xmp: 0x04 };

function chunk(type: string, data: Uint8Array): Buffer {
  const header = Buffer.from(type + '\0\0\0\0');
  header.writeUInt32LE(data.length, 4);
  return Buffer.concat([header, data, Buffer.alloc(data.length % 2)]);
}

export const webp = pictureFormat({
  id: 'webp',
  name: 'WebP',
  extensions: ['.webp'],
  recognises: (head) => /^RIFF[^]{4}WEBP/.test(head.toString('latin1')),
  dtypes: ['uint8'],
  longestSide: 16383,
  holdsAlpha: true,
  holdsGrey: false,
  encode: (image) => image.webp({ lossless: true, exact: true, effort: 1 }),
  embed(encoded, { shape: [height, width], alpha, metadata: { icc, exif, xmp } }) {
    if (!icc && !exif && !xmp) return [encoded];
    const features = Buffer.alloc(10);
    features[0] =
      (icc ? FLAGS.icc : 0) |
      (alpha ? FLAGS.alpha : 0) |
      (exif ? FLAGS.exif : 0) |
      (xmp ? FLAGS.xmp : 0);
    features.writeUIntLE(width! - 1, 4, 3);
    features.writeUIntLE(height! - 1, 7, 3);

    const chunks = [chunk('VP8X', features)];
    if (icc) chunks.push(chunk('ICCP', icc));
    chunks.push(encoded.subarray(RIFF_HEADER));
    if (exif) chunks.push(chunk('EXIF', exif));
    if (xmp) chunks.push(chunk('XMP ', Buffer.from(xmp)));
    return [chunk('RIFF', Buffer.concat([Buffer.from('WEBP'), ...chunks]))];
  },
});
