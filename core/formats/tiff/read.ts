// Finds the arrays in a TIFF: which pages belong together, and along which axes.

import { among, inOrder, longAxes, namedArray } from '../../array/info';
import { rearranged } from '../../array/rearrange';
import type { Source } from '../../array/source';
import type { InputFile } from '../file';
import { attempt, type Contents, limitExpansion, type StoredArray } from '../format';
import { Container, Directory } from './directory';
import { encodingOf, kindOf, rowBytes } from './encoding';
import {
  hyperstackOf,
  imagejFields,
  imagejMetadata,
  propertiesOf,
  withValueCalibration,
} from './imagej';
import { readMetadata, resolutionOf } from './metadata';
import { isOme, omeSeries } from './ome';
import { chunksOf, type Page, pixelSource } from './pixels';
import { lacksPages, MOST_PAGES, pagesIn, positionIn, type Series, seriesOf } from './series';
import { shapedStack } from './shaped';
import { PHOTOMETRIC, TAG } from './tags';

/** The bits of SubfileType for a reduced copy and for a mask. */
const AUXILIARY = 0b101;
/** For each orientation, the stored axes that run backwards. From 5 on, rows and columns also change places. */
const FLIPS = ['', '', 'X', 'XY', 'Y', '', 'Y', 'XY', 'X'];

export async function readTiff(file: InputFile): Promise<{ contents: Contents; ome: boolean }> {
  const container = new Container((position, length) => file.read(position, length));
  if (container.first === 0) throw new Error('it is truncated: it has no pages');
  const first = new Directory(container, container.first);
  if (first.has(TAG.zeissLsm))
    throw new Error(
      "Stillgrain does not read Zeiss LSM; save it as OME-TIFF with Fiji's Bio-Formats",
    );
  if (first.has(TAG.dngVersion) || file.head(10).toString('latin1', 8) === 'CR') throw rawPhoto();

  const description = first.text(TAG.description);
  const ome = isOme(description)
    ? await omeSeries(description, pagesOf(file, first), file.path)
    : [];
  const all = ome.length > 0 ? ome : plainSeries(file, first, description);
  if (all.length === 1) return { contents: [arrayOf(file, all[0]!)], ome: ome.length > 0 };
  const names = new Set(all.map(({ name }) => name).filter(Boolean));
  const contents = all.map((series, i) =>
    attempt(names.size === all.length ? series.name! : String(i + 1), () => arrayOf(file, series)),
  );
  return { contents: await Promise.all(contents), ome: ome.length > 0 };
}

const rawPhoto = () =>
  new Error(
    'it is a camera raw file, or holds only previews; export a TIFF from your raw developer',
  );

function pagesOf(file: InputFile, first: Directory): Page[] {
  const directories = new Map([[first.offset, first]]);
  let tags = 0;
  for (let { next } = first; next > 0; { next } = directories.get(next)!) {
    if (directories.has(next)) throw new Error('it is damaged: its directories form a loop');
    if (directories.size === MOST_PAGES)
      throw new Error(`the limit for a TIFF is ${MOST_PAGES} pages`);
    directories.set(next, new Directory(first.container, next));
    if ((tags += directories.get(next)!.tags.length) > file.size / 12)
      throw new Error('it is damaged: its directories overlap');
  }
  return Array.from(directories.values(), (directory) => ({ directory, shift: 0 }));
}

/** The pages of a file that stores them one after another, which need no directory but the first. */
function contiguousPages(file: InputFile, first: Directory, count: number): Page[] | undefined {
  const encoding = encodingOf(first, true);
  if (count < 2 || encoding.codec !== 'none' || encoding.tiled) return undefined;
  const size = (rowBytes(encoding) * encoding.height * encoding.samples) / encoding.interleaved;
  const start = first.number(TAG.stripOffsets);
  const end = start + count * size;
  if (first.next === 0) file.expect(end);
  else if (
    first.next < end ||
    new Directory(first.container, first.next).number(TAG.stripOffsets) !== start + size
  )
    return undefined;
  if (count > MOST_PAGES) throw new Error(`the limit for a TIFF is ${MOST_PAGES} pages`);
  return Array.from({ length: count }, (_, i) => ({ directory: first, shift: i * size }));
}

