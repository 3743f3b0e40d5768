// OME-TIFF, whose first description is XML: https://ome-model.readthedocs.io/en/stable/ome-tiff/specification.html

import { basename } from 'node:path';
import type { Document, Element } from '@xmldom/xmldom';
import { affineOf, calibrationOf, isKnownUnit, SPACE, unitOf } from '../../array/calibration';
import { type ArrayInfo, backwards, lengthOf } from '../../array/info';
import type { Metadata } from '../../array/metadata';
import type { Dtype } from '../../array/samples';
import type { Page } from './pixels';
import { type Counts, indexIn, lacksPages, pagesIn, positionIn, type Series } from './series';
import { TAG } from './tags';

export const OME_TYPES: Partial<Record<Dtype, string>> = {
  uint8: 'uint8',
  int8: 'int8',
  uint16: 'uint16',
  int16: 'int16',
  uint32: 'uint32',
  int32: 'int32',
  float32: 'float',
  float64: 'double',
};
const SCHEMA = 'http://www.openmicroscopy.org/Schemas/OME/2016-06';
const BLANK = `<?xml version="1.0" encoding="UTF-8"?><OME xmlns="${SCHEMA}" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="${SCHEMA} ${SCHEMA}/ome.xsd" Creator="Stillgrain"><Image ID="Image:0"><Pixels ID="Pixels:0"/></Image></OME>`;
/** OME has no place for an affine, so it goes in a comment with this namespace. */
const AFFINE = 'stillgrain/affine';
const STACK_AXES = ['T', 'Z', 'C'] as const;

export const isOme = (description: string): boolean => /<(\w+:)?OME[\s>]/.test(description);

async function parse(xml: string): Promise<Document> {
  const { DOMParser } = await import('@xmldom/xmldom');
  try {
    return new DOMParser({ onError() {}, locator: false }).parseFromString(xml.trim(), 'text/xml');
  } catch (error) {
    throw new Error('its OME-XML is truncated or damaged', { cause: error });
  }
}

const childrenOf = (parent: Element, ...names: string[]): Element[] =>
  Array.from(parent.childNodes).filter((node) => names.includes(node.localName!)) as Element[];

const numberIn = (element: Element, name: string, otherwise = NaN): number =>
  element.hasAttribute(name) ? Number(element.getAttribute(name)) : otherwise;

/** Each image that has planes in this file. */
export async function omeSeries(xml: string, pages: Page[], path: string): Promise<Series[]> {
  const root = (await parse(xml)).documentElement!;
  const isHere = (uuid?: Element) =>
    !uuid ||
    uuid.textContent?.trim() === root.getAttribute('UUID') ||
    (!root.hasAttribute('UUID') && uuid.getAttribute('FileName') === basename(path));
  const affine = childrenOf(root, 'StructuredAnnotations')
    .flatMap((annotations) => childrenOf(annotations, 'CommentAnnotation'))
    .find((comment) => comment.getAttribute('Namespace') === AFFINE)?.textContent;

  return childrenOf(root, 'Image').flatMap((image, index) => {
    const [pixels] = childrenOf(image, 'Pixels');
    const all = pixels ? childrenOf(pixels, 'TiffData') : [];
    const blocks = all.filter((block) => isHere(childrenOf(block, 'UUID')[0]));
    if (!pixels || blocks.length === 0) return [];
    const isWhole = blocks.length === all.length;
    const metadata: Metadata = {
      ...omeCalibration(pixels),
      affine: affineOf((affine ?? '').split(' ').map(Number)),
      header: isWhole ? { ome: { xml, image: index } } : {},
    };
    const notes = isWhole ? [] : ['it is one file of an OME set, and only its own planes are read'];
    return {
      ...planesOf(pixels, blocks, pages, isWhole),
      name: image.getAttribute('Name') ?? undefined,
      metadata,
      notes,
    };
  });
}

function planesOf(pixels: Element, blocks: Element[], pages: Page[], isWhole: boolean): Series {
  const order = backwards(pixels.getAttribute('DimensionOrder')?.slice(2) ?? '');
  const samples =
    pages[numberIn(blocks[0]!, 'IFD', 0)]?.directory.number(TAG.samplesPerPixel, 1) ?? 1;
  const size = (axis: string) => numberIn(pixels, `Size${axis}`);
  const sizes = { T: size('T'), Z: size('Z'), C: Math.ceil(size('C') / samples) };
  if (
    [...order].sort().join('') !== 'CTZ' ||
    !Object.values(sizes).every((n) => Number.isInteger(n) && n > 0)
  )
    throw new Error('its OME-XML is damaged: it does not give the sizes and order of the axes');

  const planes = new Map<number, Page>();
  for (const block of blocks) {
    const [T, Z, C] = STACK_AXES.map((axis) => numberIn(block, `First${axis}`, 0));
    const [first, from] = [
      indexIn(order, sizes, { T: T!, Z: Z!, C: C! }),
      numberIn(block, 'IFD', 0),
    ];
    const count = numberIn(
      block,
      'PlaneCount',
      numberIn(block, 'NumPlanes', block.hasAttribute('IFD') ? 1 : pages.length),
    );
    for (let i = 0; i < count && first + i < pagesIn(sizes) && pages[from + i]; i++) {
      if (planes.has(first + i)) throw new Error('its OME-XML is damaged: it lists a plane twice');
      planes.set(first + i, pages[from + i]!);
    }
  }
  const positions = Array.from(planes.keys(), (index) => positionIn(order, sizes, index));
  const [T, Z, C] = STACK_AXES.map((axis) =>
    [...new Set(positions.map((at) => at[axis]))].sort((a, b) => a - b),
  ) as [number[], number[], number[]];
  const counts = isWhole ? sizes : { T: T.length, Z: Z.length, C: C.length };
  if (planes.size === 0 || planes.size < pagesIn(counts))
    throw lacksPages(pagesIn(counts) || 1, planes.size);
  return {
    counts,
    pageAt: (at) => planes.get(indexIn(order, sizes, { T: T[at.T]!, Z: Z[at.Z]!, C: C[at.C]! }))!,
  };
}

