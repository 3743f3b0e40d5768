// Writes the strips of every page, and then the directories, by when it is known whether they need BigTIFF.

import { blockSink } from '../../array/blocks';
import { among, type ArrayInfo, type Axis, inOrder, lengthOf } from '../../array/info';
import { spansOf } from '../../array/region';
import { storedBytes } from '../../array/samples';
import type { Sink } from '../../array/source';
import { codecs } from '../codecs';
import { writeAt } from '../file';
import { requireKnownColour, type Writer } from '../format';
import { rawSink, storedLength, toStored } from '../raw';
import {
  arrayField,
  encodeDirectory,
  encodeStart,
  type Entry,
  numbersField,
  offsetType,
  textField,
} from './directory';
import { imagejDescription } from './imagej';
import { metadataEntries, resolutionFields } from './metadata';
import { omeDescription } from './ome';
import { type Counts, indexIn, MOST_PAGES, pagesIn } from './series';
import { ALPHA, COMPRESSION, KINDS, PHOTOMETRIC, TAG, TYPE } from './tags';

const DATA_START = 16;
const STRIP_BYTES = 2 ** 18;

/** Colour shares a page. Other channels have one each, as ImageJ expects. */
const countsOf = (info: ArrayInfo): Counts => ({
  T: lengthOf(info, 'T'),
  Z: lengthOf(info, 'Z'),
  C: info.rgb || info.alpha ? 1 : lengthOf(info, 'C'),
});

/** ImageJ's colour table or inversion, which every page repeats. */
const isDisplay = (tag: number): boolean => tag === TAG.photometric || tag === TAG.colourMap;

export const fit: Writer['fit'] = (info) => {
  requireKnownColour(info);
  if (pagesIn(countsOf(info)) > MOST_PAGES)
    throw new Error(
      `the limit for a TIFF is ${MOST_PAGES} pages; choose another format (--format npy)`,
    );
  const { spacing, timeUnit } = info.metadata;
  // Neither ImageJ nor OME has an interval without a unit of time.
  const isTimed = /^([mun]?s|min|h|d)$/.test(timeUnit ?? '');
  const metadata = {
    ...info.metadata,
    spacing: spacing && { ...spacing, T: isTimed ? spacing.T : undefined },
  };
  const axes = among(info.rgb || info.alpha ? 'TZYXC' : 'TZCYX', info.axes + 'YX');
  const losesInterval = !isTimed && (spacing?.T ?? 1) !== 1;
  return {
    info: { ...info, ...inOrder(info, axes), metadata },
    notes: losesInterval
      ? [`its step along T, ${spacing!.T}, has no unit of time, so it is left out`]
      : [],
  };
};

function pixelFields(info: ArrayInfo, samples: number, rows: number): Entry[] {
  const { dtype, rgb, alpha, metadata } = info;
  const short = (tag: number, value: number, count = 1) =>
    arrayField(tag, TYPE.short, Array(count).fill(value));
  return [
    numbersField(TAG.width, TYPE.long, lengthOf(info, 'X')),
    numbersField(TAG.height, TYPE.long, lengthOf(info, 'Y')),
    numbersField(TAG.rowsPerStrip, TYPE.long, rows),
    short(TAG.bitsPerSample, 8 * storedBytes(dtype), samples),
    short(TAG.sampleFormat, KINDS.indexOf(dtype[0]), samples),
    short(TAG.samplesPerPixel, samples),
    short(TAG.photometric, rgb ? PHOTOMETRIC.rgb : PHOTOMETRIC.blackIsZero),
    // With no predictor, which ImageJ 1.53 would ignore after Deflate and show wrong values.
    short(TAG.compression, metadata.compressed ? COMPRESSION.deflate : COMPRESSION.none),
    ...(samples > 1 ? [short(TAG.planarConfiguration, 1)] : []),
    ...(alpha
      ? [short(TAG.extraSamples, metadata.premultiplied ? ALPHA.premultiplied : ALPHA.straight)]
      : []),
  ];
}

