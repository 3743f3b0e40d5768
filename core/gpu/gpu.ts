import { Mishap } from '../errors';
import { Job } from './job';
import { BufferPool } from './pool';
import { type Kernel, Program } from './program';
import { Readback } from './readback';
import type { Constants } from './wgsl';

export const DEFAULT_MEMORY = 2 ** 30;
const LIMITS = [
  'maxBufferSize',
  'maxStorageBufferBindingSize',
  'maxComputeWorkgroupStorageSize',
  'maxComputeInvocationsPerWorkgroup',
  'maxComputeWorkgroupSizeX',
] as const;

export interface GpuInfo {
  adapter: string;
  vendor: string;
  software: boolean;
  limits: Record<(typeof LIMITS)[number], number>;
  /** The bytes of GPU memory that the engine may use. */
  memory: number;
}

export interface GpuOptions {
  memory?: number;
  /** Keep to the limits that every WebGPU adapter has. */
  defaultLimits?: boolean;
}

export class OutOfMemory extends Mishap {
  constructor() {
    super('the GPU is out of memory; close other programs that use it');
  }
}

const pickLimits = (limits: GPUSupportedLimits) =>
  Object.fromEntries(LIMITS.map((name) => [name, limits[name]])) as GpuInfo['limits'];

/** One device, with its buffers and compiled kernels. */
export class Gpu {
  readonly pool: BufferPool;
  /** Why the device stopped working, once it has. */
  lost?: string;
  /** By name, then by constants. A fused kernel's name is long, and joining the two would hash it anew each time. */
  private readonly programs = new Map<string, Map<string, Promise<Program>>>();

  private constructor(
    readonly device: GPUDevice,
    readonly info: GpuInfo,
  ) {
    this.pool = new BufferPool(device, info.memory);
    void device.lost.then(({ message }) => (this.lost = message || 'it was reset'));
  }

  static async open(adapter: GPUAdapter, options: GpuOptions = {}): Promise<Gpu> {
    const requiredLimits = options.defaultLimits ? {} : pickLimits(adapter.limits);
    const device = await adapter.requestDevice({ requiredLimits });
    const { vendor, architecture, device: model, description, isFallbackAdapter } = adapter.info;
    const names = `${vendor} ${architecture} ${model} ${description}`;
    return new Gpu(device, {
      adapter: nameOf(adapter.info),
      vendor,
      software: isFallbackAdapter || /swiftshader|llvmpipe|basic render/i.test(names),
      limits: pickLimits(device.limits),
      memory: options.memory ?? DEFAULT_MEMORY,
    });
  }

  /** A call may fail before the news of the loss has come, so this waits for a round trip. */
  async isLost(): Promise<boolean> {
    this.device.pushErrorScope('internal');
    await this.popError();
    return this.lost !== undefined;
  }

  /** Chromium rejects this when its GPU process has stopped. */
  private popError(): Promise<GPUError | null> {
    return this.device.popErrorScope().catch(() => {
      this.lost ??= 'its process stopped';
      return null;
    });
  }

  program(kernel: Kernel, constants: Constants): Promise<Program> {
    return this.programs
      .getOrInsertComputed(kernel.name, () => new Map())
      .getOrInsertComputed(JSON.stringify(constants), () =>
        Program.compile(this.device, kernel, constants),
      );
  }

  /**
   * Runs `work`, then takes back its buffers. Rejects if the GPU reported any error, since a failed
   * submission leaves zeros and throws nothing. Error scopes are a stack, so jobs must not overlap.
   */
  async job<T>(work: (job: Job) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const filters = ['validation', 'internal', 'out-of-memory'] as const;
    for (const filter of filters) this.device.pushErrorScope(filter);
    const job = new Job(this, signal);
    const [outcome] = await Promise.allSettled([work(job)]);
    const errors = await Promise.all(filters.map(() => this.popError()));
    const fault = this.lost ?? errors.find((error) => error)?.message.split('\n')[0];
    const result = outcome.status === 'fulfilled' && outcome.value;
    if (fault !== undefined && result instanceof Readback) result.discard();
    job.end(fault === undefined && (outcome.status === 'fulfilled' || Boolean(signal?.aborted)));
    if (errors[0] && !this.lost) throw new OutOfMemory();
    if (fault !== undefined) throw new Error(`the GPU failed: ${fault}`);
    if (outcome.status === 'rejected') throw outcome.reason;
    return outcome.value;
  }
}

/** Node gives the model as the device ("nvidia-h100-80gb-hbm3"), and Chromium as the description. */
function nameOf({ vendor, architecture, device, description }: GPUAdapterInfo): string {
  if (architecture === 'swiftshader') return 'SwiftShader';
  if (/^[a-z]/.test(device)) return device.replaceAll('-', ' ').trim().toUpperCase();
  return description || `${vendor} ${architecture}`.trim().toUpperCase();
}
