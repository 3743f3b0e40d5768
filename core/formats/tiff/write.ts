// Writes the strips of every page, and then the directories, by when it is known whether they need BigTIFF.

import { among, type ArrayInfo, inOrder, isPicture, lengthOf } from '../../array/info';
import { storedBytes } from '../../array/samples';
import type { Sink } from '../../array/source';
import { writeAt } from '../file';
import { requireKnownColour, type Writer } from '../format';
import {
  encodeDirectory,
  encodeStart,
  type Entry,
  numbersField,
  offsetType,
  textField,
  textOf,
} from './directory';
import { imagejDescription, imagejInfo } from './imagej';
import { metadataEntries, resolutionFields } from './metadata';
import { omeDescription } from './ome';
import { type Counts, MOST_PAGES, pagesIn } from './series';
import { Strips } from './strips';
import { ALPHA, COMPRESSION, KINDS, PHOTOMETRIC, TAG, TYPE } from './tags';

/** Colour shares a page. Other channels have one each, as ImageJ expects. */
const countsOf = (info: ArrayInfo): Counts => ({
  T: lengthOf(info, 'T'),
  Z: lengthOf(info, 'Z'),
  C: isPicture(info) ? 1 : lengthOf(info, 'C'),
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
  const axes = among(isPicture(info) ? 'TZYXC' : 'TZCYX', info.axes + 'YX');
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
    numbersField(tag, TYPE.short, Array(count).fill(value));
  return [
    numbersField(TAG.width, TYPE.long, [lengthOf(info, 'X')]),
    numbersField(TAG.height, TYPE.long, [lengthOf(info, 'Y')]),
    numbersField(TAG.rowsPerStrip, TYPE.long, [rows]),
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

/**
 * A lone picture with no calibration needs neither ImageJ's description nor OME's. Where one of them
 * takes the place of the author's own, that moves to where each keeps such text.
 */
async function descriptionOf(info: ArrayInfo, own: Entry[], asOme: boolean): Promise<Entry[]> {
  const { spacing, affine, header } = info.metadata;
  const [counts, field] = [countsOf(info), own.find(({ tag }) => tag === TAG.description)];
  const words = field && 'data' in field ? textOf(field) : '';
  if (asOme) return [textField(TAG.description, await omeDescription(info, counts, words))];
  if (pagesIn(counts) === 1 && !spacing && !affine && !header?.imagej) return [];
  return [
    textField(TAG.description, imagejDescription(info, counts)),
    ...(words ? imagejInfo(words) : []),
  ];
}

export async function createTiff(fd: number, info: ArrayInfo, asOme: boolean): Promise<Sink> {
  const { dtype, metadata } = info;
  const counts = countsOf(info);
  const strips = new Strips(fd, info, counts);
  const own = metadataEntries(metadata).filter(
    ({ tag }) => !isDisplay(tag) || (!asOme && dtype === 'uint8'),
  );
  const shared = distinct([
    ...pixelFields(info, lengthOf(info, 'C') / counts.C, strips.rows),
    ...resolutionFields(metadata, !asOme),
    ...own.filter(({ tag }) => isDisplay(tag)),
  ]);
  const firstOnly = [...own, ...(await descriptionOf(info, own, asOme))];

  /** Says whether they fit below `limit`. */
  const writeDirectories = (word: number, limit: number): boolean => {
    let position = strips.end + (strips.end % 2);
    if (position >= limit) return false;
    writeAt(fd, 0, encodeStart(word, position));
    for (let page = 0; page < pagesIn(counts); page++) {
      const [offsets, lengths] = strips.ofPage(page);
      const entries = distinct([
        ...shared,
        numbersField(TAG.stripOffsets, offsetType(word), offsets),
        numbersField(TAG.stripByteCounts, offsetType(word), lengths),
        ...(page === 0 ? firstOnly : []),
      ]);
      if (position + encodeDirectory(entries, 0, word).length >= limit) return false;
      position = writeAt(
        fd,
        position,
        encodeDirectory(entries, position, word, page + 1 < pagesIn(counts)),
      );
    }
    return true;
  };
  return {
    ...strips.sink,
    finish: () => void (writeDirectories(4, 2 ** 32) || writeDirectories(8, Infinity)),
  };
}
