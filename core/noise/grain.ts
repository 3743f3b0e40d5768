// A camera's noise is coarser than a pixel: demosaicing, its own denoiser and JPEG take away the finest. So noise is
// measured in blocks of 8, 16 and 32 pixels, whose middle frequencies are an octave apart.

import { clamp } from '../clamp';
import {
  type Bands,
  BLOCK_SIDE,
  energiesAt,
  isWhite,
  mean,
  measureFlattest,
  median,
  ranked,
  type Sample,
} from './spectrum';

/** The noise's standard deviation at each of `FREQUENCIES`. */
export type Grain = number[];

/** As indices into the DCT of 8 samples: the high and middle bands of the finest scale, and the middle of the others. */
const FREQUENCIES = [9, 6.4, 3.2, 1.6];
const FEWEST_BLOCKS = 100;
/** Of the spread. Finer noise than this may be only the rounding of 8-bit samples. */
const ROUNDING = 0.005;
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

/** 0 at `none`, 1 at `full`, and a straight line between them. */
const ramp = (value: number, none: number, full: number): number =>
  clamp((value - none) / (full - none), 0, 1) || 0;

/** For each quarter of the blocks, from dark to bright, what the flattest of them hold. */
function quartersOf(samples: Sample[], { low, middle }: Bands) {
  const rising = samples.toSorted((a, b) => a.level - b.level);
  return [0, 1, 2, 3].map((quarter) => {
    const order = ranked(between(rising, quarter / 4, (quarter + 1) / 4), low);
    const [flattest, next] = [between(order, 0, 0.15), between(order, 0.15, 0.4)];
    const energies = energiesAt(flattest, middle);
    const variance = mean(energies);
    return {
      variance,
      // A ramp or a wave leaves most frequencies empty.
      breadth: median(energies) / variance,
      rise: mean(energiesAt(next, middle)) / variance,
      // The lowest frequencies hold smooth shading.
      slope: mean(energiesAt(flattest, low.slice(5))) / variance,
    };
  });
}

const between = <T>(all: T[], from: number, to: number): T[] =>
  all.slice(from * all.length, to * all.length);

/**
 * The variances at the two coarser scales, as far as they behave like noise and not like texture. Noise is a floor
 * under the whole picture, which many blocks lie on. It levels off towards low frequencies, and is small beside the
 * `spread`. The limits are from Set12, Kodak and scikit-image's samples, clean and through a simulated camera.
 */
function coarseVariances(
  fine: number,
  samplesAt: (scale: number) => Sample[],
  bands: Bands,
  spread: number,
) {
  const samples = samplesAt(2);
  if (samples.length < FEWEST_BLOCKS) return [fine, fine];
  const [half, quarter] = [quartersOf(samples, bands), quartersOf(samplesAt(4), bands)];
  const floor = Math.min(...half.map(({ variance }) => variance));
  const isUniform = half.filter(({ rise }) => rise < 1.2).length >= 3;
  const credits = half.map(({ variance, rise, slope, breadth }, i) => {
    const growth = quarter[i]!.variance / variance || 1;
    const looksLikeNoise =
      ramp(slope, 3.3, 2.7) * ramp(growth, 7.5, 6) * ramp(Math.sqrt(variance) / spread, 0.18, 0.13);
    const isFloor = ramp(rise, 1.6, 1.35) * ramp(variance / floor, 5, 4) * ramp(breadth, 0.25, 0.4);
    return isFloor * (isUniform ? 1 : looksLikeNoise);
  });
  const credited = (scale: typeof half, name: 'variance' | 'slope' = 'variance') =>
    mean(scale.map((each, i) => credits[i]! * each[name])) / mean(credits) || 0;
  const [second, third] = [credited(half), credited(quarter)];
  const trust = Math.max(...credits) * ramp(second / fine, 1.5, 2);
  // The largest blocks hold the most of the picture, so they may not add more than the smaller ones foretell.
  const coarsest = Math.min(third || Infinity, 1.7 * credited(half, 'slope') * second);
  return [second, coarsest].map((variance) => fine + trust * (variance - fine));
}

/** `spread` is the picture's, in the units of the spectra. */
export function measureGrain(
  samplesAt: (scale: number) => Sample[],
  bands: Bands,
  spread: number,
): Grain {
  const samples = samplesAt(1);
  if (samples.length < FEWEST_BLOCKS) return WHITE;
  const fine = measureFlattest(samples, bands);
  const { variance, high } = fine;
  // Rounding is white too, and may lie over coarser noise.
  if (isWhite(fine) && variance > (ROUNDING * spread) ** 2)
    return WHITE.map(() => Math.sqrt(variance));
  return [high, variance, ...coarseVariances(variance, samplesAt, bands, spread)].map(Math.sqrt);
}
