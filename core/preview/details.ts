// What the window tells of a file's metadata.

import readExif from 'exif-reader';
import type { Metadata } from '../array/metadata';
import { formatOf } from '../formats';
import { withInput } from '../formats/file';
import { holdsLocation } from '../formats/picture/exif';
import { textOf } from '../formats/tiff/directory';
import { TYPE } from '../formats/tiff/tags';
import { formatValue } from '../ops/parameters';

const LONGEST_TEXT = 2000;
const MOST_VALUES = 16;

export type Detail = [label: string, text: string];

/** In any of its arrays, since the answer is not asked for again when one is chosen. */
export const hasLocation = async (path: string): Promise<boolean> =>
  withInput(path, async (file) => {
    const format = formatOf(file);
    const arrays = format.holdsExif ? await format.open(file) : [];
    return arrays.some((array) => 'info' in array && holdsLocation(array.info.metadata));
  });

function exifDetails(exif: Uint8Array): Detail[] {
  try {
    const { Image, Photo, GPSInfo } = readExif(Buffer.from(exif));
    return Object.entries({ ...Image, ...Photo, ...GPSInfo }).flatMap(([tag, value]): Detail[] => {
      if (value instanceof Date) return [[tag, value.toISOString().slice(0, 19).replace('T', ' ')]];
      return value instanceof Uint8Array || tag.endsWith('Tag') ? [] : [[tag, formatValue(value)]];
    });
  } catch {
    return [['EXIF', 'It cannot be read']];
  }
}

const NIFTI_TEXTS = ['descrip', 'aux_file', 'intent_name'];
const TIFF_TAGS: Record<number, string> = {
  270: 'Description',
  271: 'Make',
  272: 'Model',
  305: 'Software',
  306: 'Date',
  315: 'Artist',
  33432: 'Copyright',
};

export function detailsOf(metadata: Metadata): Detail[] {
  const { affine, icc, exif, xmp, density, pngChunks = [], text, header = {} } = metadata;
  const { nifti, tiff = [], imagej = {}, ome } = header;
  const all: [string, string | undefined][] = [
    [
      'Affine',
      affine
        ?.slice(0, 3)
        .map((row) => row.map(formatValue).join('  '))
        .join('\n'),
    ],
    ['Resolution', density ? `${formatValue(density)} per inch` : undefined],
    ['Colour profile', icc && `${icc.length} bytes`],
    ['Heading', text?.header.join('\n')],
    ...Object.entries(imagej),
    ...tiff
      .filter(({ type }) => type === TYPE.ascii)
      .map(({ tag, data }): Detail => [TIFF_TAGS[tag] ?? `Tag ${tag}`, textOf({ data })]),
    ...Object.entries(nifti?.fields ?? {})
      .filter(
        ([name, values]) =>
          values.some(Boolean) && (NIFTI_TEXTS.includes(name) || values.length <= MOST_VALUES),
      )
      .map(([name, values]): Detail => [
        name,
        NIFTI_TEXTS.includes(name)
          ? textOf({ data: Uint8Array.from(values) })
          : values.map(formatValue).join(' '),
      ]),
    ...pngChunks
      .filter(({ type }) => type === 'tEXt')
      .map(({ data }) => Buffer.from(data).toString('latin1').split('\0', 2) as Detail),
    ...(exif ? exifDetails(exif) : []),
    ['OME-XML', ome?.xml],
    ['XMP', xmp],
  ];
  return all.flatMap(([label, text]): Detail[] =>
    text ? [[label, text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text]] : [],
  );
}
