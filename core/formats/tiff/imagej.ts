// What ImageJ adds to TIFF, as its ij.io.FileSaver writes it and ij.io.FileOpener reads it.

import { affineOf, calibrationOf, unitOf } from '../../array/calibration';
import { scaled } from '../../array/convert';
import type { ArrayInfo } from '../../array/info';
import type { Metadata, TiffField } from '../../array/metadata';
import { asBuffer } from '../file';
import type { StoredArray } from '../format';
import { swap } from '../raw';
import { type Directory, numbersField } from './directory';
import { stepsOf } from './metadata';
import { type Counts, pagesIn } from './series';
import { TAG, TYPE } from './tags';

type Properties = Record<string, string>;

/** The keys that are read into axes and calibration. Others are carried as they are. */
const OWN_KEYS =
  /^(ImageJ|images|channels|slices|frames|order|[yzt]?unit|spacing|finterval|affine)$/;

/** The description is a Java properties file, in which \u00b5 stands for µ. */
export function propertiesOf(description: string): Properties | undefined {
  if (!/^(ImageJ|SCIFIO)=/.test(description)) return undefined;
  const lines = description.matchAll(/^([^=\n]+)=(.*)$/gm);
  return Object.fromEntries(Array.from(lines, ([, key, value]) => [key, value]));
}

const unescaped = (text = ''): string =>
  text.replaceAll(/\\u([\da-f]{4})/gi, (_, code: string) =>
    String.fromCharCode(parseInt(code, 16)),
  );

const escaped = (text: string): string =>
  text.replaceAll(
    /[^ -~]/g,
    (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/** As in ImageJ, axes that do not account for the number of images give way to a plain stack. */
export function hyperstackOf(properties: Properties): { counts: Counts; order: string } {
  const count = (key: string) => Math.max(1, parseInt(properties[key] ?? '') || 1);
  const counts = { T: count('frames'), Z: count('slices'), C: count('channels') };
  const fits = !properties.images || pagesIn(counts) === count('images');
  const order = [...(properties.order ?? '').toUpperCase()].reverse();
  return {
    counts: fits ? counts : { T: 1, Z: count('images'), C: 1 },
    order: order.toSorted().join('') === 'CTZ' ? order.join('') : 'TZC',
  };
}

export function imagejMetadata(properties: Properties, page: Directory): Metadata {
  const unit = (key: string, usual?: string) => unitOf(unescaped(properties[key] ?? usual));
  const lengthUnit = unit('unit');
  const steps = stepsOf(page);
  const isRelative =
    page.number(TAG.resolutionUnit, 1) === 1 &&
    ('spacing' in properties || steps.some((step) => step !== 1));
  const [X, Y] = lengthUnit || isRelative ? steps : [];
  return {
    ...calibrationOf({
      X: [X, lengthUnit],
      Y: [Y, unit('yunit', properties.unit)],
      Z: [Math.abs(Number(properties.spacing)), unit('zunit', properties.unit)],
      T: [Number(properties.finterval), unit('tunit', 's')],
    }),
    affine: affineOf((properties.affine ?? '').split(' ').map(Number)),
    header: {
      imagej: Object.fromEntries(Object.entries(properties).filter(([key]) => !OWN_KEYS.test(key))),
    },
  };
}

/** Applies a straight-line calibration of the values. That is also how ImageJ saves signed 16-bit ones. */
export function withValueCalibration(array: StoredArray): StoredArray {
  const { info, read } = array;
  const { cf, c0, c1, ...others } = info.metadata.header?.imagej ?? {};
  if (!cf || info.rgb || !/^uint(8|16)$/.test(info.dtype)) return array;
  const [slope, intercept] = [Number(c1), Number(c0)];
  if (cf !== '0' || !Number.isFinite(slope + intercept))
    return {
      ...array,
      notes: [...(array.notes ?? []), "ImageJ's calibration curve is not applied to its values"],
    };

  const dtype =
    slope === 1 && intercept === -32768 && info.dtype === 'uint16' ? 'int16' : 'float32';
  // The display range is in stored values.
  const imagej = Object.fromEntries(
    Object.entries(others).filter(([key]) => key !== 'min' && key !== 'max'),
  );
  return {
    ...array,
    info: {
      ...info,
      dtype,
      metadata: { ...info.metadata, header: { ...info.metadata.header, imagej } },
    },
    read: async (region) => scaled(await read(region), slope, intercept, dtype),
  };
}

export function imagejDescription({ metadata }: ArrayInfo, counts: Counts): string {
  const { spacing, spacingUnit, timeUnit, affine, header } = metadata;
  const many = (count: number) => (count > 1 ? count : undefined);
  const properties = {
    ImageJ: '1.54p',
    images: many(pagesIn(counts)),
    channels: many(counts.C),
    slices: many(counts.Z),
    frames: many(counts.T),
    hyperstack: Object.values(counts).filter(many).length > 1 || undefined,
    mode: counts.C > 1 ? 'grayscale' : undefined,
    unit: spacingUnit === 'in' ? 'inch' : spacingUnit,
    spacing: spacing?.Z,
    finterval: spacing?.T,
    tunit: spacing?.T && timeUnit !== 's' ? timeUnit : undefined,
    affine: affine?.flat().join(' '),
    ...header?.imagej,
  };
  return Object.entries(properties)
    .flatMap(([key, value]) => (value === undefined ? [] : `${key}=${escaped(String(value))}\n`))
    .join('');
}

/** Extra data of one entry: the text that Image › Show Info displays. */
export function imagejInfo(text: string): TiffField[] {
  const parts = [Buffer.from('JIJIofni\x01\0\0\0'), Buffer.from(text, 'utf16le')];
  return [
    numbersField(
      TAG.imagejCounts,
      TYPE.long,
      parts.map(({ length }) => length),
    ),
    { tag: TAG.imagejData, type: TYPE.byte, data: Buffer.concat(parts) },
  ];
}

/** How wide the numbers are in each kind of ImageJ's extra data. The others are bytes. */
const WIDTHS: Record<string, number> = { info: 2, labl: 2, prop: 2, rang: 8 };

/** Slice labels, colour tables, display ranges and overlays. They follow the file's byte order. */
export function imagejFields(page: Directory): TiffField[] {
  const [counts, extras] = [page.field(TAG.imagejCounts), page.field(TAG.imagejData)];
  if (!counts || !extras) return [];
  if (!page.container.bigEndian) return [counts, extras];
  const [headerLength = 0, ...lengths] = page.numbers(TAG.imagejCounts);
  const data = asBuffer(extras.data);
  if (headerLength % 8 !== 4 || lengths.reduce((a, b) => a + b, headerLength) !== data.length)
    return [];
  for (let at = 4, start = headerLength, i = 0; at < headerLength; at += 8) {
    const width = WIDTHS[data.toString('latin1', at, at + 4)] ?? 1;
    for (
      const end = Math.min(i + data.readUInt32BE(at + 4), lengths.length);
      i < end;
      start += lengths[i++]!
    )
      swap(data.subarray(start, start + lengths[i]! - (lengths[i]! % width)), width);
  }
  swap(data.subarray(0, headerLength), 4);
  return [counts, extras];
}
