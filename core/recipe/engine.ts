import pLimit, { type LimitFunction } from 'p-limit';
import { Resident } from '../algebra/resident';
import { within } from '../array/region';
import { type Samples, samplesOf } from '../array/samples';
import { Mishap } from '../errors';
import { type Gpu, type GpuInfo, OutOfMemory } from '../gpu/gpu';
import type { Job } from '../gpu/job';
import type { Readback } from '../gpu/readback';
import { fromGpu, toGpu, uploadAsFloats } from '../gpu/transfer';
import { localOperationOf, routineOf } from '../ops';
import type { Callbacks } from '../rpc';
import { type Compute, type GraphTask, type PlanTask, regionsOf, type Task } from './task';

const REOPENING_PAUSES_MS = [0, 1000, 2000, 4000, 8000];

/**
 * Runs jobs on a GPU, one at a time, except that a tile is uploaded while the one before it is still being
 * computed and read back. If the device is lost, it opens another and tries once more.
 */
export class Engine implements Compute {
  private readonly jobs = pLimit(1);
  private readonly tiles = pLimit(2);
  private gpu?: Promise<Gpu>;

  constructor(private readonly open: () => Promise<Gpu>) {}

  async gpuInfo(): Promise<GpuInfo> {
    return (await (this.gpu ??= this.open())).info;
  }

  async run(task: Task, signal: AbortSignal): Promise<Samples | undefined> {
    const attempt = async (gpu: Gpu) => {
      const readback = await this.job(
        gpu,
        (job) => ('nodes' in task ? runGraph(job, task) : runPlan(job, task)),
        signal,
      );
      return samplesOf(task.dtype, await readback.collect(task.transfer[0]));
    };
    try {
      return await inTurn(this.tiles, () => this.withDevice(attempt), signal);
    } catch (error) {
      if (error instanceof OutOfMemory) return undefined;
      throw error;
    }
  }

  perform(
    { name, request }: { name: string; request: unknown },
    signal: AbortSignal,
    callbacks: Callbacks,
  ): Promise<unknown> {
    const work = (job: Job) => routineOf(name).run(job, request as never, callbacks as never);
    return this.withDevice((gpu) => this.job(gpu, work, signal));
  }

  private job<T>(gpu: Gpu, work: (job: Job) => Promise<T>, signal: AbortSignal): Promise<T> {
    return inTurn(this.jobs, () => gpu.job(work, signal), signal);
  }

  private async withDevice<T>(attempt: (gpu: Gpu) => Promise<T>, retries = 1): Promise<T> {
    const opening = (this.gpu ??= this.open());
    const gpu = await opening;
    try {
      return await attempt(gpu);
    } catch (error) {
      if (!(await gpu.isLost())) throw error;
      if (this.gpu === opening) this.gpu = this.reopen(gpu.info);
      if (retries === 0) throw new Mishap(`the GPU was lost: ${gpu.lost}`);
      return this.withDevice(attempt, retries - 1);
    }
  }

  /** While a driver restarts there is no adapter, or only SwiftShader, on which a batch would take days. */
  private reopen(lost: GpuInfo): Promise<Gpu> {
    const opening = (async () => {
      for (const pause of REOPENING_PAUSES_MS) {
        await new Promise((resolve) => setTimeout(resolve, pause));
        const gpu = await this.open().catch(() => undefined);
        if (gpu && (lost.software || !gpu.info.software)) return gpu;
        gpu?.device.destroy();
      }
      throw new Error('the GPU was lost, and has not come back; start Stillgrain again');
    })();
    // Whatever needs the GPU next meets the failure.
    opening.catch(() => {});
    return opening;
  }
}

/**
 * Work that is still waiting gives up at once when cancelled, however long the work ahead of it takes. Unlike with
 * `untilAborted`, work that has begun is waited for, since it may yet call back or leave a `Readback`.
 */
function inTurn<T>(queue: LimitFunction, work: () => Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const giveUp = () => reject(signal.reason);
    signal.addEventListener('abort', giveUp);
    queue(() => {
      signal.removeEventListener('abort', giveUp);
      signal.throwIfAborted();
      return work();
    }).then(resolve, reject);
  });
}

async function runGraph(job: Job, { nodes, operands }: GraphTask): Promise<Readback> {
  const inputs = [];
  for (const { samples, dtype } of operands) inputs.push(await uploadAsFloats(job, samples, dtype));
  const { buffer, bytes } = await Resident.evaluate(job, nodes.at(-1)!, inputs, true);
  return job.readBack(buffer, bytes);
}

async function runPlan(
  job: Job,
  { plan, region, samples, dtype }: Task & PlanTask,
): Promise<Readback> {
  const regions = regionsOf(plan, region);
  const { start: origin, shape } = regions[0]!;
  let tensor = await toGpu(job, { ...plan.array, origin, shape, scale: 1, ...plan.frame }, samples);
  for (const [i, { op, settings }] of plan.steps.entries()) {
    const part = within(regions[i + 1]!, regions[i]!);
    tensor = await localOperationOf(op).run(job, tensor, part, settings);
  }
  return fromGpu(job, tensor, dtype);
}
