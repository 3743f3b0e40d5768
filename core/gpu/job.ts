import { bytesOf } from '../array/samples';
import type { Gpu } from './gpu';
import { type Kernel, PARAMS_BYTES, type Program } from './program';
import { Readback, wordAligned } from './readback';
import type { Constants, Params } from './wgsl';

/** Half of the 100 ms that a submission should stay under. */
const SUBMISSION_MS = 50;
const FIRST_GROUPS = 8;
const MOST_GROWTH = 8;
const MOST_GROUPS = 65535;
const MOST_DISPATCHES = 16;
/** A larger upload goes in pieces. */
export const STAGING_BYTES = 2 ** 24;

/** The workgroup size of kernels that spend one invocation on each item: see `lib/items.wgsl`. */
export const GROUP_SIZE = 256;
export const groupsFor = (items: number): number => Math.ceil(items / GROUP_SIZE);

export interface Launch {
  constants?: Constants;
  params: Params;
  buffers: GPUBuffer[];
  /** Workgroups, in one line. They may run as several dispatches, each told its `firstGroup`. */
  groups: number;
  /** The work in one group, in any unit. A kernel that gives it is spread over short submissions. */
  groupCost?: number;
}

/** From jobs that have ended. */
const spareParams: DataView[] = [];

/** Records and submits kernels, and owns every buffer that they use. */
export class Job {
  private readonly buffers: GPUBuffer[] = [];
  private encoder?: GPUCommandEncoder;
  private pass?: GPUComputePassEncoder;
  /** The params of the recorded dispatches, which go to the GPU in one write. */
  private readonly params =
    spareParams.pop() ?? new DataView(new ArrayBuffer(MOST_DISPATCHES * PARAMS_BYTES));
  private readonly paramsBuffer: GPUBuffer;
  private dispatches = 0;
  /** The share of a submission's time that the recorded work is expected to take. */
  private load = 0;
  /** What makes up that load, and when the first of it was recorded. */
  private readonly costs = new Map<Program, number>();
  private loadBegan = 0;

  constructor(
    readonly gpu: Gpu,
    private readonly signal?: AbortSignal,
  ) {
    this.paramsBuffer = this.acquire(
      this.params.byteLength,
      GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST,
    );
  }

