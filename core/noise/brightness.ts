// How the noise depends on brightness. Photons give a variance that rises in a straight line, and a magnitude of
// complex noise gives one that falls to 0.43 in the dark.

import { type Bands, type Flattest, mean, measureFlattest, median, type Sample } from './spectrum';

/** Shares of the blocks, from dark to bright. A microscope's bright blocks are few, and say the most. */
const LIMITS = [0.125, 0.25, 0.5, 0.75, 0.875, 0.94, 0.97, 0.985, 1];
const [FEWEST_BLOCKS, ENOUGH_BLOCKS] = [24, 32];
/** A smaller rise from the darkest range to the brightest is more often texture than photons. */
const LEAST_RISE = 1.5;
/** By this much of `misfitOf`, a line must beat a constant. */
const LEAST_EVIDENCE = 3;
/** Of the magnitude of complex noise alone, in σ². */
const RAYLEIGH_VARIANCE = 2 - Math.PI / 2;
/** Its mean's square is 3.66 times its variance, and is measured between these. */
const RAYLEIGH_RATIO = { least: 2.8, most: 4.5 };
/** From the dark to the bright its variance rises 2.3 times: under `most`, and under this share of what photons give. */
const RICIAN_RISE = { most: 4, ofPhotons: 0.5 };
/** A white range's high frequencies have this share of the middle ones' energy: less its errors, and if it has detail. */
const LEAST_HIGH = { usual: 0.92, detailed: 0.85 };
/** It has detail if its low frequencies have this many times that energy. */
const DETAILED = 4;

export interface Range extends Flattest {
  /** Of all the blocks. */
  share: number;
}

/** The variance is `variance + slope · (x − level)`. */
export interface Line {
  level: number;
  variance: number;
  slope: number;
}

export const varianceOn = ({ level, variance, slope }: Line, at: number): number =>
  variance + slope * (at - level);

export function rangesOf(samples: Sample[], bands: Bands): Range[] {
  const rising = samples.toSorted((a, b) => a.level - b.level);
  const ranges: Range[] = [];
  let from = 0;
  for (const limit of LIMITS) {
    const to = Math.round(limit * rising.length);
    if (limit < 1 && Math.min(to - from, rising.length - to) < FEWEST_BLOCKS) continue;
    const flattest = measureFlattest(rising.slice(from, to), bands, ENOUGH_BLOCKS);
    ranges.push({ ...flattest, share: (to - from) / rising.length });
    from = to;
  }
  return ranges;
}

/** The relative error of a range's variance, from its few and overlapping blocks and from what is not noise. */
const errorOf = ({ count }: Range): number => Math.hypot(0.05, Math.sqrt(0.2 / count));

/** In errors. Texture adds to a variance, so too much counts for less than too little. */
function missOf(range: Range, line: Line): number {
  const miss =
    Math.log(range.variance / Math.max(varianceOn(line, range.level), 0)) / errorOf(range);
  return miss > 0 ? miss / 2 : miss;
}

const misfitOf = (ranges: Range[], line: Line): number =>
  ranges.reduce((sum, range) => sum + Math.log1p(missOf(range, line) ** 2 / 2), 0);

/** Least squares, in which the ranges that a rough line misses count for little. */
function refined(ranges: Range[], rough: Line): Line {
  const weights = ranges.map(
    (range) =>
      (errorOf(range) * varianceOn(rough, range.level)) ** -2 / (1 + missOf(range, rough) ** 2 / 2),
  );
  const average = (of: (range: Range) => number) =>
    mean(ranges.map((range, i) => weights[i]! * of(range))) / mean(weights);
  const level = average((range) => range.level);
  return {
    level,
    variance: average((range) => range.variance),
    slope:
      average((range) => (range.level - level) * range.variance) /
      average((range) => (range.level - level) ** 2),
  };
}

/** The line that the ranges follow, if they clearly rise. */
export function risingLine(measured: Range[]): Line | undefined {
  // Texture falls off with frequency. What a lens has blurred does so before the middle ones.
  const ranges = measured.filter(
    (range) =>
      range.high / range.variance >
      Math.max(
        LEAST_HIGH.usual - 2 * errorOf(range),
        median(range.low) < DETAILED * range.variance ? 0 : LEAST_HIGH.detailed,
      ),
  );
  const lines = ranges.flatMap((from, i) =>
    ranges.slice(i).map((to) => {
      const slope = (to.variance - from.variance) / (to.level - from.level) || 0;
      const line = { level: from.level, variance: from.variance, slope };
      return { ...line, misfit: misfitOf(ranges, line) };
    }),
  );
  const [best] = lines
    .filter(({ misfit }) => misfit < Infinity)
    .sort((a, b) => a.misfit - b.misfit);
  const constant = Math.min(...lines.flatMap(({ slope, misfit }) => (slope === 0 ? misfit : [])));
  if (!best || !(best.misfit + LEAST_EVIDENCE < constant)) return undefined;
  const line = refined(ranges, best);
  const [darkest, brightest] = [0, -1].map((i) => varianceOn(line, ranges.at(i)!.level));
  return darkest! > 0 && brightest! > LEAST_RISE * darkest! ? line : undefined;
}

/** With no line to follow, a range speaks for itself if it holds much more than the rest, and that is white. */
export const meanVariance = (ranges: Range[], overall: Flattest): number =>
  ranges.reduce((sum, { share, low, variance, count }) => {
    const isOwn =
      count >= ENOUGH_BLOCKS && median(low) <= variance && variance > LEAST_RISE * overall.variance;
    return sum + share * (isOwn ? variance : overall.variance);
  }, 0);

/** The darkest range is Rayleigh's noise alone, and the others have less than photons would give them. */
export function areMagnitudes(ranges: Range[], zero: number): boolean {
  const [dark, bright] = [ranges[0]!, ranges.at(-1)!];
  const squaredRatio = (dark.level - zero) ** 2 / dark.variance;
  const rise = bright.variance / dark.variance;
  return (
    squaredRatio > RAYLEIGH_RATIO.least &&
    squaredRatio < RAYLEIGH_RATIO.most &&
    rise < (RICIAN_RISE.ofPhotons * (bright.level - zero)) / (dark.level - zero) &&
    rise > LEAST_RISE &&
    rise < RICIAN_RISE.most
  );
}

/** Of the complex noise, whose magnitude the ranges show. `zero` is the level of no signal at all. */
export function ricianVariance(ranges: Range[], zero: number): number {
  const estimates = ranges.map(({ level, variance }) => {
    const squaredRatio = (level - zero) ** 2 / variance;
    // In the dark that is 3.66, and says little. Above 6, this is within 5% of Koay and Basser's correction.
    const share =
      squaredRatio > 6 ? 1 - 0.9 / squaredRatio : squaredRatio > 4.2 ? 0.72 : RAYLEIGH_VARIANCE;
    return variance / share;
  });
  // Texture raises some of them, and a faint signal taken for none raises others.
  return estimates.sort((a, b) => a - b)[Math.floor(estimates.length / 3)]!;
}
