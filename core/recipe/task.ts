import type { Node } from '../algebra/graph';
import { grow, type Region } from '../array/region';
import type { Dtype, Samples } from '../array/samples';
import type { GpuInfo } from '../gpu/gpu';
import type { Tile } from '../gpu/tensor';
import { localOperationOf } from '../ops';
import type { Callbacks } from '../rpc';
import type { Frame } from './frame';

/** A run of local steps with every value settled for one array. Plain data, so that it can cross processes. */
export interface Plan {
  array: Tile;
  frame?: Frame;
  steps: { op: string; settings: unknown }[];
}

/** One tile to compute. It crosses to the window fastest if its samples come last. */
export type Task = (PlanTask | GraphTask) & {
  /** Of the result: one made of float32, or a plan's own. */
  dtype: Dtype;
  /** The buffers of its samples that the caller gives up. The result may come back in the first. */
  transfer: ArrayBuffer[];
};

export interface GraphTask {
  /** As `ordered` gives them. A message that held only the last would be nested too deeply to be received. */
  nodes: Node[];
  /** For each input among them: narrow integers, or float32. */
  operands: { samples: Samples; dtype: Dtype }[];
}

export interface PlanTask {
  plan: Plan;
  region: Region;
  /** The first of `regionsOf(plan, region)`, in the array's own type, or as float32 if it has a frame. */
  samples: Samples;
}

/** All that the scheduler knows of the GPU. */
export interface Compute {
  gpuInfo(): Promise<GpuInfo>;
  /** Gives nothing if the GPU could not allocate enough memory. */
  run(task: Task, signal: AbortSignal): Promise<Samples | undefined>;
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
