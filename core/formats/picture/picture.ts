// What PNG, JPEG and WebP share. sharp does the pixels, with every default that would alter them turned
// off. It cannot attach metadata to raw pixels, so each format puts that into the encoded bytes itself.

import type { Channels, Metadata as Header, Sharp } from 'sharp';
import { type ArrayInfo, countOf, describeArray, lengthOf, type Metadata } from '../../array/info';
import { bytesPerSample, type Samples, samplesOf } from '../../array/samples';
import { memorySink, memorySource, type Source } from '../../array/source';
import { readHead, sizeOf, writeAt } from '../file';
import { type Format, MOST_DECODED_BYTES } from '../format';
import { refreshedExif, refreshedXmp } from './exif';

export interface Codec extends Pick<
  Format,
  'id' | 'name' | 'extensions' | 'recognises' | 'dtypes'
> {
  longestSide: number;
  holdsAlpha: boolean;
  holdsGrey: boolean;
  /** Metadata that sharp does not report. Throws for a file that sharp would read only in part. */
  inspect?(file: Buffer): Metadata;
  encode(image: Sharp): Sharp;
  /** The encoded file with `info`'s metadata in it, as pieces to write in order. */
  embed(encoded: Buffer, info: ArrayInfo): Uint8Array[];
}

async function loadSharp() {
  const { default: sharp } = await import('sharp');
  sharp.cache(false);
  return sharp;
}

async function open(codec: Codec, file: number): Promise<Source> {
  if (sizeOf(file) > MOST_DECODED_BYTES)
    throw new Error(`the limit for a ${codec.name} file is 1 GB`);
  const [sharp, bytes] = [await loadSharp(), readHead(file)];
  const image = () => sharp(bytes, { ignoreIcc: true, autoOrient: true, limitInputPixels: false });
  const damaged = (error: Error): never => {
    const detail = error.message.split('\n')[0]!.replace(/^.*: /, '').replace(/:$/, '');
    throw new Error(`it is a damaged or truncated ${codec.name} (${detail})`);
  };

  const header = await image().metadata().catch(damaged);
  if ((header.pages ?? 1) > 1)
    throw new Error('it is an animation, which Stillgrain does not read');
  const info = describe(header, codec.inspect?.(bytes));
  if (countOf(info.shape) * bytesPerSample(info.dtype) > MOST_DECODED_BYTES) {
    throw new Error(
      `it claims ${describeArray(info)}, and the limit for a ${codec.name} is 1 GB of samples`,
    );
  }
  return memorySource(info, () => decode(image, header, info).catch(damaged));
}

function describe(header: Header, own: Metadata = {}): ArrayInfo {
  const { width, height } = header.autoOrient;
  const isCmyk = header.space === 'cmyk';
  const channels = isCmyk ? 3 : header.channels;
  return {
    axes: channels === 1 ? 'YX' : 'YXC',
    shape: channels === 1 ? [height, width] : [height, width, channels],
    dtype: header.depth === 'ushort' ? 'uint16' : 'uint8',
    rgb: channels >= 3,
    alpha: channels % 2 === 0,
    ambiguous: false,
    metadata: {
      icc: isCmyk ? undefined : header.icc,
      exif: header.exif && refreshedExif(header.exif),
      xmp: header.xmp && refreshedXmp(header.xmp.toString()),
      ...own,
    },
  };
}

async function decode(
  image: () => Sharp,
  { space, depth, channels }: Header,
  { dtype }: ArrayInfo,
): Promise<Samples> {
  const raw = async (pipeline: Sharp) => {
    const { data } = await pipeline
      .pipelineColourspace(space)
      .toColourspace(space)
      .raw({ depth })
      .toUint8Array();
    return samplesOf(dtype, data) as Uint8Array | Uint16Array;
  };
  if (space === 'cmyk') return cmykToRgb(await raw(image()));
  if (channels !== 2) return raw(image());

  // sharp's raw output is not reliable for grey with alpha, except channel by channel.
  const [grey, alpha] = [
    await raw(image().extractChannel(0)),
    await raw(image().extractChannel(1)),
  ];
  const both = samplesOf(dtype, new Uint8Array(2 * grey.byteLength));
  for (let i = 0; i < grey.length; i++) {
    both[2 * i] = grey[i]!;
    both[2 * i + 1] = alpha[i]!;
  }
  return both;
}

function cmykToRgb(cmyk: Uint8Array | Uint16Array): Uint8Array {
  const rgb = new Uint8Array((cmyk.length / 4) * 3);
  for (let from = 0, to = 0; from < cmyk.length; from += 4) {
    for (let c = 0; c < 3; c++)
      rgb[to++] = Math.round(((255 - cmyk[from + c]!) * (255 - cmyk[from + 3]!)) / 255);
  }
  return rgb;
}

function fit(codec: Codec, info: ArrayInfo): ReturnType<Format['fit']> {
  const [height, width, channels] = [lengthOf(info, 'Y'), lengthOf(info, 'X'), lengthOf(info, 'C')];
  const order = [...info.axes].filter((_, i) => info.shape[i]! > 1).join('');
  const isPicture = /^Y?X?C?$/.test(order) && channels === (info.rgb ? 3 : 1) + Number(info.alpha);
  if (!isPicture) {
    const wayOut = info.ambiguous ? 'name its axes if it is colour (--axes YXC), or ' : '';
    throw new Error(
      `${codec.name} holds one picture, and this is ${describeArray(info)}; ${wayOut}export it as NPY (--format npy)`,
    );
  }
  if (Math.max(height, width) > codec.longestSide) {
    throw new Error(
      `${codec.name} ends at ${codec.longestSide} pixels a side; choose another format (--format png)`,
    );
  }
  if (countOf(info.shape) * bytesPerSample(info.dtype) > MOST_DECODED_BYTES) {
    throw new Error(
      `the limit for a ${codec.name} is 1 GB of samples; export it as NPY (--format npy)`,
    );
  }

  const notes: string[] = [];
  const gainsColour = !info.rgb && !codec.holdsGrey;
  if (info.alpha && !codec.holdsAlpha)
    notes.push(`${codec.name} has no transparency, so alpha is dropped`);
  if (gainsColour) notes.push(`${codec.name} has no grey, so it is stored as RGB`);
  const metadata = gainsColour ? { ...info.metadata, icc: undefined } : info.metadata;
  return { info: { ...info, axes: 'YXC', shape: [height, width, channels], metadata }, notes };
}

async function encode(codec: Codec, info: ArrayInfo, samples: Samples): Promise<Uint8Array[]> {
  const sharp = await loadSharp();
  const [height, width, channels] = info.shape as [number, number, Channels];
  const [grey, colour] = info.dtype === 'uint16' ? ['grey16', 'rgb16'] : ['b-w', 'srgb'];
  const space = info.rgb ? colour : grey;
  const image = sharp(samples as Uint8Array, {
    raw: { width, height, channels },
    limitInputPixels: false,
  });
  const { data } = await codec
    .encode(image.pipelineColourspace(space).toColourspace(space))
    .toUint8Array();
  return codec.embed(Buffer.from(data.buffer, data.byteOffset, data.length), info);
}

export const pictureFormat = (codec: Codec): Format => ({
  ...codec,
  fit: (info) => fit(codec, info),
  open: (file) => open(codec, file),
  create: (file, info) =>
    memorySink(info, async (samples) => {
      let position = 0;
      for (const piece of await encode(codec, info, samples)) {
        writeAt(file, piece, position);
        position += piece.length;
      }
    }),
});
