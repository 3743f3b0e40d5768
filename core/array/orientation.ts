// How a plane is laid on the screen: which axes run across and down, which way, and in what proportion.

import type { Calibration } from './calibration';

export const CUTS = ['XY', 'XZ', 'YZ'] as const;
export type Cut = (typeof CUTS)[number];

export const ORDERS = ['XYZ', 'XZY', 'YXZ', 'YZX', 'ZXY', 'ZYX'] as const;
/** The axes that run across, down, and through the screen. */
export type Order = (typeof ORDERS)[number];

type Spatial = 'X' | 'Y' | 'Z';

/** The two ends of each of an affine's rows. */
const SIDES = ['LR', 'PA', 'IS'];
/** Beyond this, a spacing is more likely in another unit than true. */
const MOST_STRETCH = 100;

export interface Orientation {
  order: Order;
  /** The width and height of a sample, of which the smaller is 1. A negative one runs left or up. */
  stretch: { x: number; y: number };
  /** The length of that 1, if the file gives a unit. */
  pitch?: number;
  /** The patient's sides at the left, right, top and bottom. */
  sides?: string;
}

/** For each axis, the row of the affine that it runs most nearly along, and which way. */
function bearingsOf(affine: number[][]): { row: number; sign: number }[] {
  const rowsOf = (order: Order) => [...order].map((axis) => 'XYZ'.indexOf(axis));
  const cosine = (row: number, axis: number) =>
    affine[row]![axis]! / Math.hypot(...affine.slice(0, 3).map((each) => each[axis]!)) || 0;
  const fit = (order: Order) =>
    rowsOf(order).reduce((sum, row, axis) => sum + Math.abs(cosine(row, axis)), 0);
  const best = ORDERS.toSorted((a, b) => fit(b) - fit(a))[0]!;
  return rowsOf(best).map((row, axis) => ({ row, sign: Math.sign(cosine(row, axis)) || 1 }));
}

/**
 * With an affine it is the radiologist's view: superior, or else anterior, at the top, and the patient's right,
 * or else front, on the left. Without one, row 0 is at the top unless rows run `upward`.
 */
export function orientationOf(
  { spacing = {}, spacingUnit, affine }: Calibration,
  cut: Cut,
  upward = false,
): Orientation {
  const bearings = affine && bearingsOf(affine);
  const bearingOf = (axis: string) => bearings!['XYZ'.indexOf(axis)]!;
  const inPlane = [...cut] as [Spatial, Spatial];
  if (bearings) inPlane.sort((a, b) => bearingOf(a).row - bearingOf(b).row);
  const [across, down] = inPlane;
  const [rightward, downward] = bearings
    ? inPlane.map((axis) => -bearingOf(axis).sign)
    : [1, upward ? -1 : 1];

  const [width = NaN, height = NaN] = [spacing[across], spacing[down]];
  const pitch = Math.min(width, height);
  const isTrue = Math.max(width, height) / pitch <= MOST_STRETCH;
  const [x, y] = isTrue ? [width / pitch, height / pitch] : [1, 1];
  return {
    order: ORDERS.find((order) => order.startsWith(across + down))!,
    stretch: { x: x * rightward!, y: y * downward! },
    pitch: isTrue && spacingUnit ? pitch : undefined,
    sides:
      bearings &&
      inPlane.map((axis) => [...SIDES[bearingOf(axis).row]!].reverse().join('')).join(''),
  };
}

/** The same samples, with the axes of an order named X, Y and Z. */
export const turned = <T extends { axes: string }>(layout: T, order: Order = 'XYZ'): T => ({
  ...layout,
  axes: layout.axes.replaceAll(/[XYZ]/g, (axis) => 'XYZ'[order.indexOf(axis)]!),
});
