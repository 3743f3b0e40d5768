// Every kind of JPEG that TIFF and DICOM wrap. The stream's own header decides which it is.

import { permute } from '../../array/rearrange';
import { asBuffer } from '../file';
import { loadSharp } from '../picture/sharp';
import { decodeExtended } from './jpeg-extended';
import { decodeLossless } from './jpeg-lossless';
import { damagedJpeg, frameOf, type JpegFrame, MARKERS } from './jpeg-stream';

interface Expected {
  width: number;
  /** The stream may hold fewer rows, but no more. */
  height: number;
  channels: number;
  /** Whether three channels of 8-bit lossy JPEG are RGB, where the stream does not say. */
  isRgb: boolean;
}

interface Decoded {
  /** Interleaved. A signed value is in two's complement. */
  values: Uint8Array | Uint16Array;
  /** Whether the decoder has turned luminance and chroma into RGB. */
  madeRgb: boolean;
}

const CODESTREAM = Buffer.from('ff4fff51', 'hex');
const JP2_BOXES = Buffer.from('0000000c6a502020', 'hex');
/** Adobe's segment, saying that the colours were not transformed. */
const UNTRANSFORMED = Buffer.from('\xff\xee\0\x0eAdobe\0\x64\0\0\0\0\0', 'latin1');

/** By the number of channels. */
const SPACES = [undefined, 'b-w', undefined, 'srgb', 'cmyk'];

const startsWith = (bytes: Uint8Array, mark: Buffer) => mark.equals(bytes.subarray(0, mark.length));
const isJpeg2000 = (bytes: Uint8Array) =>
  startsWith(bytes, CODESTREAM) || startsWith(bytes, JP2_BOXES);

export const startsJpeg = (bytes: Uint8Array): boolean =>
  isJpeg2000(bytes) || (bytes[0] === 0xff && bytes[1] === 0xd8);

/** Checked before decoding, so that a stream cannot claim more memory than its container allows. */
function requireSize(width: number, height: number, channels: number, expected: Expected): void {
  if (width === expected.width && height <= expected.height && channels === expected.channels)
    return;
  throw new Error(
    `its JPEG data is ${height}×${width}×${channels}, and should be ${expected.height}×${expected.width}×${expected.channels}`,
  );
}

export async function decodeJpeg(stream: Uint8Array, expected: Expected): Promise<Decoded> {
  if (isJpeg2000(stream)) return decodeJpeg2000(asBuffer(stream), expected);
  const frame = frameOf(stream);
  requireSize(frame.width, frame.height, frame.components.length, expected);
  if (frame.marker === MARKERS.jpegLs)
    return { values: await decodeJpegLs(stream, frame), madeRgb: false };
  if (frame.marker === MARKERS.lossless)
    return { values: decodeLossless(stream, frame), madeRgb: false };
  if (frame.marker === MARKERS.extended && frame.precision === 12)
    return { values: decodeExtended(stream, frame), madeRgb: false };
  return { values: await decodeBaseline(stream, expected), madeRgb: true };
}

async function decodeBaseline(
  stream: Uint8Array,
  { channels, isRgb }: Expected,
): Promise<Uint8Array> {
  const space = SPACES[channels];
  if (!space)
    throw new Error(`it is JPEG with ${channels} channels, which Stillgrain does not read`);
  const sharp = await loadSharp();
  const marked = isRgb
    ? Buffer.concat([stream.subarray(0, 2), UNTRANSFORMED, stream.subarray(2)])
    : stream;
  const { data } = await sharp(marked, {
    ignoreIcc: true,
    limitInputPixels: false,
  })
    .pipelineColourspace(space)
    .toColourspace(space)
    .raw()
    .toUint8Array()
    .catch(() => Promise.reject(damagedJpeg()));
  // sharp takes four channels for Photoshop's inverted inks.
  return channels === 4 ? data.map((value) => 255 - value) : data;
}

/** A loader builds its module inside these options, so each needs its own. */
const quietly = () => ({ print() {}, printErr() {} });
let openJpeg: Promise<OpenJpeg> | undefined;
let charLs: Promise<CharLs> | undefined;

/** The two libraries have one interface. */
function decodeWith(decoder: WasmDecoder, stream: Uint8Array): Uint8Array | Uint16Array {
  try {
    decoder.getEncodedBuffer(stream.length).set(stream);
    decoder.decode();
    const bytes = new Uint8Array(decoder.getDecodedBuffer());
    return decoder.getFrameInfo().bitsPerSample > 8 ? new Uint16Array(bytes.buffer) : bytes;
  } catch {
    // A module that has failed may have spoilt its own memory.
    openJpeg = charLs = undefined;
    throw damagedJpeg();
  }
}

async function decodeJpeg2000(stream: Buffer, expected: Expected): Promise<Decoded> {
  // The SIZ segment: ITU-T T.800, table A.9.
  const size = stream.subarray(stream.indexOf(CODESTREAM));
  if (size.length < 45) throw damagedJpeg();
  const extent = (at: number) => size.readUInt32BE(at) - size.readUInt32BE(at + 8);
  requireSize(extent(8), extent(12), size.readUInt16BE(40), expected);
  const { J2KDecoder } = await (openJpeg ??=
    import('@cornerstonejs/codec-openjpeg/decodewasmjs').then(({ default: load }) =>
      load(quietly()),
    ));
  const decoder = new J2KDecoder();
  const values = decodeWith(decoder, stream);
  decoder.delete();
  return { values, madeRgb: false };
}

async function decodeJpegLs(stream: Uint8Array, { height, width, components }: JpegFrame) {
  const { JpegLSDecoder } = await (charLs ??=
    import('@cornerstonejs/codec-charls/decodewasmjs').then(({ default: load }) =>
      load(quietly()),
    ));
  const decoder = new JpegLSDecoder();
  const values = decodeWith(decoder, stream);
  const isPlanar = decoder.getInterleaveMode() === 0;
  decoder.delete();
  const planes = { axes: 'CYX', shape: [components.length, height, width] };
  const dtype = values instanceof Uint8Array ? 'uint8' : 'uint16';
  return isPlanar ? (permute(values, dtype, planes, 'YXC') as typeof values) : values;
}
