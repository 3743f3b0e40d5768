import type { View } from '../../core/array/view';
import type { Pixels } from '../../core/preview/display';
import type { Camera, Point, Rectangle, Size } from './camera';
import type { Tile } from './layer';

/** Every `step`th pixel of a rectangle. */
export type Patch = Omit<View, 'plane' | 'order' | 'together'>;

/** The tiles that cover what is visible, from its middle outward. */
export function tilesInView(
  image: Size,
  { visible, scale, centre }: Camera,
  software: boolean,
): Patch[] {
  const finest = Math.max(Math.abs(scale.x), Math.abs(scale.y));
  if (!(finest > 0)) return [];
  const step = 2 ** Math.max(0, Math.floor(Math.log2(1 / finest)));
  // On a GPU the trips between processes cost most, so tiles are few. Without one, small tiles show progress.
  const side = software ? Math.max(256, 64 * step) : Math.max(512, 256 * step);
  const starts = (from: number, length: number, limit: number) => {
    const first = Math.max(0, Math.floor(from / side));
    return Array.from(
      { length: Math.ceil(Math.min(from + length, limit) / side) - first },
      (_, i) => (first + i) * side,
    );
  };
  const distance = ({ left, top }: Patch) =>
    Math.hypot(left + side / 2 - centre.x, top + side / 2 - centre.y);
  return starts(visible.top, visible.height, image.height)
    .flatMap((top) =>
      starts(visible.left, visible.width, image.width).map((left) => ({
        ...{ left, top, step },
        width: Math.min(side, image.width - left),
        height: Math.min(side, image.height - top),
      })),
    )
    .sort((a, b) => distance(a) - distance(b));
}

const contains = ({ left, top, width, height }: Rectangle, { x, y }: Point): boolean =>
  x >= left && y >= top && x < left + width && y < top + height;

/** The channels of the pixel that is shown at an image point. */
export function valuesAt(tiles: Tile[], point: Point): Pixels['samples'] | undefined {
  const tile = tiles.find(({ view }) => contains(view, point));
  if (!tile) return undefined;
  const { view, pixels } = tile;
  const index =
    Math.floor((point.y - view.top) / view.step) * pixels.width +
    Math.floor((point.x - view.left) / view.step);
  return pixels.samples.subarray(index * pixels.channels, (index + 1) * pixels.channels);
}
