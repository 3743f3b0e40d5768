// What the user's target comes to for one array.

import { countOf } from '../../array/info';
import { isInteger, storedBytes } from '../../array/samples';
import { fullRank, matricesOf, type Unfolding } from '../../factors/unfolding';
import type { Input } from './input';
import { type Chosen, DEFAULT_PSNR } from './parameters';
import type { Need } from './solver';
import { errorAt, likelyRank, rankFor, type Spectrum } from './spectrum';

/** By how much the error may exceed the least. What is skipped must be far more exact, or it would leak through. */
export const EXCESS = { quantised: 1e-2, usual: 1e-3, skipping: 1e-8 };
/** Where a search for the rank begins. */
const FIRST_RANK = 32;
/** Quantising does better with more components, each more coarse: so many more, times so many. A few blocks need many. */
const TRADING = { more: 6, times: 1.5, timesForBlocks: 3 };

export type Target =
  { rank: number } | { energy: number } | { meanSquare: number } | { bytes: number };

/** What a target asks of a decomposition. */
export interface Demand {
  /** The share by which the error may exceed the least possible. */
  excess: number;
  /** Of matrices with so many samples, as far as their spectrum tells. */
  need(known: Spectrum | undefined, samples: number): Need;
}

/** Whether it leaves the unfolding, the rank and the step all free to trade against each other. */
export const isTuned = (target: Target): boolean => 'meanSquare' in target || 'bytes' in target;

export const rawBytes = ({ source, dtype }: Input): number =>
  countOf(source.info.shape) * storedBytes(dtype);

export const psnrAsked = ({ rank, energy, ratio, skip, psnr }: Chosen): number | undefined =>
  (rank ?? energy ?? ratio ?? skip) ? psnr : (psnr ?? DEFAULT_PSNR);

export function targetOf(chosen: Chosen, input: Input): Target {
  const { rank = Infinity, energy, ratio } = chosen;
  const psnr = psnrAsked(chosen);
  if (psnr) return { meanSquare: (input.peak / 10 ** (psnr / 20)) ** 2 };
  if (ratio) return { bytes: rawBytes(input) / ratio };
  return energy ? { energy } : { rank };
}

/** What rounding to whole numbers adds to a mean square, if that is not too small. */
export const WHOLE_ROUNDING = 1 / 12;

export const beforeRounding = ({ dtype }: Input, meanSquare: number): number =>
  isInteger(dtype) ? Math.max(meanSquare - WHOLE_ROUNDING, meanSquare / 2) : meanSquare;

/** The least rank that meets a target without quantising, or the next to try if the spectrum does not reach it. */
export function rankOf(
  target: Target,
  unfolding: Unfolding,
  known: Spectrum | undefined,
  samples: number,
): number {
  const { count, rows, columns, parts } = matricesOf(unfolding);
  const search = (error: (spectrum: Spectrum) => number) =>
    known ? (rankFor(known, error(known)) ?? likelyRank(known, error(known))) : FIRST_RANK;
  let rank: number;
  if ('rank' in target) rank = target.rank;
  else if ('energy' in target)
    rank = search((spectrum) => (1 - target.energy) * errorAt(spectrum, 0));
  else if ('meanSquare' in target) rank = search(() => target.meanSquare * samples);
  // A component that is worth keeping takes at least a bit for each of its numbers.
  else rank = Math.ceil((8 * target.bytes) / (count * (rows + columns) * parts));
  return Math.min(rank, fullRank(unfolding));
}

/** If it `mayTrade`, it asks for components to spare. */
export function demandOf(
  target: Target,
  unfolding: Unfolding,
  skip: number,
  mayTrade: boolean,
): Demand {
  const full = fullRank(unfolding);
  return {
    excess: skip > 0 ? EXCESS.skipping : mayTrade ? EXCESS.quantised : EXCESS.usual,
    need(known, samples) {
      const exact = Math.min(full, Math.max(rankOf(target, unfolding, known, samples), skip));
      if (!mayTrade) return { rank: exact, exact };
      const spread = unfolding.kind === 'blocks' ? TRADING.timesForBlocks : TRADING.times;
      return { rank: Math.min(full, Math.ceil(spread * (exact + TRADING.more))), exact };
    },
  };
}

/** With room for the user to raise the rank. The spare components are not held to what skipping asks. */
export function generous({ excess, need }: Demand, unfolding: Unfolding): Demand {
  const full = fullRank(unfolding);
  return {
    excess: Math.min(excess, EXCESS.usual),
    need(known, samples) {
      const least = need(known, samples);
      const rank = Math.min(full, Math.max(FIRST_RANK, least.rank + 1, 2 * least.exact));
      return { rank, exact: excess < EXCESS.usual ? least.exact : rank };
    },
  };
}

export const atLeast = (least: number, { excess, need }: Demand): Demand => ({
  excess,
  need(known, samples) {
    const { rank, exact } = need(known, samples);
    return { rank: Math.max(rank, least), exact: Math.max(exact, least) };
  },
});
