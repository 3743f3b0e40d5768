// The steps of a calculation, and the buffers that they pass on. A buffer is taken at its first use and given
// back after its last, and a step writes over an argument that no later step reads.

import type { Job, Launch } from '../gpu/job';
import type { Kernel } from '../gpu/program';
import type { Slot } from './formula';

export interface Dispatch extends Omit<Launch, 'buffers'> {
  kernel: Kernel;
  slots: Slot[];
}

type Run = (job: Job, bufferOf: (slot: Slot) => GPUBuffer) => Promise<void> | undefined;

export interface Step {
  output: Slot;
  reads: Slot[];
  /** Those that it could write over. */
  reusable?: Slot[];
  /** `home` gives the slot whose buffer a slot uses. */
  prepare(home: (slot: Slot) => Slot): Run;
}

export const dispatching =
  ({ kernel, slots, ...launch }: Dispatch): Run =>
  (job, bufferOf) =>
    job.run(kernel, { ...launch, buffers: slots.map(bufferOf) });

export class Schedule {
  /** The most that its buffers take together, and the largest of them. */
  readonly bytes: number = 0;
  readonly largest: number;
  private readonly homes = new Map<Slot, Slot>();
  /** What can be given back after each step. */
  private readonly spent: Slot[][];
  private runs?: Run[];

  /** It writes over its inputs only if it `usesUp` them. */
  constructor(
    readonly steps: Step[],
    private readonly inputs: Slot[],
    private readonly result: Slot,
    usesUp: boolean,
  ) {
    const lastUse = new Map<Slot, number>();
    for (const [i, { reads, output }] of steps.entries())
      for (const slot of [...reads, output]) lastUse.set(slot, i);
    for (const slot of [result, ...(usesUp ? [] : inputs)]) lastUse.set(slot, Infinity);

    const live = new Set(inputs);
    const liveBytes = () => [...live].reduce((sum, { bytes }) => sum + bytes, 0);
    this.bytes = liveBytes();
    this.spent = [];
    for (const [i, { output, reusable }] of steps.entries()) {
      const reused = reusable?.find((slot) => lastUse.get(slot) === i);
      if (reused) {
        this.homes.set(output, this.home(reused));
        lastUse.set(this.home(reused), lastUse.get(output)!);
      }
      live.add(this.home(output));
      this.bytes = Math.max(this.bytes, liveBytes());
      this.spent.push(
        [...live].filter((slot) => lastUse.get(slot) === i && !inputs.includes(slot)),
      );
      for (const slot of this.spent[i]!) live.delete(slot);
    }
    this.largest = Math.max(0, ...[...lastUse.keys(), ...inputs].map(({ bytes }) => bytes));
  }

  /** Takes a buffer for each input. Gives one that starts with the result, and may be one of those. */
  async run(job: Job, inputs: GPUBuffer[]): Promise<GPUBuffer> {
    const buffers = new Map(this.inputs.map((slot, i) => [slot, inputs[i]!]));
    const bufferOf = (slot: Slot) => buffers.get(this.home(slot))!;
    this.runs ??= this.steps.map((step) => step.prepare((slot) => this.home(slot)));
    for (const [i, { output }] of this.steps.entries()) {
      if (!bufferOf(output)) buffers.set(output, job.buffer(output.bytes));
      await this.runs[i]!(job, bufferOf);
      for (const slot of this.spent[i]!) job.release(bufferOf(slot));
    }
    return bufferOf(this.result);
  }

  private home(slot: Slot): Slot {
    return this.homes.get(slot) ?? slot;
  }
}
