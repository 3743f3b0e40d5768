// Parses a DICOM file (parts 5 and 10 of the standard) as far as its pixels, and finds where those lie.

import dicomParser, { type DataSet } from 'dicom-parser';
import { type Bytes, type InputFile, take } from '../file';
import { Inflated } from '../inflated';

const { ByteStream, readDicomElementExplicit, readDicomElementImplicit } = dicomParser;
/** A class, which the library's types give only as an interface. */
const { DataSet: Elements } = dicomParser as unknown as {
  DataSet: new (...parts: unknown[]) => DataSet;
};

export const SYNTAX = {
  implicit: '1.2.840.10008.1.2',
  deflated: '1.2.840.10008.1.2.1.99',
  bigEndian: '1.2.840.10008.1.2.2',
  baseline: '1.2.840.10008.1.2.4.50',
  rle: '1.2.840.10008.1.2.5',
};
const PREAMBLE = 132;
const [FIRST_READ, LONGEST_DEFLATED_HEADER, LONGEST_HEADER] = [2 ** 14, 2 ** 22, 2 ** 28];
const PIXEL_GROUP = 0x7fe0;
/** Integers, float32 and float64. */
const PIXEL_ELEMENTS = [0x10, 0x08, 0x09];
const UNDEFINED_LENGTH = 0xffffffff;

export interface Dataset {
  elements: DataSet;
  syntax: string;
  bytes: Bytes;
  /** Absent from a report, a plan or a directory. There is no length if they are in fragments. */
  pixels?: { start: number; length?: number; isFloat: boolean; vr: string };
}

const hasPreamble = (head: Buffer): boolean => head.toString('latin1', 128, PREAMBLE) === 'DICM';

/** Old files have no preamble, and begin with a short element early in group 2 or 8. */
export const isDicom = (head: Buffer): boolean =>
  hasPreamble(head) ||
  /^(0[28]00(0[0158]|16)00|0008000[058])(554c|4353|5549|4f42|[\da-f]{2}000000)/.test(
    head.toString('hex', 0, 8),
  );

const namesTypes = (head: Buffer, at: number): boolean =>
  /^[A-Z]{2}$/.test(head.toString('latin1', at + 4, at + 6));

/** Reads elements while `wanted` holds for their group, from a head that grows until it has them all. */
async function parse(
  bytes: Bytes,
  start: number,
  bigEndian: boolean,
  wanted: (group: number) => boolean,
) {
  const parser = bigEndian
    ? dicomParser.bigEndianByteArrayParser
    : dicomParser.littleEndianByteArrayParser;
  const longest = bytes instanceof Inflated ? LONGEST_DEFLATED_HEADER : LONGEST_HEADER;
  for (let length = FIRST_READ; length <= longest; length *= 4) {
    const head = await take(bytes, 0, length);
    const [isAll, explicit] = [head.length < length, namesTypes(head, start)];
    const readElement = explicit ? readDicomElementExplicit : readDicomElementImplicit;
    try {
      const stream = new ByteStream(parser, head, start);
      const elements = new Elements(parser, head, {});
      while (stream.position < head.length && wanted(parser.readUint16(head, stream.position))) {
        const element = readElement(stream);
        elements.elements[element.tag] = element;
      }
      // The library ends a sequence without complaint where the head ends, or just before.
      const end = stream.position;
      if (end + (isAll ? 0 : 8) <= head.length) return { elements, end, explicit };
    } catch {
      // The head may only be too short.
    }
    if (isAll) break;
  }
  throw new Error('its DICOM header is truncated or damaged');
}

/** The library would want all the pixels in memory, and does not know the offset tables before them. */
async function findPixels(
  bytes: Bytes,
  { elements, end, explicit }: Awaited<ReturnType<typeof parse>>,
): Promise<Dataset['pixels']> {
  const { readUint16, readUint32 } = elements.byteArrayParser;
  for (let at = end, previous = -1; ;) {
    const element = await take(bytes, at, 12);
    if (element.length < 12 || readUint16(element, 0) !== PIXEL_GROUP) return undefined;
    const id = readUint16(element, 2);
    if (id <= previous) return undefined;
    const vr = explicit ? element.toString('latin1', 4, 6) : '';
    const start = at + (vr && vr !== 'UL' ? 12 : 8);
    const length = vr === 'UL' ? 4 : readUint32(element, start - at - 4);
    if (PIXEL_ELEMENTS.includes(id))
      return {
        start,
        length: length === UNDEFINED_LENGTH ? undefined : length,
        isFloat: id !== 0x10,
        vr,
      };
    [at, previous] = [start + length, id];
  }
}

export async function readDataset(file: InputFile): Promise<Dataset> {
  const head = file.head(PREAMBLE);
  const meta = await parse(file, hasPreamble(head) ? PREAMBLE : 0, false, (group) => group === 2);
  const syntax =
    meta.elements.string('x00020010') ??
    (head[0] === 0 && head[1] === 8 ? SYNTAX.bigEndian : SYNTAX.implicit);
  const isDeflated = syntax === SYNTAX.deflated;
  const bytes = isDeflated
    ? new Inflated(file, { wrapping: 'raw', start: meta.end, length: file.size - meta.end })
    : file;
  const isAttribute = (group: number) => group > 0 && group < PIXEL_GROUP;
  const body = await parse(
    bytes,
    isDeflated ? 0 : meta.end,
    syntax === SYNTAX.bigEndian,
    isAttribute,
  );
  return { elements: body.elements, syntax, bytes, pixels: await findPixels(bytes, body) };
}

/** The numbers in a decimal or integer string, or none unless all are numbers. */
export function decimals(elements: DataSet | undefined, tag: string): number[] {
  const values =
    elements
      ?.string(tag)
      ?.split('\\')
      .map((text) => (text.trim() ? Number(text) : NaN)) ?? [];
  return values.every(Number.isFinite) ? values : [];
}

/** The first item of a sequence. */
export const itemOf = (elements: DataSet | undefined, tag: string): DataSet | undefined =>
  elements?.elements[tag]?.items?.[0]?.dataSet;
