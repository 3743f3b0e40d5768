// PSNR and SSIM against a reference, quickly enough to follow a slider.

import { blockSource } from '../array/blocks';
import { alignedWith, compare } from '../array/compare';
import { countOf, lengthOf } from '../array/info';
import { regionOf, wholeOf } from '../array/region';
import type { Source } from '../array/source';
import { openingPlane } from '../array/view';

/** A larger array is scored on a square in the middle of the plane that it opens on. */
const [MOST_SAMPLES, SIDE] = [2 ** 21, 768];

export interface Score {
  psnr: number;
  ssim: number;
  isWhole: boolean;
}

export async function scoreOf(
  reference: Source,
  source: Source,
  signal: AbortSignal,
): Promise<Score> {
  const { info } = source;
  const middle = (axis: 'X' | 'Y'): [number, number] => {
    const side = Math.min(lengthOf(info, axis), SIDE);
    return [(lengthOf(info, axis) - side) >> 1, side];
  };
  const { T, Z } = openingPlane(info);
  const isWhole = countOf(info.shape) <= MOST_SAMPLES;
  const region = isWhole
    ? wholeOf(info.shape)
    : regionOf(info, { T: [T, 1], Z: [Z, 1], Y: middle('Y'), X: middle('X') });
  const part = ({ info: { dtype }, read }: Source) =>
    blockSource({ ...info, dtype, shape: region.shape, block: undefined }, region.shape, () =>
      read(region),
    );
  const { psnr, ssim } = await compare(part(alignedWith(info, reference)), part(source), signal);
  return { psnr, ssim, isWhole };
}
