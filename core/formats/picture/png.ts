// https://www.w3.org/TR/png-3/

import { crc32, deflateSync } from 'node:zlib';
import { calibrationOf, inUnit } from '../../array/calibration';
import type { Metadata } from '../../array/metadata';
import { pictureFormat } from './picture';

const SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
const XMP_KEYWORD = 'XML:com.adobe.xmp\0';
const METRES_PER_INCH = 0.0254;

/** Chunks that say how to show the samples. The other carried ones are text. */
export const RENDERING_CHUNKS = ['gAMA', 'cHRM', 'sRGB', 'cICP', 'pHYs'];
const CARRIED_CHUNKS = [...RENDERING_CHUNKS, 'tEXt', 'zTXt', 'iTXt'];

function* chunksOf(file: Buffer): Generator<{ type: string; data: Buffer; whole: Buffer }> {
  for (let at = SIGNATURE.length, end; at + 12 <= file.length; at = end) {
    end = at + 12 + file.readUInt32BE(at);
    yield {
      type: file.toString('latin1', at + 4, at + 8),
      data: file.subarray(at + 8, end - 4),
      whole: file.subarray(at, end),
    };
  }
}

function chunk(type: string, ...parts: (Uint8Array | string)[]): Buffer {
  const bytes = Buffer.concat([
    Buffer.alloc(4),
    ...[type, ...parts].map((part) => Buffer.from(part)),
    Buffer.alloc(4),
  ]);
  bytes.writeUInt32BE(bytes.length - 12);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

function inspect(file: Buffer): Metadata {
  const chunks = [...chunksOf(file)];
  if (chunks.some(({ type }) => type === 'acTL'))
    throw new Error('it is an animation, which Stillgrain does not read');
  // XMP, and the EXIF that ImageMagick hides in text, come through sharp and are refreshed.
  const isProfile = (data: Buffer) =>
    /^(XML:com\.adobe\.xmp\0|Raw profile type)/.test(data.toString('latin1', 0, 20));
  const physical = chunks.find(({ type, data }) => type === 'pHYs' && data[8] === 1);
  // sCAL is a registered extension: a pixel's width and height in metres, as text.
  const scale = chunks.find(({ type, data }) => type === 'sCAL' && data[0] === 1);
  const [X, Y] = (scale?.data.toString('latin1', 1).split('\0') ?? []).map((text) =>
    inUnit(Number(text), 'm', 'um'),
  );
  return {
    ...calibrationOf({ X: [X, 'um'], Y: [Y, 'um'] }),
    pngChunks: chunks
      .filter(({ type, data }) => CARRIED_CHUNKS.includes(type) && !isProfile(data))
      .map(({ type, data }) => ({ type, data: new Uint8Array(data) })),
    density: physical && physical.data.readUInt32BE(0) * METRES_PER_INCH,
  };
}

function densityChunk(perInch: number): Buffer {
  const data = Buffer.alloc(9, 1);
  for (const at of [0, 4]) data.writeUInt32BE(Math.round(perInch / METRES_PER_INCH), at);
  return chunk('pHYs', data);
}

export const png = pictureFormat({
  id: 'png',
  name: 'PNG',
  extensions: ['.png'],
  recognises: (head) => head.subarray(0, SIGNATURE.length).equals(SIGNATURE),
  dtypes: ['uint8', 'uint16'],
  longestSide: 10_000_000,
  holdsAlpha: true,
  holdsGrey: true,
  holdsPixelSize: true,
  inspect,
  encode: (image) => image.png({ adaptiveFiltering: true }),
  embed(encoded, { metadata: { icc, exif, xmp, density, pngChunks, spacing, spacingUnit } }) {
    // sharp makes up a pHYs chunk, so only the critical chunks are taken from it.
    const [header, ...pixels] = [...chunksOf(encoded)]
      .filter(({ type }) => /^[A-Z]/.test(type))
      .map(({ whole }) => whole);
    const added = (pngChunks ?? []).map(({ type, data }) => chunk(type, data));
    if (density && !pngChunks) added.push(densityChunk(density));
    const metres = [spacing?.X, spacing?.Y].map((step) => inUnit(step ?? NaN, spacingUnit, 'm'));
    if (metres.every(Boolean)) added.push(chunk('sCAL', '\x01', metres.join('\0')));
    if (icc) added.push(chunk('iCCP', 'ICC profile\0\0', deflateSync(icc)));
    if (exif) added.push(chunk('eXIf', exif));
    if (xmp) added.push(chunk('iTXt', XMP_KEYWORD, '\0\0\0\0', xmp));
    return [SIGNATURE, header!, ...added, ...pixels];
  },
});
