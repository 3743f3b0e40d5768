import type { ArrayInfo } from '../array/info';
import { grow, type Region } from '../array/region';
import type { Samples } from '../array/samples';
import type { GpuInfo } from '../gpu/gpu';
import type { Frame } from '../gpu/transfer';
import { localOperationOf } from '../ops';
import type { Callbacks } from '../rpc';

/** A run of local steps with every value settled for one array. Plain data, so that it can cross processes. */
export interface Plan {
  array: Pick<ArrayInfo, 'axes' | 'shape' | 'dtype' | 'alpha'>;
  frame: Frame;
  steps: { op: string; settings: unknown }[];
}

/** One tile to compute. */
export interface Task {
  plan: Plan;
  region: Region;
  /** The first of `regionsOf(plan, region)`, in the array's own type. */
  samples: Samples;
  /** Return float64, not the array's own type. */
  unrounded: boolean;
}

/** All that the scheduler knows of the GPU. */
export interface Compute {
  gpuInfo(): Promise<GpuInfo>;
  run(task: Task, signal: AbortSignal): Promise<Samples>;
  /** Runs a `Routine`: see `ops/routine.ts`. */
  perform(
    call: { name: string; request: unknown },
    signal: AbortSignal,
    callbacks: Callbacks,
  ): Promise<unknown>;
}

/** A `Compute` as an object of functions, which another thread or process can be offered. */
export const computeService = (compute: Compute): Compute => ({
  gpuInfo: () => compute.gpuInfo(),
  run: (task, signal) => compute.run(task, signal),
  perform: (call, signal, callbacks) => compute.perform(call, signal, callbacks),
});

/** What each step reads in order to give `region`, and last of all `region` itself. */
export const regionsOf = ({ steps, array }: Plan, region: Region): Region[] =>
  steps.reduceRight(
    (later, { op, settings }) => [
      grow(later[0]!, localOperationOf(op).halo(settings), array),
      ...later,
    ],
    [region],
  );
