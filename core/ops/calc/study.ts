import pLimit from 'p-limit';
import { restrict } from '../../algebra/restrict';
import { ordered } from '../../algebra/shape';
import { blockSource } from '../../array/blocks';
import { type ArrayInfo, isPicture, lengthOf } from '../../array/info';
import type { Computed, Source } from '../../array/source';
import { blame } from '../../errors';
import { untilAborted } from '../../parallel';
import type { Context, Facilities, Outcome, Purpose, Study, Upstream } from '../operation';
import { fixedFileOf } from '../parameters';
import { located } from './fault';
import { checkNames, freeNames, interpret } from './interpret';
import { type Chosen, type parameters, withDefaults } from './parameters';
import { resultOf } from './result';
import { IN_FLIGHT, isFarReaching, Stages } from './stages';
import { parse } from './syntax';

type Closable = { close(): void };

/** Opens the fixed files that the expression uses, and adds them to `held`. */
async function prepare(chosen: Chosen, own: ArrayInfo, { open }: Facilities, held: Closable[]) {
  const { input, expression, files } = withDefaults(chosen);
  const statements = located(expression, () => parse(expression));
  located(expression, () => checkNames(statements, [input, ...Object.keys(files)]));
  const used = freeNames(statements, Object.keys(files)).map(({ name }) => name);
  const [sources, infos] = [new Map<string, Source>(), new Map([[input, own]])];
  for (const [name, given] of Object.entries(files).filter(([name]) => used.includes(name))) {
    const ref = fixedFileOf(given);
    const fault = blame(`${name} (${ref.path})`);
    const file = await open(ref).catch(fault);
    held.push(file);
    infos.set(name, file.info);
    sources.set(name, { info: file.info, read: (region) => file.read(region).catch(fault) });
  }
  return { sources, ...located(expression, () => resultOf(interpret(statements, infos), infos)) };
}

export async function describe(
  chosen: Chosen,
  own: ArrayInfo,
  facilities: Facilities,
): Promise<ArrayInfo> {
  const held: Closable[] = [];
  try {
    return (await prepare(chosen, own, facilities, held)).info;
  } finally {
    for (const file of held) file.close();
  }
}

export class CalcStudy implements Study<typeof parameters> {
  private readonly held: Closable[] = [];

  constructor(private readonly facilities: Facilities) {}

  async resolve(
    chosen: Chosen,
    upstream: Upstream,
    { live }: Purpose,
    context: Context,
  ): Promise<Outcome> {
    this.close();
    // What is computed may serve several requests, so it lasts until the next values, and not as long as any one of them.
    const life = new AbortController();
    this.held.push({ close: () => life.abort() });
    const lasting = { compute: context.compute, signal: live ? life.signal : context.signal };

    const [{ input, expression }, own] = [withDefaults(chosen), await upstream(lasting)];
    const {
      sources,
      info,
      root: whole,
    } = await prepare(chosen, own.info, this.facilities, this.held);
    sources.set(input, own);
    const stages = new Stages(sources, await context.compute.gpuInfo(), this.facilities.newStore);
    this.held.push(stages);
    const least = info.shape.map((length, i) =>
      isPicture(info) && info.axes[i] === 'C' ? length : 1,
    );
    const { root, tile } = await stages.tiled(whole, context, least);

    const inTurn = pLimit(IN_FLIGHT);
    const computed = (context: Context): Computed => ({
      info,
      tile,
      read: (region) => inTurn(() => stages.samplesOf(restrict(root, region), context)),
    });
    // The window reads a plane once for its contrast, and again for each part of the view.
    const plane = live ? lengthOf(info, 'Y') * lengthOf(info, 'X') * lengthOf(info, 'C') : 0;
    const kept =
      ordered(root).some(isFarReaching) && blockSource(info, tile, computed(lasting).read, plane);
    return {
      used: chosen.expression ? { expression } : {},
      notes: [],
      dtype: info.dtype,
      result: (context) =>
        kept
          ? { info, tile, read: (region) => untilAborted(kept.read(region), context.signal) }
          : computed(context),
    };
  }

  close(): void {
    for (const each of this.held.splice(0)) each.close();
  }
}
