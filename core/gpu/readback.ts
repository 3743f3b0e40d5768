import type { Gpu } from './gpu';

/** Bytes on their way from the GPU. It may outlive its job, so that the next one can start meanwhile. */
export class Readback {
  constructor(
    private readonly gpu: Gpu,
    private readonly staging: GPUBuffer,
    readonly length: number,
  ) {}

  /** For a job that has failed. */
  discard(): void {
    this.gpu.pool.release(this.staging);
  }

  /** Waits for them, and gives up its buffer. */
  async collect(into: Uint8Array = new Uint8Array(this.length)): Promise<Uint8Array> {
    const { gpu, staging } = this;
    try {
      const size = 4 * Math.ceil(this.length / 4);
      await staging.mapAsync(GPUMapMode.READ, 0, size);
      if (gpu.lost) throw new Error(`the GPU failed: ${gpu.lost}`);
      into.set(new Uint8Array(staging.getMappedRange(0, size), 0, this.length));
      staging.unmap();
      return into;
    } finally {
      this.discard();
    }
  }
}
