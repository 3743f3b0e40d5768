// What the window is given to draw: a file's description, and pixels of one plane.

import { blockSource } from '../array/blocks';
import {
  type ArrayInfo,
  countOf,
  isPicture,
  lengthOf,
  longAxes,
  withAxes,
  asListed,
  signalChannels,
  strideOf,
} from '../array/info';
import { turned } from '../array/orientation';
import { type Part, partOf } from '../array/parts';
import { type PerAxis, type Region, regionOf, spansOf } from '../array/region';
import { allocate, bytesOf, isComplex, type Samples } from '../array/samples';
import { CHUNK_SAMPLES, type Source } from '../array/source';
import { type Component, quantile, type Survey, survey } from '../array/survey';
import { mayMix, openingPlane, overviewOf, type View } from '../array/view';
import type { Choice, OpenFile } from '../formats/open';
import { inParallel } from '../parallel';

const THUMBNAIL_SIDE = 96;
/** A larger array takes its contrast from the plane that it opens on, which spares unpacking the rest. */
const LARGEST_SURVEYED = 2 ** 26;
const BANDS_AT_ONCE = 32;

/** The values to show as black and white, for each channel. */
export type Ranges = [black: number, white: number][];

/** Rows of pixels. A complex sample is given as its modulus. */
export interface Pixels {
  width: number;
  height: number;
  channels: number;
  samples: Samples;
  /** If they are not the file's. */
  ranges?: Ranges;
}

/** Of its metadata, only the calibration is given. */
export interface Description extends ArrayInfo {
  format: string;
  ranges: Ranges;
  thumbnail: Pixels;
  notes: string[];
}

/** There is no array while one of `choices` has yet to be chosen. */
export interface Described {
  array?: Description;
  variable?: string;
  choices: Choice[];
}

export async function describe(
  file: OpenFile,
  surveyAll: () => Promise<Survey>,
): Promise<Described> {
  const { info, notes, name: variable, choices } = file;
  const plane = planeOf(file, openingPlane(info));
  const surveyed = await (countOf(info.shape) <= LARGEST_SURVEYED ? surveyAll() : survey(plane));
  const overview = overviewOf(info, { T: 0, Z: 0, C: 0 }, THUMBNAIL_SIDE);
  const thumbnail = await pixelsOf(plane, { ...overview, together: mayMix(info) });
  const ranges = displayRanges(info, surveyed);
  return {
    array: { ...forWindow(info), format: file.format.name, ranges, thumbnail, notes },
    variable,
    choices,
  };
}

export function forWindow(info: ArrayInfo): ArrayInfo {
  const { spacing, spacingUnit, timeUnit, affine } = info.metadata;
  return { ...info, metadata: { spacing, spacingUnit, timeUnit, affine } };
}

/** A plane of usual size is read once, whole. */
function planeOf({ info, read }: Source, { T, Z }: View['plane']): Source {
  const spans = { T: [T, 1], Z: [Z, 1] } satisfies PerAxis<[number, number]>;
  const plane = { ...info, shape: regionOf(info, spans).shape };
  const readPart = (region: Region) =>
    read(regionOf(info, { ...spansOf(info.axes, region), ...spans }));
  return countOf(plane.shape) <= CHUNK_SAMPLES
    ? blockSource(plane, plane.shape, readPart)
    : { info: plane, read: readPart };
}

/** An array that lacks Y or X, such as a side view, is shown with its last two axes as those. */
export function asPicture(source: Source): Source {
  const { info, read } = source;
  const long = longAxes(asListed(info)).replace(isPicture(info) ? 'C' : '', '');
  if (/Y.*X|X.*Y/.test(info.listed) || !long) return source;
  const [shown, spare] = [
    long.slice(-2),
    [...'TZC'].filter((axis) => !info.listed.includes(axis) || long.slice(-2).includes(axis)),
  ];
  const names = [...info.listed].map((axis) =>
    shown.includes(axis)
      ? 'YX'.at(shown.indexOf(axis) - shown.length)
      : 'YX'.includes(axis)
        ? spare.shift()
        : axis,
  );
  return { info: withAxes(info, names.join('')), read };
}

