import { type Layout, lengthOf } from './info';

/** Every `step`th pixel of a rectangle in one plane. */
export interface View {
  plane: { T: number; Z: number; C: number };
  left: number;
  top: number;
  width: number;
  height: number;
  step: number;
}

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
export function inSteps({ plane, left, top, width, height, step }: View): View {
  const size = { width: Math.ceil(width / step), height: Math.ceil(height / step) };
  return { plane, left: left / step, top: top / step, ...size, step: 1 };
}