  /** A storage buffer with stale contents. */
  buffer(bytes: number): GPUBuffer {
    const { STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    return this.acquire(wordAligned(bytes), STORAGE | COPY_SRC | COPY_DST);
  }

  /** Takes back the buffers that `work` asks for, as soon as it is done. */
  async scope<T>(work: () => Promise<T>): Promise<T> {
    const first = this.buffers.length;
    const result = await work();
    for (const buffer of this.buffers.splice(first)) this.gpu.pool.release(buffer);
    return result;
  }

  /** Gives back a buffer that was asked for in the present scope. Work that is recorded may still use it. */
  release(buffer: GPUBuffer): void {
    this.gpu.pool.release(this.buffers.splice(this.buffers.lastIndexOf(buffer), 1)[0]!);
  }

  copy(from: GPUBuffer, bytes: number): GPUBuffer {
    const to = this.buffer(bytes);
    this.commands.copyBufferToBuffer(from, 0, to, 0, bytes);
    return to;
  }

  clear(buffer: GPUBuffer): void {
    this.commands.clearBuffer(buffer);
  }

  async upload(data: ArrayBufferView): Promise<GPUBuffer> {
    const bytes = bytesOf(data);
    const buffer = this.buffer(bytes.length);
    await this.scope(async () => {
      const room = Math.min(wordAligned(bytes.length), STAGING_BYTES);
      const staging = this.acquire(room, GPUBufferUsage.MAP_WRITE | GPUBufferUsage.COPY_SRC);
      for (let at = 0; at < bytes.length; at += room) {
        this.signal?.throwIfAborted();
        const piece = bytes.subarray(at, at + room);
        const size = wordAligned(piece.length);
        await staging.mapAsync(GPUMapMode.WRITE, 0, size);
        new Uint8Array(staging.getMappedRange(0, size)).set(piece);
        staging.unmap();
        this.commands.copyBufferToBuffer(staging, 0, buffer, at, size);
        // At once, so that the staging buffer is free again before any kernel has run.
        this.submit();
      }
    });
    return buffer;
  }

  /** Starts a buffer on its way back. A job may return this, for its caller to collect. */
  readBack(buffer: GPUBuffer, bytes: number): Readback {
    const size = wordAligned(bytes);
    const staging = this.acquire(size, GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST);
    this.commands.copyBufferToBuffer(buffer, 0, staging, 0, size);
    this.submit();
    return new Readback(this.gpu, this.buffers.pop()!, bytes);
  }

  download(buffer: GPUBuffer, bytes: number): Promise<Uint8Array> {
    return this.readBack(buffer, bytes).collect();
  }

  async downloadFloats(buffer: GPUBuffer, count: number): Promise<Float32Array> {
    return new Float32Array((await this.download(buffer, 4 * count)).buffer);
  }

  async run(kernel: Kernel, launch: Launch): Promise<void> {
    const program = await this.gpu.program(kernel, launch.constants ?? {});
    const { groups, groupCost } = launch;
    for (let first = 0, count; first < groups; first += count) {
      this.signal?.throwIfAborted();
      count = Math.min(groups - first, MOST_GROUPS);
      const load = groupCost ? (count * groupCost) / program.costPerSubmission : 0;
      if (this.load + load > 1) await this.finish();
      if (groupCost && load > 1) {
        count = Math.min(
          count,
          Math.max(FIRST_GROUPS, Math.floor(program.costPerSubmission / groupCost)),
        );
        const began = performance.now();
        this.dispatch(program, launch, first, count);
        await this.finish();
        const growth = Math.min(MOST_GROWTH, SUBMISSION_MS / (performance.now() - began));
        program.costPerSubmission = count * groupCost * growth;
      } else {
        if (this.costs.size === 0) this.loadBegan = performance.now();
        if (groupCost) this.costs.set(program, (this.costs.get(program) ?? 0) + count * groupCost);
        this.dispatch(program, launch, first, count);
        this.load += load;
      }
    }
  }

  /** Submits what is recorded, and waits until the GPU has done it. */
  async finish(): Promise<void> {
    this.submit();
    await this.gpu.device.queue.onSubmittedWorkDone();
    // Small launches say little of a kernel's speed one by one, but together they prove it at least this fast.
    const growth = Math.min(MOST_GROWTH, SUBMISSION_MS / (performance.now() - this.loadBegan));
    for (const [program, cost] of this.costs)
      program.costPerSubmission = Math.max(program.costPerSubmission, cost * growth);
    this.costs.clear();
    this.load = 0;
  }

  end(reusable: boolean): void {
    spareParams.push(this.params);
    for (const buffer of this.buffers) this.gpu.pool.release(buffer);
    if (!reusable) this.gpu.pool.discardIdle();
  }

  private get commands(): GPUCommandEncoder {
    this.pass?.end();
    this.pass = undefined;
    return (this.encoder ??= this.gpu.device.createCommandEncoder());
  }

  submit(): void {
    if (!this.encoder) return;
    const { queue } = this.gpu.device;
    queue.writeBuffer(this.paramsBuffer, 0, this.params.buffer, 0, this.dispatches * PARAMS_BYTES);
    queue.submit([this.commands.finish()]);
    this.encoder = undefined;
    this.dispatches = 0;
  }

  private dispatch(program: Program, launch: Launch, firstGroup: number, count: number): void {
    if (this.dispatches === MOST_DISPATCHES) this.submit();
    const offset = this.dispatches++ * PARAMS_BYTES;
    program.pack({ firstGroup, ...launch.params }, this.params, offset);
    const pass = (this.pass ??= this.commands.beginComputePass());
    pass.setPipeline(program.pipeline);
    pass.setBindGroup(0, program.bindGroup(this.paramsBuffer, offset, launch.buffers));
    pass.dispatchWorkgroups(count);
  }

  private acquire(bytes: number, usage: GPUBufferUsageFlags): GPUBuffer {
    const buffer = this.gpu.pool.acquire(bytes, usage, () => this.submit());
    this.buffers.push(buffer);
    return buffer;
  }
}
