import pLimit from 'p-limit';
import { cut, within } from '../array/region';
import type { Samples } from '../array/samples';
import type { Gpu, GpuInfo } from '../gpu/gpu';
import type { Job } from '../gpu/job';
import { fromGpu, toGpu } from '../gpu/transfer';
import { localOperationOf, routineOf } from '../ops';
import type { Callbacks } from '../rpc';
import { type Compute, regionsOf, type Task } from './task';

/** Runs tasks on a GPU, one at a time. If the device is lost, it opens another and tries once more. */
export class Engine implements Compute {
  private readonly inTurn = pLimit(1);
  private gpu?: Promise<Gpu>;

  constructor(private readonly open: () => Promise<Gpu>) {}

  async gpuInfo(): Promise<GpuInfo> {
    return (await (this.gpu ??= this.open())).info;
  }

  run(task: Task, signal: AbortSignal): Promise<Samples> {
    return this.enqueue((job) => runTask(job, task), signal);
  }

  perform(
    { name, request }: { name: string; request: unknown },
    signal: AbortSignal,
    callbacks: Callbacks,
  ): Promise<unknown> {
    return this.enqueue(
      (job) => routineOf(name).run(job, request as never, callbacks as never),
      signal,
    );
  }

  private enqueue<T>(work: (job: Job) => Promise<T>, signal: AbortSignal): Promise<T> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      // A task that is still waiting gives up at once, however long the one ahead of it takes.
      const giveUp = () => reject(signal.reason);
      signal.addEventListener('abort', giveUp);
      this.inTurn(() => {
        signal.removeEventListener('abort', giveUp);
        return this.runNow(work, signal);
      }).then(resolve, reject);
    });
  }

  private async runNow<T>(work: (job: Job) => Promise<T>, signal: AbortSignal): Promise<T> {
    signal.throwIfAborted();
    const attempt = (gpu: Gpu) => gpu.job(work, signal);
    const gpu = await (this.gpu ??= this.open());
    try {
      return await attempt(gpu);
    } catch (error) {
      if (!gpu.lost) throw error;
      return attempt(await (this.gpu = this.open()));
    }
  }
}

async function runTask(job: Job, { plan, region, samples, unrounded }: Task): Promise<Samples> {
  const regions = regionsOf(plan, region);
  const input = { ...plan.array, shape: regions[0]!.shape };
  let tensor = await toGpu(job, input, samples, plan.frame);
  for (const [i, { op, settings }] of plan.steps.entries()) {
    tensor = await localOperationOf(op).run(
      job,
      tensor,
      within(regions[i + 1]!, regions[i]!),
      settings,
    );
  }
  const original = () => cut({ ...input, samples }, within(region, regions[0]!));
  return fromGpu(job, tensor, plan.frame, original, unrounded);
}
