// From the user's values to a result. The pass over the input, and the latest decomposition, serve the next values too.

import type { Dtype } from '../../array/samples';
import { fullRank, paddedSamples, type Unfolding } from '../../factors/unfolding';
import {
  type Context,
  during,
  type Facilities,
  type Outcome,
  type Purpose,
  type Study,
  type Upstream,
  type Used,
} from '../operation';
import { arrayOf, coarseArrayOf, compressedOf, dtypeWith } from './approximation';
import { chooseUnfolding } from './choose';
import { decompose } from './decompose';
import type { Decomposition } from './decomposition';
import { type Demand, demandOf, generous, isTuned, psnrAsked, targetOf } from './goal';
import { type Input, inputOf } from './input';
import { insightOf } from './insight';
import type { Chosen, parameters } from './parameters';
import { type Problem, requireSome, selectExact, selectQuantised } from './select';

/** Where in the progress the pass over the input ends, and where decomposing does. */
const [SCANNED, DECOMPOSED] = [0.15, 0.9];
/** The preview of a larger array goes by forecast. */
const MOST_CHECKED_LIVE = 2 ** 23;

function describe({ kind, axes, cell }: Unfolding): Used {
  const block = Math.max(1, ...cell.filter((_, i) => axes[i] !== 'C'));
  return kind === 'blocks' ? { unfold: kind, block } : { unfold: kind };
}

export class SvdStudy implements Study<typeof parameters> {
  private input?: Input;
  private latest?: Decomposition;

  constructor(
    private readonly dtype: Dtype,
    private readonly facilities: Facilities,
  ) {}

  async resolve(
    chosen: Chosen,
    upstream: Upstream,
    { compressed, live }: Purpose,
    context: Context,
  ): Promise<Outcome> {
    this.input ??= await inputOf(
      await upstream(context),
      this.dtype,
      this.facilities,
      during(context, 0, SCANNED),
    );
    const { input } = this;
    const { skip = 0, rank = 0 } = chosen;
    const target = targetOf(chosen, input);
    const unfolding = await chooseUnfolding(chosen, target, input, context);
    const full = fullRank(unfolding);
    requireSome(skip, full);

    const isQuantised = compressed || 'bytes' in target;
    const decomposed: Problem['decomposed'] = (aim) => {
      // The window shows the compressed size whatever the format.
      const demand = demandOf(aim, unfolding, skip, isTuned(aim) && (isQuantised || live));
      return this.decomposition(
        input,
        unfolding,
        demand,
        live,
        during(context, SCANNED, DECOMPOSED),
      );
    };
    const checks = !live || paddedSamples(unfolding) <= MOST_CHECKED_LIVE;
    const select = isQuantised ? selectQuantised : selectExact;
    const { from, selection } = await select(
      { input, unfolding, target, skip, checks, decomposed },
      context,
    );

    const { end, step } = selection;
    return {
      used: { ...describe(unfolding), rank: end, ...(skip > 0 && { skip }) },
      notes:
        rank > full ? [`the rank is capped at ${full}, which is all that its matrices have`] : [],
      dtype: dtypeWith(skip, this.dtype),
      psnr: skip === 0 ? psnrAsked(chosen) : undefined,
      result: (context) => arrayOf(input, from, selection, context),
      coarse: (step, context) => coarseArrayOf(input, from, selection, step, context),
      compressed: step ? compressedOf(input, from, { ...selection, step }) : undefined,
      insight: insightOf(input, from, target, selection),
    };
  }

  close(): void {
    this.input?.close();
    this.latest?.close();
  }

  /** While the user is tuning, there is always a component beyond the rank to drag to. */
  private async decomposition(
    input: Input,
    unfolding: Unfolding,
    demand: Demand,
    live: boolean,
    context: Context,
  ): Promise<Decomposition> {
    const { latest } = this;
    if (latest && JSON.stringify(latest.unfolding) === JSON.stringify(unfolding)) {
      const { rank, exact } = demand.need(latest.spectrum, paddedSamples(unfolding));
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
