// Which unfolding to use. With a PSNR or a size to meet, each likely one is tried on a small sample.

import { type ArrayInfo, type Axis, countOf, lengthOf, signalChannels } from '../../array/info';
import type { PerAxis } from '../../array/region';
import { thinned } from '../../array/thin';
import { fullRank, type Kind, matricesOf, unfold, type Unfolding } from '../../factors/unfolding';
import type { Context } from '../operation';
import { decompose } from './decompose';
import type { Decomposition } from './decomposition';
import { forecaster } from './forecast';
import { EXCESS, isTuned, type Target } from './goal';
import { type Input, inputOf } from './input';
import type { Chosen } from './parameters';
import { BIT_PRICE } from './quantise';
import { rankFor } from './spectrum';
import { findStep } from './step';

const MOST_BLOCK_ROWS = 256;
/** With fewer blocks than this for each of a block's samples, storing the basis costs more than it gains. */
const BLOCKS_FOR_A_ROW = 100;
/** The usual step, in RMS errors. */
const STEP_FOR_ERROR = 4.5;
/** A shorter axis is not tried. */
const SHORTEST_AXIS = 5;
/** A small sample fits any picture too well, so planes are tried only if this share of its rank leaves this share of the error. */
const PLAINLY_LOW = { rank: 1 / 4, error: 1 / 3 };

function blockFor(info: ArrayInfo): number {
  const fits = (side: number) => {
    const { rows, columns } = matricesOf(unfold(info, 'blocks', side));
    return rows <= MOST_BLOCK_ROWS && (side <= 4 || columns >= BLOCKS_FOR_A_ROW * rows);
  };
  return [8, 6, 4, 2].find(fits) ?? 1;
}

/** The axes that can be unfolded, and their lengths. */
const lengthsOf = (info: ArrayInfo) => ({
  T: lengthOf(info, 'T'),
  Z: lengthOf(info, 'Z'),
  C: signalChannels(info),
});

/** Nothing if it is for the data to decide. */
function impliedKind({ unfold, block, skip }: Chosen, target: Target): Kind | undefined {
  if (unfold) return unfold;
  if (block) return 'blocks';
  if (skip) return 'T';
  return isTuned(target) ? undefined : 'planes';
}

export async function chooseUnfolding(
  chosen: Chosen,
  target: Target,
  input: Input,
  context: Context,
): Promise<Unfolding> {
  const { info } = input.source;
  const block = chosen.block ?? blockFor(info);
  const kind = impliedKind(chosen, target) ?? (await bestKind(target, input, block, context));
  if (kind !== 'planes' && kind !== 'blocks' && lengthsOf(info)[kind] === 1) {
    const others = Object.entries(lengthsOf(info)).flatMap(([axis, length]) =>
      length > 1 ? axis : [],
    );
    throw new Error(
      `it has no ${kind} axis to unfold; choose ${[...others, 'planes or blocks'].join(', ')} (--unfold), or name its axes (--axes)`,
    );
  }
  return unfold(info, kind, block);
}

/** The sample to try a kind on, as `thinned` takes it. */
function runsFor(kind: Kind, info: ArrayInfo, block: number): PerAxis<[number, number]> {
  const isStack = lengthOf(info, 'T') * lengthOf(info, 'Z') > 1;
  if (kind === 'planes')
    return { T: [1, 1], Z: [1, 1], C: info.alpha ? undefined : [1, 1], Y: [64, 1], X: [64, 1] };
  if (kind === 'blocks')
    return {
      T: [3, 1],
      Z: [3, 1],
      Y: [isStack ? 8 : 16, 4 * block],
      X: [isStack ? 8 : 16, 4 * block],
    };
  const channels: [number, number] | undefined = info.alpha ? undefined : [4, 1];
  return { T: [2, 1], Z: [2, 1], C: channels, Y: [24, 1], X: [2, 96], [kind as Axis]: [128, 1] };
}

async function bestKind(
  target: Target,
  input: Input,
  block: number,
  context: Context,
): Promise<Kind> {
  const { info } = input.source;
  const quiet = { ...context, progress: undefined };
  const probes: Decomposition[] = [];
  const probe = async (kind: Kind) => {
    const sample = await inputOf(
      await thinned(input.source, runsFor(kind, info, block)),
      info.dtype,
      input.facilities,
      quiet,
    );
    const unfolding = unfold(sample.source.info, kind, block);
    const need = () => ({ rank: fullRank(unfolding), exact: 1 });
    probes.push(
      await decompose(sample, unfolding, { excess: EXCESS.quantised, need }, quiet).finally(
        sample.close,
      ),
    );
    return probes.at(-1)!;
  };
  try {
    let step = 'meanSquare' in target ? STEP_FOR_ERROR * Math.sqrt(target.meanSquare) : 0;
    if ('bytes' in target) {
      const blocks = await probe('blocks');
      const bytes = (target.bytes * countOf(blocks.unfolding.shape)) / countOf(info.shape);
      ({ step } = await findStep(input, blocks, { bytes }, [0, blocks.rank]));
    }
    const rivals: Decomposition[] = [];
    for (const [axis, length] of Object.entries(lengthsOf(info)))
      if (length >= SHORTEST_AXIS) rivals.push(await probe(axis as Kind));
    const planes = await probe('planes');
    const error = (step / STEP_FOR_ERROR) ** 2 * countOf(planes.unfolding.shape);
    if (rankFor(planes.spectrum, PLAINLY_LOW.error * error)! <= PLAINLY_LOW.rank * planes.rank)
      rivals.push(planes);
    if (rivals.length === 0) return 'blocks';

    rivals.push('bytes' in target ? probes[0]! : await probe('blocks'));
    const costs = await Promise.all(
      rivals.map((each) => costOf(each, unfold(info, each.unfolding.kind, block), step)),
    );
    return rivals[costs.indexOf(Math.min(...costs))]!.unfolding.kind;
  } finally {
    for (const each of probes) each.close();
  }
}

/** The error of the whole array plus the price of its bits, for each sample, as a probe suggests. */
async function costOf(probe: Decomposition, whole: Unfolding, step: number): Promise<number> {
  const { end, rounding, truncation, bits } = (await forecaster(probe, 0, probe.rank, true))(step);
  const [small, large] = [matricesOf(probe.unfolding), matricesOf(whole)];
  const [taller, wider] = [large.rows / small.rows, large.columns / small.columns];
  // A probe that needs most of its components would need more of them if it were taller.
  const more = end > probe.rank / 2 ? taller : 1;
  const spent = more * (bits.coefficients / taller + bits.basis / wider);
  return (rounding + truncation + BIT_PRICE * step ** 2 * spent) / countOf(probe.unfolding.shape);
}
