// The tags of a first page that are not about its pixels.

import { type Calibration, calibrationOf, inUnit } from '../../array/calibration';
import type { Metadata, TiffField } from '../../array/metadata';
import { asBuffer, truncated } from '../file';
import { refreshedXmp } from '../picture/exif';
import {
  Container,
  Directory,
  encodeDirectory,
  encodeStart,
  type Entry,
  numbersField,
} from './directory';
import { ALPHA, TAG, TYPE } from './tags';

/** Document name, make, model, page name, software, date, artist, computer and copyright. */
const EXIF_TAGS = [269, 271, 272, 285, 305, 306, 315, 316, 33432];
/** The directories that hang from each. */
const SUBDIRECTORIES: Record<number, number[]> = {
  0: [TAG.exif, TAG.gps],
  [TAG.exif]: [TAG.interoperability],
};
/** Position, white point, primaries, IPTC and GeoTIFF. Of other private tags only text is safe to move. */
const CARRIED_TAGS = [286, 287, 318, 319, 33723, 33550, 33922, 34264, 34735, 34736];
const FIRST_PRIVATE_TAG = 32768;
const MOST_CARRIED_BYTES = 2 ** 26;
/** By ResolutionUnit. */
const UNITS = [undefined, undefined, 'in', 'cm'];
/** No printer or flatbed scanner has more dots to the inch, so a resolution above this is a microscope's. */
const FINEST_PRINT = 5000;

function fieldsOf(directory: Directory, tags: number[]): TiffField[] {
  let total = 0;
  return [...new Set(tags)].flatMap((tag) => {
    const field = directory.field(tag);
    if ((total += field?.data.length ?? 0) > MOST_CARRIED_BYTES)
      throw new Error('the limit for its metadata is 64 MB');
    return field ?? [];
  });
}

/** Some tags of a directory, and all of those in the EXIF directories below it. */
function exifEntries(directory: Directory, tags: number[], parent = 0): Entry[] {
  const links = (SUBDIRECTORIES[parent] ?? []).filter((tag) => directory.number(tag) > 0);
  const below = links.flatMap((tag) => {
    try {
      const child = new Directory(directory.container, directory.number(tag));
      return { tag, entries: exifEntries(child, child.tags, tag) };
    } catch {
      // Many editors keep the link and drop what it points to.
      return [];
    }
  });
  return [
    ...fieldsOf(
      directory,
      tags.filter((tag) => !links.includes(tag)),
    ),
    ...below,
  ];
}

/** A pixel's width and height, in the unit of the resolution. */
export const stepsOf = (page: Directory): number[] =>
  [TAG.xResolution, TAG.yResolution].map((tag) => {
    const [pixels = 1, length = 1] = page.numbers(tag, 1);
    return length / pixels;
  });

export function resolutionOf(page: Directory): Calibration & Pick<Metadata, 'density'> {
  const unit = page.has(TAG.xResolution) && UNITS[page.number(TAG.resolutionUnit, 2)];
  if (!unit) return {};
  const [X = NaN, Y] = stepsOf(page).map((step) => inUnit(step, unit, 'um'));
  const density = inUnit(1, 'in', 'um') / X;
  if (X === Y && density <= FINEST_PRINT)
    return { density: Number(density.toPrecision(12)) || undefined };
  return calibrationOf({ X: [X, 'um'], Y: [Y, 'um'] });
}

/** With `described`, the description is the author's own words, and not a program's notes on the axes. */
export function readMetadata(page: Directory, described: boolean): Metadata {
  const entries = exifEntries(page, [...EXIF_TAGS, ...(described ? [TAG.description] : [])]);
  const isCarried = (tag: number) =>
    CARRIED_TAGS.includes(tag) ||
    (tag >= FIRST_PRIVATE_TAG && !EXIF_TAGS.includes(tag) && page.entry(tag)?.type === TYPE.ascii);
  return {
    icc: page.field(TAG.icc)?.data,
    exif:
      entries.length > 0
        ? Buffer.concat([encodeStart(4, 8), encodeDirectory(entries, 8, 4)])
        : undefined,
    xmp: refreshedXmp(page.text(TAG.xmp)) || undefined,
    premultiplied: page.number(TAG.extraSamples) === ALPHA.premultiplied,
    header: { tiff: fieldsOf(page, page.tags.filter(isCarried)) },
  };
}

/** The fraction of two 32-bit numbers that is nearest to a value. */
function fraction(value: number): [number, number] {
  let [[p, q], [earlierP, earlierQ]] = [
    [1, 0],
    [0, 1],
  ] as [[number, number], [number, number]];
  for (let rest = value; Math.abs(p / q - value) > value * 1e-15; rest = 1 / (rest % 1)) {
    const next = [Math.floor(rest) * p + earlierP, Math.floor(rest) * q + earlierQ] as const;
    if (!(Math.max(...next) < 2 ** 32)) break;
    [[earlierP, earlierQ], [p, q]] = [[p, q], next];
  }
  return [p, q];
}

/** ImageJ has the unit in its description. Other programs are told of pixels to the centimetre. */
export function resolutionFields(
  { spacing, spacingUnit, density }: Metadata,
  forImagej: boolean,
): TiffField[] {
  const steps = [spacing?.X ?? 1, spacing?.Y ?? spacing?.X ?? 1];
  const metric = steps.map((step) => inUnit(step, spacingUnit, 'cm'));
  const [unit, perUnit] =
    !spacing?.X && density
      ? [2, [density, density]]
      : !forImagej && spacing?.X && metric[0]! > 2 ** -32
        ? [3, metric.map((step) => 1 / step)]
        : [1, steps.map((step) => 1 / step)];
  return [
    numbersField(TAG.xResolution, TYPE.rational, fraction(perUnit[0]!)),
    numbersField(TAG.yResolution, TYPE.rational, fraction(perUnit[1]!)),
    numbersField(TAG.resolutionUnit, TYPE.short, [unit]),
  ];
}

export function metadataEntries({ icc, exif, xmp, header }: Metadata): Entry[] {
  const entries: Entry[] = [...(header?.tiff ?? [])];
  if (icc) entries.push({ tag: TAG.icc, type: TYPE.undefined, data: icc });
  if (xmp) entries.push({ tag: TAG.xmp, type: TYPE.byte, data: Buffer.from(xmp) });
  if (!exif) return entries;
  try {
    const block = new Container((position, length) => {
      if (position + length > exif.length) throw truncated(position + length, exif.length);
      return asBuffer(exif).subarray(position, position + length);
    });
    return [
      ...entries,
      ...exifEntries(new Directory(block, block.first), [...EXIF_TAGS, TAG.description]),
    ];
  } catch (error) {
    throw new Error('its EXIF is damaged, and cannot go in a TIFF; remove it (--strip-metadata)', {
      cause: error,
    });
  }
}