function plainSeries(file: InputFile, first: Directory, description: string): Series[] {
  const properties = propertiesOf(description);
  const metamorph = {
    counts: { T: 1, Z: first.entry(TAG.metamorphPlanes)?.count ?? 1, C: 1 },
    order: 'Z',
  };
  const shaped = description.startsWith('{')
    ? shapedStack(description, encodingOf(first, true))
    : undefined;
  const { counts, order } = properties ? hyperstackOf(properties) : (shaped ?? metamorph);
  const metadata = properties && imagejMetadata(properties, first);
  const promised = pagesIn(counts);

  // Only ImageJ never appends to a file, so the others' directories are all followed.
  const together =
    properties || first.next === 0 ? contiguousPages(file, first, promised) : undefined;
  const groups = together ? [together] : alike(pagesOf(file, first));
  if (groups.length === 0) throw rawPhoto();
  return groups.map((pages, i) => {
    if (i === 0 && pages.length < promised) throw lacksPages(promised, pages.length);
    const fits = i === 0 && pages.length === promised;
    const series = fits
      ? seriesOf(pages, counts, order)
      : seriesOf(pages, { T: 1, Z: pages.length, C: 1 });
    return {
      ...series,
      metadata: i === 0 ? metadata : undefined,
      notes: fits ? shaped?.notes : [],
    };
  });
}

function alike(pages: Page[]): Page[][] {
  const main = pages.filter(({ directory }) => !(directory.number(TAG.subfileType) & AUXILIARY));
  return [...Map.groupBy(main, ({ directory }) => kindOf(directory)).values()];
}

function arrayOf(file: InputFile, series: Series): StoredArray {
  const { counts, metadata: own = {}, notes = [] } = series;
  const first = series.pageAt({ T: 0, Z: 0, C: 0 }).directory;
  const imagej = own.header?.imagej;
  const encoding = encodingOf(first, Boolean(imagej));
  const { dtype, channels, rgb, alpha } = encoding.result;
  const all = {
    axes: 'TZCYX',
    shape: [counts.T, counts.Z, counts.C * channels, encoding.height, encoding.width],
  };
  const sharesChunks = channels > 1 && encoding.interleaved === encoding.samples;
  const axes = among(sharesChunks ? 'TZYXC' : 'TZCYX', longAxes(all) + 'YX');

  const description = first.text(TAG.description);
  const tags = readMetadata(
    first,
    !imagej && !isOme(description) && !/^\{.*"shape"/.test(description),
  );
  const resolution = resolutionOf(first);
  const display = imagej ? [...imagejFields(first), ...colourTable(first)] : [];
  const info = namedArray(inOrder(all, axes), dtype, {
    listed: among('TZYXC', axes),
    ...(counts.C === 1 && { rgb, alpha }),
    metadata: {
      ...tags,
      ...own,
      ...(!own.spacing?.X && {
        ...resolution,
        spacing: resolution.spacing ? { ...resolution.spacing, T: own.spacing?.T } : own.spacing,
      }),
      ...(encoding.photometric === PHOTOMETRIC.cmyk && { icc: undefined }),
      compressed: encoding.codec !== 'none',
      header: { ...own.header, tiff: [...tags.header!.tiff!, ...display] },
    },
  });
  limitExpansion(info, file.size);

  const kind = kindOf(first);
  const checked = new WeakSet([first]);
  const pageAt: Series['pageAt'] = (at) => {
    const page = series.pageAt(at);
    if (!checked.has(page.directory) && kindOf(page.directory) !== kind)
      throw new Error('its planes differ in size, type or compression');
    checked.add(page.directory);
    return page;
  };
  for (const index of [0, pagesIn(counts) - 1])
    chunksOf(file, encoding, pageAt(positionIn('TZC', counts, index)));
  const source = upright(pixelSource(file, encoding, info, pageAt), first.number(TAG.orientation));
  return withValueCalibration({ ...source, notes });
}

/** How ImageJ shows one channel: through a palette, or inverted. */
function colourTable(page: Directory) {
  const photometric = page.number(TAG.photometric, PHOTOMETRIC.blackIsZero);
  if (photometric !== PHOTOMETRIC.palette && photometric !== PHOTOMETRIC.whiteIsZero) return [];
  return [TAG.photometric, TAG.colourMap].flatMap((tag) => page.field(tag) ?? []);
}

function upright(stored: Source, orientation: number): Source {
  if (!(orientation > 1 && orientation < FLIPS.length)) return stored;
  const { info, read } = rearranged(stored, stored.info.axes, FLIPS[orientation]);
  if (orientation < 5) return { info, read };
  const { spacing } = info.metadata;
  const metadata = {
    ...info.metadata,
    spacing: spacing && { ...spacing, X: spacing.Y, Y: spacing.X },
  };
  return rearranged(
    { info: { ...info, axes: info.axes.replace('YX', 'XY'), metadata }, read },
    info.axes,
  );
}
