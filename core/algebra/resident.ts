import { countOf } from '../array/info';
import type { Job } from '../gpu/job';
import { compile } from './compile';
import { bytesIn, floatsIn, type Kind } from './elementwise';
import {
  block,
  input,
  map,
  type Node,
  overwrite,
  placedAt,
  reduce,
  reshape,
  zerosFor,
} from './graph';
import { describeShape, indicesOf, isSame } from './shape';

/** A real or complex array of up to five axes that lives on the GPU, for as long as its job does. */
export class Resident {
  constructor(
    private readonly job: Job,
    /** It starts with the samples, whose last axis varies fastest. */
    readonly buffer: GPUBuffer,
    readonly shape: number[],
    readonly kind: Kind,
  ) {}

  /** Complex samples are pairs of floats. */
  static async upload(job: Job, floats: Float32Array, shape: number[], kind: Kind = 'real') {
    if (floats.length !== countOf(shape) * floatsIn(kind))
      throw new Error(
        `${floats.length} floats do not make a ${kind} array of ${describeShape(shape)}`,
      );
    return new Resident(job, await job.upload(floats), input('', shape, kind).shape, kind);
  }

  /** It takes a buffer for each of `inputsOf(root)`, and may write over them if it `usesUp` them. */
  static async evaluate(job: Job, root: Node, inputs: GPUBuffer[], usesUp = false) {
    const buffer = await compile(root, job.gpu.info, usesUp).run(job, inputs);
    return new Resident(job, buffer, root.shape, root.kind);
  }

  get size(): number {
    return countOf(this.shape);
  }

  get bytes(): number {
    return bytesIn(this);
  }

  get isEmpty(): boolean {
    return this.size === 0;
  }

  get isScalar(): boolean {
    return this.size === 1;
  }

  get isVector(): boolean {
    return this.size > 1 && this.shape.includes(this.size);
  }

  download(): Promise<Float32Array> {
    return this.job.downloadFloats(this.buffer, this.bytes / 4);
  }

  /** One float, or two if it is complex. */
  at(...index: number[]): Promise<Float32Array> {
    const end = index.map((at) => at + 1);
    return this.job.scope(async () => (await this.block(index, end)).download());
  }

  async isAllNaN(): Promise<boolean> {
    if (this.isEmpty) return true;
    const all = reduce('minimum', map('isnan', this.node), indicesOf(this.shape));
    const read = async () => (await Resident.evaluate(this.job, all, [this.buffer])).download();
    return (await this.job.scope(read))[0] === 1;
  }

  /** It shares this one's samples. */
  reshape(shape: number[]): Resident {
    return new Resident(this.job, this.buffer, reshape(this.node, shape).shape, this.kind);
  }

  copy(): Resident {
    return new Resident(this.job, this.job.copy(this.buffer, this.bytes), this.shape, this.kind);
  }

  /** A copy of the samples from `start` up to, but not including, `end`. */
  async block(start: number[], end: number[]): Promise<Resident> {
    const part = block(this.node, { start, shape: this.lengthsOf(start, end) });
    if (countOf(part.shape) === 0)
      return new Resident(this.job, this.buffer, part.shape, this.kind);
    const result = await Resident.evaluate(this.job, part, [this.buffer]);
    return result.buffer === this.buffer ? result.copy() : result;
  }

  /** Writes into this one's own samples. */
  async setBlock(start: number[], end: number[], value: Resident): Promise<void> {
    const shape = this.lengthsOf(start, end);
    if (!isSame(shape, value.shape))
      throw new Error(
        `the shapes ${describeShape(shape)} and ${describeShape(value.shape)} do not match`,
      );
    if (value.isEmpty) return;
    const root = overwrite(this.node, value.node, placedAt(start));
    await this.job.scope(() => {
      const { buffer } = value.buffer === this.buffer ? value.copy() : value;
      return Resident.evaluate(this.job, root, [this.buffer, buffer], true);
    });
  }

  private get node(): Node {
    return input('', this.shape, this.kind);
  }

  private lengthsOf(start: number[], end: number[]): number[] {
    const fits = (low: number[], high: number[]) =>
      low.length === high.length && low.every((at, i) => Number.isInteger(at) && at <= high[i]!);
    if (fits(zerosFor(this.shape), start) && fits(start, end) && fits(end, this.shape))
      return end.map((at, i) => at - start[i]!);
    throw new Error(
      `${describeShape(start)} to ${describeShape(end)} is not a block of the shape ${describeShape(this.shape)}`,
    );
  }
}
