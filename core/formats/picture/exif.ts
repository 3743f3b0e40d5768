// The few edits that filtered pixels call for in EXIF (a TIFF structure: CIPA DC-008) and in XMP.

import type { Metadata } from '../../array/metadata';

const ORIENTATION = 0x0112;
const FIRST_SIDEWAYS = 5;
const DETAILS_DIRECTORY = 0x8769;
const WIDTH = 0xa002;
const HEIGHT = 0xa003;
const GPS_DIRECTORY = 0x8825;
const GPS_LATITUDE = 2;
const THUMBNAIL_START = 0x0201;
const THUMBNAIL_LENGTH = 0x0202;

/** What comes before EXIF data in a JPEG, and in some WebP files. */
export const EXIF_PREFIX = Buffer.from('Exif\0\0');

/** Reads and edits directories in place. An offset outside the data gives an empty directory. */
function directoriesOf(exif: Uint8Array) {
  const view = new DataView(exif.buffer, exif.byteOffset, exif.length);
  const little = exif[0] === 0x49;
  const word = (at: number | undefined) =>
    at !== undefined && at + 4 <= exif.length ? view.getUint32(at, little) : 0;
  const directory = (start: number) => {
    const count = start > 0 && start + 2 <= exif.length ? view.getUint16(start, little) : 0;
    /** Where each tag's value lies. */
    const values = new Map<number, number>();
    for (let i = 0, at = start + 2; i < count && at + 12 <= exif.length; i++, at += 12) {
      values.set(view.getUint16(at, little), at + 8);
    }
    return { values, link: count > 0 ? start + 2 + 12 * count : exif.length };
  };
  return { view, little, word, directory, main: directory(word(4)) };
}

/** For pixels that have been turned upright and changed: no orientation, and no stale thumbnail. */
export function refreshedExif(stored: Uint8Array): Uint8Array {
  const prefixed = EXIF_PREFIX.equals(stored.subarray(0, EXIF_PREFIX.length));
  const exif = new Uint8Array(stored.subarray(prefixed ? EXIF_PREFIX.length : 0));
  const { view, little, word, directory, main } = directoriesOf(exif);
  const orientation = main.values.get(ORIENTATION);
  if (orientation) {
    const details = directory(word(main.values.get(DETAILS_DIRECTORY))).values;
    const [width, height] = [details.get(WIDTH), details.get(HEIGHT)];
    if (width && height && view.getUint16(orientation, little) >= FIRST_SIDEWAYS) {
      // An entry's type and count are the six bytes before its value.
      const widthEntry = exif.slice(width - 6, width + 4);
      exif.copyWithin(width - 6, height - 6, height + 4).set(widthEntry, height - 6);
    }
    view.setUint16(orientation, 1, little);
  }

  const thumbnail = directory(word(main.link)).values;
  const start = word(thumbnail.get(THUMBNAIL_START));
  if (start > 0) exif.fill(0, start, start + word(thumbnail.get(THUMBNAIL_LENGTH)));
  return exif.fill(0, main.link, main.link + 4);
}

export const refreshedXmp = (xmp: string): string =>
  xmp
    .replaceAll(/(tiff:Orientation(?:=["']|>))\d/g, '$11')
    .replace(/<(xmp|xap):Thumbnails>[^]*<\/\1:Thumbnails>/, '');

export function holdsLocation({ exif, xmp }: Metadata): boolean {
  if (xmp?.includes('GPSLatitude')) return true;
  if (!exif) return false;
  const { word, directory, main } = directoriesOf(exif);
  return directory(word(main.values.get(GPS_DIRECTORY))).values.has(GPS_LATITUDE);
}
