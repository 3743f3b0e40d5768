import type { ArrayInfo } from '../array/info';
import type { PerAxis, Region } from '../array/region';
import type { Survey } from '../array/survey';
import type { GpuInfo } from '../gpu/gpu';
import type { Job } from '../gpu/job';
import type { Tensor } from '../gpu/tensor';
import type { Parameter, Values } from './parameters';

/** The values that were used, by parameter name, whether the user chose them or the data did. */
export type Used = Record<string, number | string | (number | string)[]>;

/** Everything that the rest of the product knows about an operation. */
export interface Operation<P = Record<string, Parameter>, Settings = unknown> {
  id: string;
  title: string;
  summary: string;
  parameters: P;
  /** Names a combination of values that makes no sense. */
  conflict(values: Values<P>): string | undefined;
  /** Settles every value for one array, as plain data. Throws if it does not accept the array. */
  resolve(
    values: Values<P>,
    info: ArrayInfo,
    survey: Survey,
  ): { settings: Settings; used: Used; notes: string[] };
  /** How far beyond a region its input reaches. */
  halo(settings: Settings): PerAxis<number>;
  /** The GPU memory that it needs for each pixel, besides its input and output. */
  scratchBytes(settings: Settings, gpu: GpuInfo): number;
  /** Computes a region of `input`, which holds the halo wherever the array does. */
  run(job: Job, input: Tensor, region: Region, settings: Settings): Promise<Tensor>;
}
