import type { View } from '../../core/array/view';
import type { Pixels } from '../../core/batch/display';
import type { Rectangle, Size } from './camera';
import type { Tile } from './layer';

/** The tiles that cover `visible`, from its middle outward. A software adapter gets smaller ones. */
export function tilesInView(
  image: Size,
  plane: View['plane'],
  visible: Rectangle,
  zoom: number,
  software: boolean,
): View[] {
  if (!(zoom > 0)) return [];
  const step = 2 ** Math.max(0, Math.floor(Math.log2(1 / zoom)));
  const side = software ? Math.max(256, 64 * step) : Math.max(512, 256 * step);
  const starts = (from: number, length: number, limit: number) => {
    const first = Math.max(0, Math.floor(from / side));
    return Array.from(
      { length: Math.ceil(Math.min(from + length, limit) / side) - first },
      (_, i) => (first + i) * side,
    );
  };
  const distance = ({ left, top }: View) =>
    Math.hypot(
      left + side / 2 - visible.left - visible.width / 2,
      top + side / 2 - visible.top - visible.height / 2,
    );
  return starts(visible.top, visible.height, image.height)
    .flatMap((top) =>
      starts(visible.left, visible.width, image.width).map((left) => ({
        ...{ plane, left, top, step },
        width: Math.min(side, image.width - left),
        height: Math.min(side, image.height - top),
      })),
    )
    .sort((a, b) => distance(a) - distance(b));
}

/** The channels of the pixel that a tile shows at an image point. */
export function valuesAt({ view, pixels }: Tile, x: number, y: number): Pixels['samples'] {
  const index =
    Math.floor((y - view.top) / view.step) * pixels.width + Math.floor((x - view.left) / view.step);
  return pixels.samples.subarray(index * pixels.channels, (index + 1) * pixels.channels);
}

export const contains = ({ left, top, width, height }: Rectangle, x: number, y: number): boolean =>
  x >= left && y >= top && x < left + width && y < top + height;
