// Arranges slices along Z and T by where they lie: section C.7.6.2 of DICOM part 3.

import { affineOf, type Calibration, calibrationOf } from '../../array/calibration';
import { cross, dot, minus, norm, times } from '../../array/vector';
import type { Slice } from './slices';

/** Positions are written with few decimals, so steps agree only to about this, in millimetres. */
const [SAME_PLACE, STEP_SHARE] = [0.02, 0.02];

export interface Volume<S extends Slice> {
  /** Z varies fastest. */
  slices: S[];
  times: number;
  /** From one slice to the next, where their positions tell. */
  step?: number[];
}

const normalOf = ({ orientation }: Slice): number[] | undefined =>
  orientation && cross(orientation.slice(0, 3), orientation.slice(3));

export const byOrder = (a: Slice, b: Slice): number => minus(a.order, b.order).find(Boolean) ?? 0;

/** The step between positions that are evenly spaced along a line. */
function evenStep(slices: Slice[]): number[] | undefined {
  const [first, last] = [slices[0]!.position!, slices.at(-1)!.position!];
  const step = times(minus(last, first), 1 / (slices.length - 1));
  const slack = SAME_PLACE + STEP_SHARE * norm(step);
  const isEven = slices.every(
    ({ position }, i) => norm(minus(minus(position!, first), times(step, i))) <= slack,
  );
  return isEven && norm(step) > 0 ? step : undefined;
}

/** Z ascends along the normal, and slices that share a position make T. Throws if they fill no even grid. */
export function arrange<S extends Slice>(slices: S[]): Volume<S> {
  const normal = normalOf(slices[0]!);
  if (!normal || !slices.every(({ position }) => position))
    return { slices: slices.toSorted(byOrder), times: 1 };
  const height = ({ position }: Slice) => dot(position!, normal);
  const places: S[][] = [];
  for (const slice of slices.toSorted((a, b) => height(a) - height(b))) {
    const place = places.at(-1);
    if (place && height(slice) - height(place[0]!) < SAME_PLACE / 10) place.push(slice);
    else places.push([slice]);
  }
  const [count, firsts] = [places[0]!.length, places.map(([first]) => first!)];
  const step = places.length > 1 ? evenStep(firsts) : undefined;
  if (places.some(({ length }) => length !== count))
    throw new Error('some positions have more slices than others, so files may be missing');
  if (places.length > 1 && !step) {
    const gaps = firsts
      .slice(1)
      .map((slice, i) => Number((height(slice) - height(firsts[i]!)).toFixed(2)));
    gaps.sort((a, b) => a - b);
    throw new Error(
      `its slices are unevenly spaced, from ${gaps[0]} to ${gaps.at(-1)} mm apart, so files may be missing`,
    );
  }
  for (const place of places) place.sort(byOrder);
  return {
    slices: places[0]!.flatMap((_, t) => places.map((place) => place[t]!)),
    times: count,
    step,
  };
}

/** The frames of one file keep their order, unless it is not one of space or time. */
export function arrangeFrames(slices: Slice[]): Volume<Slice> {
  const [first, second] = slices as [Slice, Slice?];
  if (first.frameTime !== undefined) return { slices, times: slices.length };
  // Frames that have no positions of their own all get the file's.
  if (!second || second.position === first.position || !slices.every(({ position }) => position))
    return { slices, times: 1 };
  const step = evenStep(slices);
  if (step) return { slices, times: 1, step };
  try {
    return arrange(slices);
  } catch {
    return { slices: slices.map((slice) => ({ ...slice, depth: undefined })), times: 1 };
  }
}

export function calibrationOfVolume({ slices, times: count, step }: Volume<Slice>): Calibration {
  const {
    pixelSpacing: [down, across] = [],
    position,
    orientation,
    depth,
    frameTime,
    frame,
  } = slices[0]!;
  const isFlat = slices.length === count;
  const isFrames = frame !== slices.at(-1)!.frame;
  const slice = step
    ? Number(norm(step).toPrecision(7))
    : isFrames && !isFlat && across
      ? Math.abs(depth!)
      : undefined;
  const calibration = calibrationOf({
    X: [across, 'mm'],
    Y: [down, 'mm'],
    Z: [slice, 'mm'],
    T: [frameTime, 'ms'],
  });
  if (!position || !orientation || !across || !down || !(step || isFlat)) return calibration;
  const columns = [
    times(orientation.slice(0, 3), across),
    times(orientation.slice(3), down),
    step ?? times(normalOf(slices[0]!)!, Math.abs(depth || 1)),
    position,
  ];
  const toRightAndAnterior = [-1, -1, 1];
  const rows = toRightAndAnterior.flatMap((sign, i) => columns.map((column) => sign * column[i]!));
  return { ...calibration, affine: affineOf([...rows, 0, 0, 0, 1]) };
}
