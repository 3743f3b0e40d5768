import { quantile } from '../array/survey';
import type { Block } from './blocks';

/** Of a block at the finest scale, and of the part of a larger one's spectrum that is kept. */
export const BLOCK_SIDE = 8;
const [FLATTEST_SHARE, ENOUGH_BLOCKS] = [0.1, 128];

export const mean = (values: number[]): number => values.reduce((a, b) => a + b, 0) / values.length;
export const rms = (values: number[]): number => Math.hypot(...values) / Math.sqrt(values.length);
export const median = (values: number[]): number => quantile(Float64Array.from(values).sort(), 0.5);

/** A block's mean, and its spectrum. */
export interface Sample {
  level: number;
  spectrum: Block;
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

/** The lowest frequencies of a block's 2-D DCT, less its first sample and divided by `unit`. */
export function dctOf(width: number, height: number, unit: number): (block: Block) => Block {
  // Transforms each run of samples and transposes, so that doing it twice covers both axes.
  const transform = (block: Block, basis: number[][]) => {
    const result: Block = [];
    for (const cosine of basis) {
      for (let start = 0; start < block.length; start += cosine.length) {
        let sum = 0;
        for (let i = 0; i < cosine.length; i++) sum += cosine[i]! * block[start + i]!;
        result.push(sum);
      }
    }
    return result;
  };
  const [across, down] = [cosines(width), cosines(height)];
  const centred = (block: Block) => block.map((value) => (value - block[0]!) / unit);
  return (block) => transform(transform(centred(block), across), down);
}

/** The mean square at each of some frequencies. */
export const energiesAt = (samples: Sample[], band: number[]): number[] =>
  band.map(
    (k) =>
      samples.reduce((sum, { spectrum }) => sum + spectrum[k]! * spectrum[k]!, 0) / samples.length,
  );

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

export const isWhite = ({ high, variance }: Flattest): boolean => high > 0.8 * variance;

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
  const unpatterned = energiesAt(flattest, bands.middle).filter((energy) => energy <= 2 * rough);
  const variance = unpatterned.length > 0 ? mean(unpatterned) : rough;
  return {
    level: mean(flattest.map(({ level }) => level)),
    count,
    variance,
    low: energiesAt(order.slice(0, fewest), bands.low),
    high: bands.high.length > 0 ? mean(energiesAt(flattest, bands.high)) : variance,
  };
}
