import { quantile } from '../array/survey';
import type { Block } from './blocks';

/** Of a block at the finest scale, and of the part of a larger one's spectrum that is kept. */
export const BLOCK_SIDE = 8;
const [FLATTEST_SHARE, ENOUGH_BLOCKS] = [0.1, 128];
/** A frequency with this many times the median's energy holds a pattern. */
const PATTERNED = 2;
/** White noise has at least this share of its middle frequencies' energy at the high ones. */
const LEAST_HIGH = 0.8;

export function mean(values: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i]!;
  return sum / values.length;
}

export const rms = (values: number[]): number => Math.hypot(...values) / Math.sqrt(values.length);
export const median = (values: number[]): number => quantile(Float64Array.from(values).sort(), 0.5);

/** A block's mean, and its spectrum. */
export interface Sample {
  level: number;
  /** Rows of frequencies. Plain arrays cost far less to make than small typed ones. */
  spectrum: number[];
}

/** Indices into a block's spectrum, by rising frequency. The block's mean is in none of them. */
export interface Bands {
  /** The lowest third. */
  low: number[];
  /** The half above them. */
  middle: number[];
  high: number[];
}

export function bandsOf(width: number, height: number): Bands {
  const frequency = (k: number) => Math.hypot((k % width) / width, Math.floor(k / width) / height);
  const rising = Array.from({ length: width * height - 1 }, (_, k) => k + 1).sort(
    (a, b) => frequency(a) - frequency(b),
  );
  const third = Math.ceil(rising.length / 3);
  const top = third + Math.floor(rising.length / 2);
  return { low: rising.slice(0, third), middle: rising.slice(third, top), high: rising.slice(top) };
}

/** The lowest basis vectors of the orthonormal DCT of length n. */
export const cosines = (n: number): number[][] =>
  Array.from({ length: Math.min(n, BLOCK_SIDE) }, (_, k) =>
    Array.from(
      { length: n },
      (_, i) => Math.sqrt((k === 0 ? 1 : 2) / n) * Math.cos((Math.PI * k * (i + 0.5)) / n),
    ),
  );

/**
 * Transforms each run of `length` values and transposes, so that doing it twice covers both axes. Each frequency has a
 * sum of its own, since a processor adds those side by side.
 */
// prettier-ignore
function transformOf(length: number, runs: number): (values: Block) => Block {
  const basis = cosines(length);
  const taps = Float64Array.from({ length: 8 * length }, (_, i) => basis[i % 8]?.[i >> 3] ?? 0);
  const out = new Float64Array(8 * runs);
  return (values) => {
    for (let run = 0, i = 0; run < runs; run++) {
      let a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0;
      for (let k = 0; k < taps.length; k += 8) {
        const x = values[i++]!;
        a += taps[k]! * x; b += taps[k + 1]! * x; c += taps[k + 2]! * x; d += taps[k + 3]! * x;
        e += taps[k + 4]! * x; f += taps[k + 5]! * x; g += taps[k + 6]! * x; h += taps[k + 7]! * x;
      }
      out[run] = a; out[run + runs] = b; out[run + 2 * runs] = c; out[run + 3 * runs] = d;
      out[run + 4 * runs] = e; out[run + 5 * runs] = f; out[run + 6 * runs] = g; out[run + 7 * runs] = h;
    }
    return out;
  };
}

/** The lowest frequencies of a block's 2-D DCT, less its first sample and divided by `unit`. It spoils the block. */
export function dctOf(width: number, height: number, unit: number): (block: Block) => number[] {
  const [columns, rows] = [Math.min(width, BLOCK_SIDE), Math.min(height, BLOCK_SIDE)];
  const [across, down] = [transformOf(width, height), transformOf(height, columns)];
  return (block) => {
    for (let i = block.length - 1; i >= 0; i--) block[i] = (block[i]! - block[0]!) / unit;
    const [all, spectrum] = [down(across(block)), Array<number>(columns * rows)];
    for (let k = 0; k < spectrum.length; k++) spectrum[k] = all[k]!;
    return spectrum;
  };
}

/** The mean square at each of some frequencies. */
export function energiesAt(samples: Sample[], band: number[]): number[] {
  const sums = new Float64Array(band.length);
  for (const { spectrum } of samples)
    for (let i = 0; i < band.length; i++) sums[i]! += spectrum[band[i]!]! ** 2;
  return Array.from(sums, (sum) => sum / samples.length);
}

/** Sorts them by their mean square over some frequencies, flattest first. */
export const ranked = (samples: Sample[], band: number[]): (Sample & { detail: number })[] =>
  samples
    .map(({ level, spectrum }) => ({
      level,
      spectrum,
      detail: band.reduce((sum, k) => sum + spectrum[k]! * spectrum[k]!, 0) / band.length,
    }))
    .sort((a, b) => a.detail - b.detail);

/** Of the blocks with the least detail. */
export interface Flattest {
  level: number;
  count: number;
  /** The noise's, at the middle frequencies. */
  variance: number;
  /** The energy at each low frequency. */
  low: number[];
  /** The mean at the high ones. */
  high: number;
}

export const isWhite = ({ high, variance }: Flattest): boolean => high > LEAST_HIGH * variance;

export function measureFlattest(samples: Sample[], bands: Bands, enough = ENOUGH_BLOCKS): Flattest {
  const order = ranked(samples, bands.low);
  const fewest = Math.ceil(
    Math.max(FLATTEST_SHARE * samples.length, Math.min(enough, samples.length / 2)),
  );
  // The median over frequencies ignores a pattern that fills a few of them.
  const rough = median(energiesAt(order.slice(0, fewest), bands.middle));
  // Every block with no more detail than noise would give it can help.
  const count = Math.max(fewest, order.findLastIndex(({ detail }) => detail <= rough) + 1);
  const flattest = order.slice(0, count);
  const unpatterned = energiesAt(flattest, bands.middle).filter(
    (energy) => energy <= PATTERNED * rough,
  );
  const variance = unpatterned.length > 0 ? mean(unpatterned) : rough;
  return {
    level: mean(flattest.map(({ level }) => level)),
    count,
    variance,
    low: energiesAt(order.slice(0, fewest), bands.low),
    high: bands.high.length > 0 ? mean(energiesAt(flattest, bands.high)) : variance,
  };
}
