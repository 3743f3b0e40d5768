import { type Constants, type Params, paramsPacker, specialise } from './wgsl';

/** The room for one dispatch's params. Uniform bindings start at multiples of 256. */
export const PARAMS_BYTES = 1024;
const MOST_BIND_GROUPS = 2048;

/** WGSL with an entry point, a `Params` uniform at binding 0, and storage buffers from binding 1. */
export interface Kernel {
  name: string;
  source: string;
}

const bufferIds = new WeakMap<GPUBuffer, number>();
let bufferCount = 0;

const idOf = (buffer: GPUBuffer): number =>
  bufferIds.getOrInsertComputed(buffer, () => bufferCount++);

/** A kernel compiled with one set of constants. */
export class Program {
  /** How much work fits one submission, in the kernel's own unit of cost. Learnt by timing it. */
  costPerSubmission = 0;
  /** Pooled buffers recur from tile to tile, and a new bind group is the dearest part of a dispatch. */
  private readonly bindGroups = new Map<string, GPUBindGroup>();

  private constructor(
    private readonly device: GPUDevice,
    readonly pipeline: GPUComputePipeline,
    readonly pack: (params: Params, into: DataView, offset: number) => void,
  ) {}

  static async compile(
    device: GPUDevice,
    { name, source }: Kernel,
    constants: Constants,
  ): Promise<Program> {
    const module = device.createShaderModule({ label: name, code: specialise(source, constants) });
    const pipeline = await device.createComputePipelineAsync({
      label: name,
      layout: 'auto',
      compute: { module },
    });
    return new Program(device, pipeline, paramsPacker(source));
  }

  bindGroup(params: GPUBuffer, offset: number, buffers: GPUBuffer[]): GPUBindGroup {
    const key = `${idOf(params)}+${offset} ${buffers.map(idOf)}`;
    if (this.bindGroups.size > MOST_BIND_GROUPS) this.bindGroups.clear();
    return this.bindGroups.getOrInsertComputed(key, () => {
      const resources = [
        { buffer: params, offset, size: PARAMS_BYTES },
        ...buffers.map((buffer) => ({ buffer })),
      ];
      const entries = resources.map((resource, binding) => ({ binding, resource }));
      return this.device.createBindGroup({ layout: this.pipeline.getBindGroupLayout(0), entries });
    });
  }
}
