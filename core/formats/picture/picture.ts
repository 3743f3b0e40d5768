// What PNG, JPEG and WebP share. sharp does the pixels, with every default that would alter them turned
// off. It cannot attach metadata to raw pixels, so each format puts that into the encoded bytes itself.

import type { Channels, Metadata as Header, Sharp } from 'sharp';
import { blockSink, blockSource } from '../../array/blocks';
import { isKnownUnit } from '../../array/calibration';
import { type ArrayInfo, describeArray, inOrder, lengthOf, namedArray } from '../../array/info';
import type { Metadata } from '../../array/metadata';
import { type Dtype, type Samples, samplesOf } from '../../array/samples';
import type { Source } from '../../array/source';
import { cmykToRgb } from '../colour';
import { asBuffer, type InputFile, writeAt } from '../file';
import {
  calibrationLost,
  type Format,
  MOST_DECODED_BYTES,
  type WritableFormat,
  type Writer,
} from '../format';
import { storedLength } from '../raw';
import { refreshedExif, refreshedXmp } from './exif';
import { loadSharp } from './sharp';

interface Codec extends Pick<Format, 'id' | 'name' | 'extensions' | 'recognises'> {
  dtypes: Dtype[];
  longestSide: number;
  holdsAlpha: boolean;
  holdsGrey: boolean;
  holdsPixelSize?: boolean;
  /** Metadata that sharp does not report. Throws for a file that sharp would read only in part. */
  inspect?(file: Buffer): Metadata;
  encode(image: Sharp, metadata: Metadata): Sharp;
  /** The encoded file with `info`'s metadata in it, as pieces to write in order. */
  embed(encoded: Buffer, info: ArrayInfo): Uint8Array[];
}

async function open(codec: Codec, file: InputFile): Promise<Source> {
  if (file.size > MOST_DECODED_BYTES) throw new Error(`the limit for a ${codec.name} file is 1 GB`);
  const [sharp, bytes] = [await loadSharp(), file.head(Infinity)];
  const image = () => sharp(bytes, { ignoreIcc: true, autoOrient: true, limitInputPixels: false });
  const damaged = (error: Error): never => {
    const detail = error.message.split('\n')[0]!.replace(/^.*: /, '').replace(/:$/, '');
    throw new Error(`it is a damaged or truncated ${codec.name} (${detail})`);
  };

  const header = await image().metadata().catch(damaged);
  if ((header.pages ?? 1) > 1)
    throw new Error('it is an animation, which Stillgrain does not read');
  const info = describe(header, codec.inspect?.(bytes));
  if (storedLength(info) > MOST_DECODED_BYTES) {
    throw new Error(
      `it claims ${describeArray(info)}, and the limit for a ${codec.name} is 1 GB of samples`,
    );
  }
  return blockSource(info, info.shape, () => decode(image, header, info).catch(damaged));
}

function describe(header: Header, own: Metadata = {}): ArrayInfo {
  const { width, height } = header.autoOrient;
  const isCmyk = header.space === 'cmyk';
  const channels = isCmyk ? 3 : header.channels;
  const layout = inOrder(
    { axes: 'YXC', shape: [height, width, channels] },
    channels === 1 ? 'YX' : 'YXC',
  );
  return namedArray(layout, header.depth === 'ushort' ? 'uint16' : 'uint8', {
    rgb: channels >= 3,
    alpha: channels % 2 === 0,
    metadata: {
      icc: isCmyk ? undefined : header.icc,
      exif: header.exif && refreshedExif(header.exif),
      xmp: header.xmp && refreshedXmp(header.xmp.toString()),
      ...own,
    },
  });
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
  if (space === 'cmyk') return cmykToRgb(await raw(image()), dtype);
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

function fit(codec: Codec, info: ArrayInfo): ReturnType<Writer['fit']> {
  const [height, width, channels] = [lengthOf(info, 'Y'), lengthOf(info, 'X'), lengthOf(info, 'C')];
  const planes = lengthOf(info, 'T') * lengthOf(info, 'Z');
  if (planes > 1 || channels !== (info.rgb ? 3 : 1) + Number(info.alpha)) {
    const wayOut = info.ambiguous ? 'name its axes if it is colour (--axes YXC), ' : '';
    throw new Error(
      `${codec.name} holds one picture, and this is ${describeArray(info)}; ${wayOut}export a picture for each plane (--split), or choose TIFF (--format tiff)`,
    );
  }
  if (Math.max(height, width) > codec.longestSide) {
    throw new Error(
      `${codec.name} ends at ${codec.longestSide} pixels a side; choose another format (--format png)`,
    );
  }
  if (storedLength(info) > MOST_DECODED_BYTES) {
    throw new Error(
      `the limit for a ${codec.name} is 1 GB of samples; choose TIFF (--format tiff)`,
    );
  }

  const notes = calibrationLost(
    info,
    codec.name,
    codec.holdsPixelSize && isKnownUnit(info.metadata.spacingUnit),
  );
  const gainsColour = !info.rgb && !codec.holdsGrey;
  if (info.alpha && !codec.holdsAlpha)
    notes.push(`${codec.name} has no transparency, so alpha is dropped`);
  if (gainsColour) notes.push(`${codec.name} has no grey, so it is stored as RGB`);
  const metadata = gainsColour ? { ...info.metadata, icc: undefined } : info.metadata;
  return { info: { ...info, ...inOrder(info, 'YXC'), metadata }, notes };
}

async function encode(codec: Codec, info: ArrayInfo, samples: Samples): Promise<Uint8Array[]> {
  const sharp = await loadSharp();
  const [height, width, channels] = info.shape as [number, number, Channels];
  const [grey, colour] = info.dtype === 'uint16' ? ['grey16', 'rgb16'] : ['b-w', 'srgb'];
  const space = info.rgb ? colour : grey;
  const image = sharp(samples as Uint8Array, {
    raw: { width, height, channels, premultiplied: info.alpha && info.metadata.premultiplied },
    limitInputPixels: false,
  });
  const { data } = await codec
    .encode(image.pipelineColourspace(space).toColourspace(space), info.metadata)
    .toUint8Array();
  return codec.embed(asBuffer(data), info);
}

export const pictureFormat = (codec: Codec): WritableFormat => ({
  ...codec,
  holdsExif: true,
  open: async (file) => [await open(codec, file)],
  writer: {
    dtypes: codec.dtypes,
    fit: (info) => fit(codec, info),
    create: (fd, info) =>
      blockSink(info, info.shape, async (samples) => {
        writeAt(fd, 0, ...(await encode(codec, info, samples)));
      }),
  },
});
