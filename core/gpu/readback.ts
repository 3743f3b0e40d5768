import type { Gpu } from './gpu';

export const wordAligned = (bytes: number): number => Math.ceil(bytes / 4) * 4;

/** Bytes on their way from the GPU. It may outlive its job, so that the next one can start meanwhile. */
export class Readback {
  constructor(
    private readonly gpu: Gpu,
    private readonly staging: GPUBuffer,
    private readonly length: number,
  ) {}

  /** For a job that has failed. */
  discard(): void {
    this.gpu.pool.release(this.staging);
  }

  /** Waits for them, and gives up its buffer. They go into `room` if they fit, and only once they are sure. */
  async collect(room?: ArrayBuffer): Promise<Uint8Array> {
    const { gpu, staging, length } = this;
    try {
      const size = wordAligned(length);
      await staging.mapAsync(GPUMapMode.READ, 0, size);
      if (gpu.lost) throw new Error(`the GPU failed: ${gpu.lost}`);
      const bytes =
        room && room.byteLength >= length
          ? new Uint8Array(room, 0, length)
          : new Uint8Array(length);
      bytes.set(new Uint8Array(staging.getMappedRange(0, size), 0, length));
      staging.unmap();
      return bytes;
    } finally {
      this.discard();
    }
  }
}
