// Which components meet a target, and at what step.

import { fullRank, paddedSamples, type Unfolding } from '../../factors/unfolding';
import type { Context } from '../operation';
import { compressedOf, meanSquareOf, type Selection } from './approximation';
import type { Decomposition } from './decomposition';
import { beforeRounding, isTuned, rankOf, type Target } from './goal';
import type { Input } from './input';
import { errorAt } from './spectrum';
import { findStep, type Measures } from './step';

/** So that a rank which has just missed is not chosen again. */
const FURTHER = 0.999;

export interface Problem {
  input: Input;
  unfolding: Unfolding;
  target: Target;
  skip: number;
  /** Whether the result is measured against the target, which takes a pass over the input for each try. */
  checks: boolean;
  /** One that holds what an aim needs. */
  decomposed(aim: Target): Promise<Decomposition>;
}

interface Selected {
  from: Decomposition;
  selection: Selection;
}

export function requireSome(skip: number, rank: number): void {
  if (skip >= rank) throw new Error(`skipping ${skip} of its ${rank} components leaves nothing`);
}

const aimOf = ({ input, target }: Problem): Target =>
  'meanSquare' in target ? { meanSquare: beforeRounding(input, target.meanSquare) } : target;

const endFor = (aim: Target, { unfolding, spectrum }: Decomposition): number =>
  rankOf(aim, unfolding, spectrum, paddedSamples(unfolding));

export async function selectExact(problem: Problem, context: Context): Promise<Selected> {
  const { input, unfolding, target, skip, checks, decomposed } = problem;
  const full = fullRank(unfolding);
  for (let aim = aimOf(problem); ;) {
    // At full rank, only the components that are skipped need be known.
    const from = await decomposed(
      'rank' in aim && aim.rank >= full ? { rank: Math.max(skip, 1) } : aim,
    );
    const selection = { first: skip, end: endFor(aim, from) };
    requireSome(skip, selection.end);
    if (!('meanSquare' in target) || !checks || skip > 0 || selection.end === full)
      return { from, selection };

    // The spectrum knows nothing of rounding, padding or missing samples.
    const measured = await meanSquareOf(input, from, selection, context);
    if (measured <= target.meanSquare) return { from, selection };
    const expected = errorAt(from.spectrum, selection.end) / paddedSamples(unfolding);
    aim =
      expected > 0
        ? { meanSquare: (FURTHER * expected * target.meanSquare) / measured }
        : { rank: full };
  }
}

export async function selectQuantised(problem: Problem, context: Context): Promise<Selected> {
  const { input, target, skip, checks, decomposed } = problem;
  const from = await decomposed(aimOf(problem));
  const end = isTuned(target) ? from.rank : endFor(target, from);
  requireSome(skip, end);
  const measures: Measures = {
    meanSquare: (each) => meanSquareOf(input, from, each, context),
    bytes: (each) => input.facilities.sizeOf(compressedOf(input, from, each), true, context.signal),
  };
  return {
    from,
    selection: await findStep(input, from, target, [skip, end], checks ? measures : undefined),
  };
}
