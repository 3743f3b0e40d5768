/** Rounds up to one of eight sizes in each doubling, so that similar requests share buffers. */
function sizeClass(bytes: number): number {
  const step = Math.max(256, 2 ** (Math.floor(Math.log2(bytes)) - 3));
  return Math.ceil(bytes / step) * step;
}

/** Lends GPU buffers and keeps the returned ones, while all of them together fit a budget. */
export class BufferPool {
  private readonly idle: GPUBuffer[] = [];
  private idleBytes = 0;
  bytesInUse = 0;

  constructor(
    private readonly device: GPUDevice,
    private readonly budget: number,
  ) {}

  /** A buffer of at least `bytes`, with stale contents. `submit` is called before an idle one is destroyed. */
  acquire(bytes: number, usage: GPUBufferUsageFlags, submit: () => void): GPUBuffer {
    const size = Math.max(
      bytes,
      Math.min(sizeClass(bytes), this.device.limits.maxStorageBufferBindingSize),
    );
    this.bytesInUse += size;
    const index = this.idle.findLastIndex(
      (buffer) => buffer.size === size && buffer.usage === usage,
    );
    if (index >= 0) return this.take(index);
    while (this.idle.length > 0 && this.bytesInUse + this.idleBytes > this.budget) {
      submit();
      this.take(0).destroy();
    }
    return this.device.createBuffer({ size, usage });
  }

  release(buffer: GPUBuffer): void {
    this.bytesInUse -= buffer.size;
    this.idleBytes += buffer.size;
    this.idle.push(buffer);
  }

  /** After a failure, any of them may be invalid or mapped. */
  discardIdle(): void {
    while (this.idle.length > 0) this.take(0).destroy();
  }

  private take(index: number): GPUBuffer {
    const buffer = this.idle.splice(index, 1)[0]!;
    this.idleBytes -= buffer.size;
    return buffer;
  }
}