/** The contrast of one part of an array that may be dear to read. */
export async function rangesOf({ info, read }: Source, part: Part): Promise<Ranges> {
  if (isComplex(info.dtype) && part === 'phase')
    return Array(lengthOf(info, 'C')).fill([-Math.PI, Math.PI]);
  const count = countOf(info.shape);
  const whole = count <= CHUNK_SAMPLES ? blockSource(info, info.shape, read) : { info, read };
  const middle = { ...openingPlane(info), T: lengthOf(info, 'T') >> 1 };
  const shown = partOf(count <= LARGEST_SURVEYED ? whole : planeOf(whole, middle), part);
  return displayRanges(shown.info, await survey(shown));
}

/** A picture's channels share theirs, so that its colours stay. */
function displayRanges(info: ArrayInfo, surveyed: Survey): Ranges {
  if (!isPicture(info)) return surveyed.map((parts) => displayRange(info, parts));
  const shared = displayRange(info, surveyed.slice(0, signalChannels(info)).flat());
  return surveyed.map(() => shared);
}

function displayRange({ dtype, rgb }: ArrayInfo, components: Component[]): Ranges[number] {
  if (dtype === 'uint8' && rgb) return [0, 255];
  const low = components.reduce(
    (least, { sorted }) => Math.min(least, quantile(sorted, 0.001)),
    Infinity,
  );
  const high = components.reduce(
    (most, { sorted }) => Math.max(most, quantile(sorted, 0.999)),
    -Infinity,
  );
  if (isComplex(dtype)) return [0, Math.max(-low, high) || 1];
  if (dtype === 'uint8' && high >= 128) return [0, 255];
  return low < high ? [low, high] : [Math.min(low, 0), Math.max(high, 0) || 1];
}

/** A file that is stored by rows is read only in those that are shown. A computed source is read in bands, to share their halo. */
export async function pixelsOf(
  source: Source,
  { plane, order, together, left, top, step, ...size }: View,
  isComputed = false,
): Promise<Pixels> {
  const { info, read } = partOf(
    { info: turned(source.info, order), read: source.read },
    'magnitude',
  );
  if (left + size.width > lengthOf(info, 'X') || top + size.height > lengthOf(info, 'Y'))
    throw new Error('this view lies outside it');
  const [width, height] = [Math.ceil(size.width / step), Math.ceil(size.height / step)];
  const channels = together || isPicture(info) ? lengthOf(info, 'C') : 1;
  const samples = allocate(info.dtype, width * height * channels);
  const affordable = Math.floor(CHUNK_SAMPLES / (size.width * step * lengthOf(info, 'C')));
  const isByColumns = info.axes.indexOf('X') < info.axes.indexOf('Y');
  const bandRows = isComputed || step === 1 || isByColumns ? Math.max(1, affordable) : 1;

  const bands = Array(Math.ceil(height / bandRows)).keys();
  await inParallel(bands, bandRows > 1 ? 1 : BANDS_AT_ONCE, async (index) => {
    const firstRow = index * bandRows;
    const rows = Math.min(bandRows, height - firstRow);
    const region = regionOf(info, {
      T: [plane.T, 1],
      Z: [plane.Z, 1],
      Y: [top + firstRow * step, (rows - 1) * step + 1],
      X: [left, size.width],
    });
    const band = await read(region);
    const layout = { axes: info.axes, shape: region.shape };
    const [down, across, deep] = [
      step * strideOf(layout, 'Y'),
      step * strideOf(layout, 'X'),
      strideOf(layout, 'C'),
    ];
    const first = channels > 1 ? 0 : plane.C * deep;
    let to = firstRow * width * channels;
    if (across === channels && down === width * channels && (channels === 1 || deep === 1)) {
      const shown = band.subarray(first, first + rows * down);
      return bytesOf(samples).set(bytesOf(shown), to * samples.BYTES_PER_ELEMENT);
    }
    for (let y = 0; y < rows; y++) {
      for (let x = 0; x < width; x++) {
        for (let c = 0; c < channels; c++)
          samples[to++] = band[first + y * down + x * across + c * deep]!;
      }
    }
  });
  return { width, height, channels, samples };
}
