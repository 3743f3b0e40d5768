import { type Layout, lengthOf } from './info';
import type { Order } from './orientation';

/** Every `step`th pixel of a rectangle in one plane. */
export interface View {
  plane: { T: number; Z: number; C: number };
  /** All else speaks of the array as it is `turned` to this. */
  order?: Order;
  /** It holds every channel. A picture's always does. */
  together?: boolean;
  left: number;
  top: number;
  width: number;
  height: number;
  step: number;
}

/** A composite has this many colours. */
const MOST_MIXED = 7;

export const mayMix = (info: Layout): boolean => lengthOf(info, 'C') <= MOST_MIXED;

/** The plane that stands for an array until the user picks another. */
export const openingPlane = (layout: Layout): View['plane'] => ({
  T: 0,
  Z: Math.floor(lengthOf(layout, 'Z') / 2),
  C: 0,
});

/** A whole plane, in at most `side` pixels each way. */
export function overviewOf(layout: Layout, plane: View['plane'], side: number): View {
  const [width, height] = [lengthOf(layout, 'X'), lengthOf(layout, 'Y')];
  return { plane, left: 0, top: 0, width, height, step: Math.ceil(Math.max(width, height) / side) };
}

/** The same pixels, in the array of every `step`th one. The view must start at a multiple of its step. */
export function inSteps({ left, top, width, height, step, ...rest }: View): View {
  const size = { width: Math.ceil(width / step), height: Math.ceil(height / step) };
  return { ...rest, left: left / step, top: top / step, ...size, step: 1 };
}
