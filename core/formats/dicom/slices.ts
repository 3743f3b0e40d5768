// What a file says of each frame: where it lies, and what its values mean.

import type { DataSet } from 'dicom-parser';
import { decimals, itemOf } from './dataset';
import { TAG } from './tags';

const MOST_FRAMES = 2 ** 20;
const CENTIMETRES = 3;

/** Lengths are in millimetres, and directions are left, posterior and superior. */
export interface Slice {
  frame: number;
  position?: number[];
  /** The direction along a row, and then down a column. */
  orientation?: number[];
  /** Between rows, and then between columns. */
  pixelSpacing?: number[];
  /** What the file gives as the distance to the next slice, or else its thickness. */
  depth?: number;
  slope: number;
  intercept: number;
  /** Sorts the slices that share a position. */
  order: number[];
  /** Milliseconds from one frame of a film to the next; NaN if that varies. */
  frameTime?: number;
  /** Slices that share its position differ in diffusion weighting, and not in time. */
  diffusion?: boolean;
}

const sized = (values: number[], length: number) => (values.length === length ? values : undefined);

/** Where all its regions that measure length agree. */
function ultrasoundSpacing(elements: DataSet): number[] | undefined {
  const spacings = (elements.elements[TAG.ultrasoundRegions]?.items ?? [])
    .map(({ dataSet }) => dataSet!)
    .filter((region) =>
      [TAG.regionUnitX, TAG.regionUnitY].every((tag) => region.uint16(tag) === CENTIMETRES),
    )
    .map((region) =>
      [TAG.regionDeltaY, TAG.regionDeltaX].map((tag) => 10 * Math.abs(region.double(tag) ?? NaN)),
    );
  return new Set(spacings.map(String)).size === 1 ? spacings[0] : undefined;
}

function frameTimeOf(elements: DataSet): number | undefined {
  const [, ...times] = decimals(elements, TAG.frameTimeVector);
  if (times.length === 0) return decimals(elements, TAG.frameTime)[0];
  return times.every((time) => time === times[0]) ? times[0] : NaN;
}

export function frameCountOf(elements: DataSet): number {
  const [length = 1] = decimals(elements, TAG.frameCount).filter(Boolean);
  if (!(Number.isInteger(length) && length > 0 && length <= MOST_FRAMES))
    throw new Error(`it claims ${length} frames, and the limit is ${MOST_FRAMES}`);
  return length;
}

export function slicesOf(elements: DataSet): Slice[] {
  const length = frameCountOf(elements);
  const shared = itemOf(elements, TAG.sharedGroups);
  const perFrame = elements.elements[TAG.perFrameGroups]?.items;
  const order = [TAG.temporalPosition, TAG.acquisitionNumber, TAG.instanceNumber].map(
    (tag) => decimals(elements, tag)[0] ?? 0,
  );
  const isMosaic = elements.string(TAG.imageType)?.includes('MOSAIC');
  const diffusion = elements.string(TAG.imageType)?.includes('DIFFUSION');
  const frameTime = length > 1 ? frameTimeOf(elements) : undefined;

  const sliceOf = (own?: DataSet) => {
    const value = (group: string, tag: string) =>
      decimals(itemOf(own, group) ?? itemOf(shared, group) ?? elements, tag);
    const measure = (tag: string) => value(TAG.pixelMeasures, tag);
    return {
      // A mosaic's position is not that of any of the slices in it.
      position: isMosaic ? undefined : sized(value(TAG.planePosition, TAG.position), 3),
      orientation: sized(value(TAG.planeOrientation, TAG.orientation), 6),
      pixelSpacing:
        sized(measure(TAG.pixelSpacing), 2) ??
        sized(decimals(elements, TAG.imagerPixelSpacing), 2) ??
        ultrasoundSpacing(elements),
      depth:
        measure(TAG.spacingBetweenSlices)[0] ??
        (length === 1 ? measure(TAG.sliceThickness)[0] : undefined),
      slope: value(TAG.valueTransformation, TAG.slope)[0] || 1,
      intercept: value(TAG.valueTransformation, TAG.intercept)[0] ?? 0,
      order,
      frameTime,
      diffusion,
    };
  };
  const common = sliceOf();
  return Array.from({ length }, (_, frame) => ({
    ...(perFrame ? sliceOf(perFrame[frame]?.dataSet) : common),
    frame,
  }));
}
