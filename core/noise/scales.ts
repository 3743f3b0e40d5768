// A camera's noise is coarser than a pixel: demosaicing, its own denoiser and JPEG take away the finest. So noise is
// measured in blocks of 8, 16 and 32 pixels, whose middle frequencies are an octave apart.

import { clamp } from '../clamp';
import { type Grain, WHITE } from './grain';
import {
  type Bands,
  energiesAt,
  isWhite,
  mean,
  measureFlattest,
  median,
  ranked,
  type Sample,
} from './spectrum';

const FEWEST_BLOCKS = 100;
/** Of the spread. Finer noise than this may be only the rounding of 8-bit samples. */
const ROUNDING = 0.005;
/** Between the variances of a picture's luminance and colour. */
const MOST_UNEQUAL = 16;
/** The shares of a quarter's blocks at which its flattest end, and the next flattest. */
const [FLATTEST, NEXT] = [0.15, 0.4];
/** The lowest frequencies, which hold smooth shading. */
const SHADING = 5;
/** Where every quarter's `rise` is less, the noise is trusted whatever its spectrum and its size. */
const UNIFORM_RISE = 1.25;
/** The largest blocks hold the most of the picture, so they may have only this many times what the smaller foretell. */
const MOST_FORETOLD = 1.7;
/** With no credit at all, the flattest quarter is the best bound, so it always has this much weight. */
const FLOOR_WEIGHT = 0.01;
/** JPEG wipes the noise from the flattest blocks of colour, which has little texture to mistake for it. */
const MOST_COLOUR_RAISE = 3;

/** Gives the blocks that are so many times 8 pixels wide. */
export type Sampler = (scale: number) => Sample[];

/** 0 at `none`, 1 at `full`, and a straight line between them. */
const ramp = (none: number, full: number) => (value: number) =>
  clamp((value - none) / (full - none), 0, 1) || 0;

/** How like noise each measure is. From Set12, Kodak and scikit-image's samples, clean and through a simulated camera. */
const CREDIT = {
  rise: ramp(1.6, 1.35),
  breadth: ramp(0.25, 0.4),
  slope: ramp(3.3, 2.7),
  /** A quarter's variance, over the least of the four. */
  overFloor: ramp(5, 4),
  /** The variance at the coarsest scale, over that at the middle one. */
  growth: ramp(6.5, 5.5),
  /** The standard deviation, over the picture's spread. */
  size: ramp(0.18, 0.13),
  /** The variance at the middle scale, over that at the finest. */
  overFine: ramp(1.5, 2),
};

/** For each quarter of the blocks, from dark to bright, what the flattest of them hold. */
function quartersOf(samples: Sample[], { low, middle }: Bands) {
  const rising = samples.toSorted((a, b) => a.level - b.level);
  return [0, 1, 2, 3].map((quarter) => {
    const order = ranked(between(rising, quarter / 4, (quarter + 1) / 4), low);
    const [flattest, next] = [between(order, 0, FLATTEST), between(order, FLATTEST, NEXT)];
    const energies = energiesAt(flattest, middle);
    const variance = mean(energies);
    return {
      variance,
      // A ramp or a wave leaves most frequencies empty.
      breadth: median(energies) / variance,
      rise: mean(energiesAt(next, middle)) / variance,
      slope: mean(energiesAt(flattest, low.slice(SHADING))) / variance,
    };
  });
}

const between = <T>(all: T[], from: number, to: number): T[] =>
  all.slice(from * all.length, to * all.length);

/**
 * The variances at the two coarser scales, and how far they are to be trusted as noise and not texture. Noise is a
 * floor under the whole picture, which many blocks lie on. It levels off towards low frequencies, and is small beside
 * the `spread`.
 */
function measureCoarse(fine: number, samplesAt: Sampler, bands: Bands, spread: number) {
  const samples = samplesAt(2);
  if (samples.length < FEWEST_BLOCKS) return undefined;
  const [half, quarter] = [quartersOf(samples, bands), quartersOf(samplesAt(4), bands)];
  const floor = Math.min(...half.map(({ variance }) => variance));
  const isUniform = half.every(({ rise }) => rise < UNIFORM_RISE);
  const credits = half.map(({ variance, rise, slope, breadth }, i) => {
    const growth = quarter[i]!.variance / variance || 1;
    const isFloor =
      CREDIT.rise(rise) * CREDIT.overFloor(variance / floor) * CREDIT.breadth(breadth);
    const levelsOff = CREDIT.slope(slope) * CREDIT.growth(growth);
    return isFloor * (isUniform ? 1 : levelsOff * CREDIT.size(Math.sqrt(variance) / spread));
  });
  const weights = credits.map(
    (credit, i) => credit + FLOOR_WEIGHT * Number(half[i]!.variance === floor),
  );
  const average = (scale: typeof half, name: 'variance' | 'slope' | 'rise') =>
    mean(scale.map((each, i) => weights[i]! * each[name])) / mean(weights);
  const second = average(half, 'variance');
  const foretold = MOST_FORETOLD * average(half, 'slope') * second;
  const third = Math.min(average(quarter, 'variance') || Infinity, foretold) || 0;
  return {
    second,
    third,
    rise: average(half, 'rise'),
    trust: Math.max(...credits) * CREDIT.overFine(second / fine),
  };
}

/**
 * For the components of one picture. Coarse noise in one of them vouches for it in the others. `spread` is the
 * picture's, in the units of the spectra.
 */
export function measureGrains(components: Sampler[], bands: Bands, spread: number): Grain[] {
  const finest = components.map((samplesAt) => samplesAt(1));
  if (finest[0]!.length < FEWEST_BLOCKS) return components.map(() => WHITE);
  const fine = finest.map((samples) => measureFlattest(samples, bands));
  // Rounding is white too, and may lie over coarser noise.
  const arePlain = fine.map((each) => isWhite(each) && each.variance > (ROUNDING * spread) ** 2);
  const coarse = components.map((samplesAt, c) =>
    arePlain[c] ? undefined : measureCoarse(fine[c]!.variance, samplesAt, bands, spread),
  );
  return fine.map(({ high, variance }, c) => {
    const own = coarse[c];
    const vouched = coarse.map((other) =>
      own && other ? other.trust * Math.min((MOST_UNEQUAL * other.second) / own.second || 0, 1) : 0,
    );
    const raise = c > 0 && own ? clamp(own.rise || 1, 1, MOST_COLOUR_RAISE) : 1;
    const trusted = (found = variance / raise) =>
      variance + Math.max(...vouched) * Math.max(raise * found - variance, 0);
    return [arePlain[c] ? variance : high, variance, trusted(own?.second), trusted(own?.third)].map(
      Math.sqrt,
    );
  });
}
