// Grows formulas, and adds a step only where one must be computed.

import { countOf } from '../array/info';
import type { GpuInfo } from '../gpu/gpu';
import { type Elementwise, type Fold, floatsIn, type Kind, signatureOf } from './elementwise';
import {
  fitOneKernel,
  foldOf,
  type Formula,
  hasFold,
  isDense,
  isStored,
  leadingStrides,
  type Load,
  loadsOf,
  roomFor,
  type Stored,
  viewOf,
  workOf,
} from './formula';
import { fuse } from './fuse';
import { along, type Placement, type Walk } from './graph';
import { type Dispatch, dispatching, type Step } from './schedule';
import { indicesOf, isSame, ordered, orderOf } from './shape';

/** An invocation joins at most this many samples, so a long sum is a tree, and its error stays near 1e-6. */
const LONGEST_FOLD = 64;
/** Computing a broadcast formula again for each sample beats another step while it costs less than this. */
const [CHEAP_EACH, CHEAP_IN_ALL] = [8, 2 ** 23];

export class Builder {
  readonly steps: Step[] = [];
  private readonly computed = new Map<Formula, Stored>();

  constructor(readonly gpu: GpuInfo) {}

  /** It writes the last of its slots. */
  dispatch(dispatch: Dispatch): void {
    const { slots } = dispatch;
    this.steps.push({ output: slots.at(-1)!, reads: slots, prepare: () => dispatching(dispatch) });
  }

  /** `isFirst` says that `out` is all of a new slot. */
  write(formula: Formula, out: Stored, isFirst = false): void {
    const loads = loadsOf(formula.term);
    const { slot: output, place, kind } = out.term;
    const isAligned = (load: Load) =>
      floatsIn(load.kind) === floatsIn(kind) &&
      load.inner.length === 0 &&
      load.place.offset === place.offset &&
      out.shape.every((length, i) => length === 1 || load.place.strides[i] === place.strides[i]);
    const reads = loads.map(({ slot }) => slot);
    this.steps.push({
      output,
      reads,
      reusable: reads.filter(
        (slot) => isFirst && loads.every((load) => load.slot !== slot || isAligned(load)),
      ),
      prepare: (home) =>
        isStored(formula) && home(formula.term.slot) === home(output)
          ? () => undefined
          : dispatching(fuse(formula, out, home, this.gpu.software)),
    });
  }

  /** With no gaps, and its axes in `order`: by default, that of what it reads. */
  dense(given: Formula, order?: number[]): Stored {
    const formula = this.latest(given);
    order ??= orderOf(leadingStrides(formula));
    if (isDense(formula, order)) return formula;
    const out = roomFor(formula.shape, formula.term.kind, order);
    this.write(formula, out, true);
    this.computed.set(given, out);
    return out;
  }

  stored(given: Formula): Stored {
    const formula = this.latest(given);
    return isStored(formula) ? formula : this.dense(formula);
  }

  /** The arguments have one shape, and kinds that it takes as they are. */
  map(name: Elementwise, ...given: Formula[]): Formula {
    const terms = () => given.map((arg) => this.latest(arg).term);
    const size = (formula: Formula) => ordered(formula.term).length;
    for (const arg of given.toSorted((a, b) => size(b) - size(a)))
      if (!fitOneKernel(...terms())) this.stored(arg);
    const args = terms();
    const signature = signatureOf(
      name,
      args.map(({ kind }) => kind),
    );
    return { shape: given[0]!.shape, term: { op: 'map', name, ...signature, args } };
  }

  view(given: Formula, shape: number[], walks: Walk[], start?: number[]): Formula {
    const formula = this.latest(given);
    const [count, work] = [countOf(shape), workOf(formula)];
    const isDear = count > countOf(given.shape) && work > CHEAP_EACH && count * work > CHEAP_IN_ALL;
    return viewOf(isDear ? this.stored(formula) : formula, shape, walks, start);
  }

  /** The axes stay, with length 1. */
  reduce(given: Formula, name: Fold, axes: number[]): Formula {
    const formula = hasFold(this.latest(given)) ? this.stored(given) : this.latest(given);
    const { shape } = formula;
    const parts = Math.ceil(countOf(axes.map((axis) => shape[axis]!)) / LONGEST_FOLD);
    let folded = foldOf(formula, name, axes, parts);
    if (parts > 1) {
      // Neighbouring invocations take neighbouring parts if those are neighbours in memory.
      const order = orderOf(leadingStrides(formula));
      const isAcross = axes.includes(order.findLast((axis) => shape[axis]! > 1)!);
      const partial = this.dense(
        folded,
        isAcross ? [...order, shape.length] : [shape.length, ...order],
      );
      folded = this.reduce(partial, name, [shape.length]);
    }
    return viewOf(folded, folded.shape.slice(0, -1), indicesOf(shape).map(along));
  }

  paste(shape: number[], kind: Kind, pieces: Formula[], places: Placement[]): Stored {
    const out = roomFor(shape, kind, orderOf(leadingStrides(pieces[0]!)));
    for (const [i, piece] of pieces.entries()) {
      const { start, steps } = places[i]!;
      const part = viewOf(
        out,
        piece.shape,
        steps.map((step, from) => ({ from, step })),
        start,
      );
      this.write(this.latest(piece), part, i === 0 && isSame(piece.shape, shape));
    }
    return out;
  }

  private latest(formula: Formula): Formula {
    return this.computed.get(formula) ?? formula;
  }
}