const STEP_NAMES = {
  X: 'PhysicalSizeX',
  Y: 'PhysicalSizeY',
  Z: 'PhysicalSizeZ',
  T: 'TimeIncrement',
};

function omeCalibration(pixels: Element): Metadata {
  const steps = Object.entries(STEP_NAMES).map(([axis, name]) => [
    axis,
    [
      numberIn(pixels, name),
      unitOf(pixels.getAttribute(`${name}Unit`) ?? (axis === 'T' ? 's' : 'um')),
    ],
  ]);
  return calibrationOf(Object.fromEntries(steps));
}

/** The source's own XML where there is one, with what describes the pixels brought up to date. */
export async function omeDescription(
  info: ArrayInfo,
  counts: Counts,
  words: string,
): Promise<string> {
  const { spacing, spacingUnit, timeUnit, affine, header } = info.metadata;
  const document = await parse(header?.ome?.xml ?? BLANK);
  const root = document.documentElement!;
  const remove = (elements: Element[]) =>
    elements.forEach((each) => each.parentNode!.removeChild(each));
  const set = (element: Element, attributes: object): Element => {
    for (const [name, value] of Object.entries(attributes))
      element.setAttribute(name, String(value));
    return element;
  };
  const add = (parent: Element, name: string, attributes = {}, before: Element | null = null) =>
    parent.insertBefore(
      set(document.createElementNS(root.namespaceURI, name), attributes),
      before,
    ) as Element;

  const others = childrenOf(root, 'Image');
  const image = others.splice(header?.ome?.image ?? 0, 1)[0]!;
  if (others.length > 0)
    remove([...others, ...childrenOf(root, 'Project', 'Dataset', 'Folder', 'Plate', 'Screen')]);
  root.removeAttribute('UUID');

  const pixels = childrenOf(image, 'Pixels')[0]!;
  const sizes = ([...'XYZCT'] as const).map((axis) => [`Size${axis}`, lengthOf(info, axis as 'X')]);
  const samples = lengthOf(info, 'C') / counts.C;
  set(pixels, {
    ...Object.fromEntries(sizes),
    DimensionOrder: 'XYCZT',
    Type: OME_TYPES[info.dtype],
    BigEndian: false,
    Interleaved: samples > 1,
  });
  pixels.removeAttribute('SignificantBits');
  remove(childrenOf(pixels, 'TiffData', 'BinData', 'MetadataOnly'));
  if (childrenOf(pixels, 'Channel').length !== counts.C)
    remove(childrenOf(pixels, 'Channel', 'Plane'));
  const [channels, [firstPlane]] = [childrenOf(pixels, 'Channel'), childrenOf(pixels, 'Plane')];
  for (let c = 0; c < counts.C; c++)
    set(channels[c] ?? add(pixels, 'Channel', { ID: `Channel:0:${c}` }), {
      SamplesPerPixel: samples,
    });
  add(pixels, 'TiffData', { IFD: 0, PlaneCount: pagesIn(counts) }, firstPlane);

  if (header?.ome) return document.toString();
  // XML cannot hold most control characters.
  if (words)
    add(image, 'Description', {}, pixels).textContent = words.replaceAll(
      /(?![\t\n\r])\p{Cc}/gu,
      ' ',
    );
  const spelt = (unit?: string) =>
    isKnownUnit(unit) ? unit!.replace(/^u/, 'µ') : 'reference frame';
  for (const axis of [...SPACE, 'T'] as const) {
    const [name, unit] = [STEP_NAMES[axis], axis === 'T' ? timeUnit : spacingUnit];
    if (spacing?.[axis]) set(pixels, { [name]: spacing[axis], [`${name}Unit`]: spelt(unit) });
  }
  if (affine) {
    add(image, 'AnnotationRef', { ID: 'Annotation:0' });
    const comment = add(add(root, 'StructuredAnnotations'), 'CommentAnnotation', {
      ID: 'Annotation:0',
      Namespace: AFFINE,
    });
    add(comment, 'Value').textContent = affine.flat().join(' ');
  }
  return document.toString();
}
