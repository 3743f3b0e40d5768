// From the user's values to a result: the unfolding, the decomposition, and the components and step to use.

import type { Dtype } from '../../array/samples';
import type { Computed, Source } from '../../array/source';
import { fullRank, matricesOf, type Unfolding } from '../../factors/unfolding';
import { floatsOf } from '../../matrix/matrix';
import {
  type Context,
  during,
  type Facilities,
  type Outcome,
  type Purpose,
  type Study,
  type Used,
} from '../operation';
import {
  arrayOf,
  coarseArrayOf,
  compressedOf,
  meanSquareOf,
  type Selection,
} from './approximation';
import { chooseUnfolding } from './choose';
import { decompose, type Decomposition, type Demand } from './decomposition';
import {
  beforeRounding,
  demandOf,
  generous,
  psnrAsked,
  rankOf,
  type Target,
  targetOf,
} from './goal';
import { type Input, inputOf } from './input';
import { insightOf } from './insight';
import type { Chosen, parameters } from './parameters';
import { errorAt } from './spectrum';
import { findStep } from './step';

const samplesIn = (unfolding: Unfolding): number =>
  floatsOf({ ...matricesOf(unfolding), parts: 1 });

export class SvdStudy implements Study<typeof parameters> {
  private input?: Input;
  private latest?: Decomposition;

  constructor(
    private readonly dtype: Dtype,
    private readonly facilities: Facilities,
  ) {}

  async resolve(
    chosen: Chosen,
    source: Source | Computed,
    purpose: Purpose,
    context: Context,
  ): Promise<Outcome> {
    const input = (this.input ??= await inputOf(
      source,
      this.dtype,
      this.facilities,
      during(context, 0, 0.15),
    ));
    const target = targetOf(chosen, input);
    const unfolding = await chooseUnfolding(chosen, target, input, context);
    const { skip: first = 0 } = chosen;
    const full = fullRank(unfolding);
    const requireSome = (end: number) => {
      if (first >= end)
        throw new Error(`skipping ${first} of its ${end} components leaves nothing`);
    };
    requireSome(full);

    const isQuantised = purpose.compressed || 'bytes' in target;
    const isTuned = 'meanSquare' in target || 'bytes' in target;
    const decomposed = (aim: Target) => {
      // At full rank, the result is the input less the components that are skipped.
      const isRemainder = !isQuantised && 'rank' in aim && aim.rank >= full;
      const demand = demandOf(
        isRemainder ? { rank: Math.max(first, 1) } : aim,
        unfolding,
        first,
        isTuned && (isQuantised || purpose.live),
      );
      return this.decomposition(input, unfolding, demand, purpose, during(context, 0.15, 0.9));
    };
    const endFor = (aim: Target, from: Decomposition) =>
      rankOf(aim, unfolding, from.spectrum, samplesIn(unfolding));

    let aim =
      'meanSquare' in target ? { meanSquare: beforeRounding(input, target.meanSquare) } : target;
    let from = await decomposed(aim);
    let selection: Selection = {
      first,
      end: isQuantised && isTuned ? from.rank : endFor(aim, from),
    };
    requireSome(selection.end);
    const measure = (each: Selection) =>
      meanSquareOf(input, arrayOf(input, from, each, context), context);
    if (isQuantised) {
      selection = await findStep(input, from, target, [first, selection.end], {
        meanSquare: measure,
        bytes: (each) =>
          this.facilities.sizeOf(compressedOf(input, from, each), true, context.signal),
      });
    } else if ('meanSquare' in target && first === 0) {
      // The spectrum knows nothing of rounding, padding or missing samples.
      for (
        let share;
        selection.end < full && (share = (await measure(selection)) / target.meanSquare) > 1;
      ) {
        aim = { meanSquare: errorAt(from.spectrum, selection.end) / samplesIn(unfolding) / share };
        from = await decomposed(aim);
        selection = { first, end: aim.meanSquare > 0 ? endFor(aim, from) : full };
      }
    }

    const { end, step } = selection;
    const psnr = psnrAsked(chosen);
    const used: Used = { unfold: unfolding.kind };
    if (unfolding.kind === 'blocks')
      used.block = Math.max(...unfolding.cell.filter((_, i) => unfolding.axes[i] !== 'C'), 1);
    return {
      used: { ...used, rank: end, ...(first > 0 && { skip: first }) },
      notes:
        (chosen.rank ?? 0) > full
          ? [`the rank is capped at ${full}, which is all that its matrices have`]
          : [],
      leavesRange: first > 0,
      psnr: first === 0 ? psnr : undefined,
      result: (context) => arrayOf(input, from, selection, context),
      coarse: (step, context) => coarseArrayOf(input, from, selection, step, context),
      compressed: step ? compressedOf(input, from, { first, end, step }) : undefined,
      insight: insightOf(input, from, target, selection),
    };
  }

  close(): void {
    this.input?.close();
    this.latest?.close();
  }

  /** The latest one serves again if it holds enough. */
  private async decomposition(
    input: Input,
    unfolding: Unfolding,
    demand: Demand,
    { live }: Purpose,
    context: Context,
  ): Promise<Decomposition> {
    const { latest } = this;
    if (latest && JSON.stringify(latest.unfolding) === JSON.stringify(unfolding)) {
      const { rank, exact } = demand.need(latest.spectrum, samplesIn(unfolding));
      const wanted = Math.min(rank + Number(live), fullRank(unfolding));
      if (wanted <= latest.rank && exact <= latest.exact && demand.excess >= latest.excess)
        return latest;
    }
    this.latest = await decompose(
      input,
      unfolding,
      live ? generous(demand, unfolding) : demand,
      context,
    );
    latest?.close();
    return this.latest;
  }
}