/** A later entry takes the place of an earlier one with the same tag. */
const distinct = (entries: Entry[]): Entry[] => [
  ...new Map(entries.map((entry) => [entry.tag, entry])).values(),
];

/** A lone picture with no calibration needs neither ImageJ's description nor OME's. */
async function descriptionOf(info: ArrayInfo, counts: Counts, asOme: boolean): Promise<Entry[]> {
  const { spacing, affine, header } = info.metadata;
  if (asOme) return [textField(TAG.description, await omeDescription(info, counts))];
  const needed = pagesIn(counts) > 1 || spacing || affine || header?.imagej;
  return needed ? [textField(TAG.description, imagejDescription(info, counts))] : [];
}

export async function createTiff(fd: number, info: ArrayInfo, asOme: boolean): Promise<Sink> {
  const { dtype, metadata } = info;
  const counts = countsOf(info);
  const samples = lengthOf(info, 'C') / counts.C;
  const [height, row] = [lengthOf(info, 'Y'), lengthOf(info, 'X') * samples * storedBytes(dtype)];
  const rows = Math.min(height, Math.ceil(STRIP_BYTES / row));
  const perPage = Math.ceil(height / rows);

  const lengths = new Float64Array(pagesIn(counts) * perPage).map(
    (_, i) => row * Math.min(rows, height - (i % perPage) * rows),
  );
  const offsets = lengths.map(
    (_, i) => DATA_START + row * (Math.floor(i / perPage) * height + (i % perPage) * rows),
  );
  let end = DATA_START + (metadata.compressed ? 0 : storedLength(info));
  const strip: Partial<Record<Axis, number>> = { Y: rows, X: lengthOf(info, 'X'), C: samples };
  const sink = !metadata.compressed
    ? rawSink(fd, DATA_START, info)
    : blockSink(
        info,
        ([...info.axes] as Axis[]).map((axis) => strip[axis] ?? 1),
        async (part, block) => {
          const { T, Z, C, Y } = spansOf(info.axes, block);
          const page = indexIn('TZC', counts, { T: T?.[0] ?? 0, Z: Z?.[0] ?? 0, C: C?.[0] ?? 0 });
          const packed = await codecs.run.deflate(toStored(part, dtype));
          const i = page * perPage + Y![0] / rows;
          [offsets[i], lengths[i], end] = [end, packed.length, writeAt(fd, end, packed)];
        },
      );

  const own = metadataEntries(metadata).filter(
    ({ tag }) => !isDisplay(tag) || (!asOme && dtype === 'uint8'),
  );
  const shared = distinct([
    ...pixelFields(info, samples, rows),
    ...resolutionFields(metadata, !asOme),
    ...own.filter(({ tag }) => isDisplay(tag)),
  ]);
  const firstOnly = [...own, ...(await descriptionOf(info, counts, asOme))];

  /** Says whether they fit below `limit`. */
  const writeDirectories = (word: number, limit: number): boolean => {
    let position = end + (end % 2);
    if (position >= limit) return false;
    writeAt(fd, 0, encodeStart(word, position));
    for (let page = 0; page < pagesIn(counts); page++) {
      const ofPage = (tag: number, all: Float64Array) =>
        arrayField(tag, offsetType(word), all.subarray(page * perPage, (page + 1) * perPage));
      const entries = [
        ...shared,
        ofPage(TAG.stripOffsets, offsets),
        ofPage(TAG.stripByteCounts, lengths),
      ];
      const all = page === 0 ? distinct([...entries, ...firstOnly]) : entries;
      if (position + encodeDirectory(all, 0, word).length >= limit) return false;
      position = writeAt(
        fd,
        position,
        encodeDirectory(all, position, word, page + 1 < pagesIn(counts)),
      );
    }
    return true;
  };
  return {
    ...sink,
    finish: () => void (writeDirectories(4, 2 ** 32) || writeDirectories(8, Infinity)),
  };
}
