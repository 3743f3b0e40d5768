// How strong noise is at each scale.

import { clamp } from '../clamp';
import { BLOCK_SIDE, mean } from './spectrum';

/** The noise's standard deviation at each of `FREQUENCIES`. */
export type Grain = number[];

/** As indices into the DCT of 8 samples: the high and middle bands of the finest scale, and the middle of the others. */
const FREQUENCIES = [9, 6.4, 3.2, 1.6];
export const WHITE: Grain = FREQUENCIES.map(() => 1);

/** Between the measured frequencies it follows a power law, and beyond them it is level. */
export function varianceAt(grain: Grain, frequency: number): number {
  const after = clamp(
    FREQUENCIES.findLastIndex((each) => each > frequency) + 1,
    1,
    grain.length - 1,
  );
  const [high, low] = [FREQUENCIES[after - 1]!, FREQUENCIES[after]!];
  const along = clamp(Math.log(high / frequency) / Math.log(high / low), 0, 1);
  return (grain[after - 1]! ** (1 - along) * grain[after]! ** along) ** 2;
}

/** Of one pixel. */
export const totalVariance = (grain: Grain): number =>
  mean(
    Array.from({ length: BLOCK_SIDE ** 2 }, (_, k) =>
      varianceAt(grain, Math.hypot(k % BLOCK_SIDE, Math.floor(k / BLOCK_SIDE))),
    ),
  );

/** How much stronger it is at the coarsest scale than at the middle of the finest, up to a limit. */
export const coarsenessOf = (grain: Grain): number => clamp(grain.at(-1)! / grain[1]!, 1, 30) || 1;
