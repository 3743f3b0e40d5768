import { formatValue } from '../../core/ops/parameters';
import type { Point } from './camera';
import { valuesAt } from './grid';
import type { Scene } from './scene';

/** The position and values of the pixel shown at an image point. */
export function readoutAt(point: Point, { before, after }: Scene, order: string): string {
  const values = [before, after]
    .map((tiles) => valuesAt(tiles, point))
    .flatMap((channels) =>
      channels ? Array.from<number | bigint>(channels).map(formatValue).join(' ') : [],
    );
  if (values.length === 0) return '';
  const { step } = (before[0] ?? after[0]!).view;
  const place = [point.x, point.y].map(
    (at, i) => `${order[i]!.toLowerCase()} ${Math.floor(at / step) * step}`,
  );
  return `${place.sort().join('  ')}    ${values.join('  →  ')}`;
}
