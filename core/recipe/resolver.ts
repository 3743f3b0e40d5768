import type { Dtype } from '../array/samples';
import type { Computed, Source } from '../array/source';
import { type Survey, survey } from '../array/survey';
import { unpackedOnce } from '../array/unpacked';
import type { GpuInfo } from '../gpu/gpu';
import { isWhole, localOperationOf, operationOf } from '../ops';
import {
  type Context,
  during,
  type Facilities,
  type Outcome,
  type Purpose,
  type Study,
  type Used,
} from '../ops/operation';
import { applyPlan } from './apply';
import { frameFor, sharedByChannels } from './frame';
import type { Recipe } from './recipe';
import type { Plan } from './task';
import { unpacksAgain } from './tiling';

export interface Resolved {
  /** For each step. Only a whole operation has an outcome. */
  used: Used[];
  outcomes: (Outcome | undefined)[];
  notes: string[];
  /** What the result is to be stored as. */
  dtype: Dtype;
  /** It may be of a wider type than that, and must be if `unrounded`. */
  result(context: Context, unrounded: boolean): Promise<Source | Computed>;
}

/** Settles recipes for one source, and keeps what may serve the next recipe too. */
export class Resolver {
  /** By the steps before theirs. */
  private readonly studies = new Map<string, Study>();
  private surveyed?: Promise<Survey>;
  private unpacked?: Source & { close(): void };

  constructor(
    private readonly source: Source,
    private readonly facilities: Facilities,
  ) {}

  survey(progress?: Context['progress']): Promise<Survey> {
    return (this.surveyed ??= survey(this.source, progress));
  }

  /** Each step looks at what the steps before it produce. Local steps in a row make one plan, and hand over on the GPU. */
  async resolve({ steps }: Recipe, purpose: Purpose, context: Context): Promise<Resolved> {
    const resolved: Resolved = {
      used: [],
      outcomes: [],
      notes: [],
      dtype: this.source.info.dtype,
      result: async () => this.source,
    };
    const keys = steps.map(({ op }, i) => JSON.stringify([steps.slice(0, i), op]));
    this.closeStudies(keys);
    let local: { plan: Plan; input: Resolved['result'] } | undefined;

    for (const [i, { op, ...values }] of steps.entries()) {
      const operation = operationOf(op)!;
      const before = resolved.result;
      const share = during(context, i / steps.length, (i + 1) / steps.length);
      let settled: { used: Used; notes: string[] };
      if (isWhole(operation)) {
        if (!this.studies.has(keys[i]!))
          this.studies.set(keys[i]!, await operation.open(resolved.dtype, this.facilities));
        const compressed = purpose.compressed && i === steps.length - 1;
        const outcome = await this.studies
          .get(keys[i]!)!
          .resolve(values, (context) => before(context, true), { ...purpose, compressed }, share);
        settled = resolved.outcomes[i] = outcome;
        resolved.result = async (context) => outcome.result(context);
        resolved.dtype = outcome.dtype;
        local = undefined;
      } else {
        const input = await before(context, true);
        let surveyed: Promise<Survey> | undefined;
        const seen = () =>
          (surveyed ??= i === 0 ? this.survey(share.progress) : survey(input, share.progress));
        const {
          settings,
          substitute = op,
          ...rest
        } = await operation.resolve(values, { ...input.info, dtype: resolved.dtype }, seen);
        const { axes, shape, dtype, alpha } = input.info;
        local ??= {
          plan: {
            array: { axes, shape, dtype, alpha },
            frame: await frameFor(input.info, seen),
            steps: [],
          },
          input: before,
        };
        settled = rest;
        const { plan, input: first } = local;
        plan.steps.push({ op: substitute, settings });
        if (plan.frame && localOperationOf(substitute).halo(settings).C)
          plan.frame = sharedByChannels(plan.frame, plan.array);
        resolved.result = async (context, unrounded) => {
          const [source, gpu] = [await first(context, true), await context.compute.gpuInfo()];
          return applyPlan(plan, this.fitFor(plan, source, gpu), gpu, context, unrounded);
        };
      }
      resolved.used.push(settled.used);
      resolved.notes.push(...settled.notes);
    }
    return resolved;
  }

  /** The source as a plan is best given it. */
  private fitFor(plan: Plan, source: Source, gpu: GpuInfo): Source {
    if (source !== this.source || !unpacksAgain(plan, source.info, gpu)) return source;
    return (this.unpacked ??= unpackedOnce(source, this.facilities.newStore));
  }

  close(): void {
    this.closeStudies([]);
    this.unpacked?.close();
  }

  private closeStudies(except: string[]): void {
    for (const [key, study] of this.studies) {
      if (except.includes(key)) continue;
      study.close();
      this.studies.delete(key);
    }
  }
}
