import type { ArrayInfo } from '../array/info';
import type { PerAxis, Region } from '../array/region';
import type { Dtype } from '../array/samples';
import type { Computed, Source } from '../array/source';
import type { Survey } from '../array/survey';
import type { NewStore } from '../array/table';
import type { Compressed } from '../factors/factors';
import type { Product } from '../factors/product';
import type { GpuInfo } from '../gpu/gpu';
import type { Job } from '../gpu/job';
import type { Tensor, Tile } from '../gpu/tensor';
import type { Compute } from '../recipe/task';
import type { FixedFile, Parameter, Values } from './parameters';
import type { Routine } from './routine';
import type { Insight } from './svd/insight';
import type { Rounding } from './svd/quantise';

/** The values that were used, by parameter name, whether the user chose them or the data did. */
export type Used = Record<string, boolean | number | string | (number | string)[]>;

/** Of one request. */
export interface Context {
  compute: Compute;
  signal: AbortSignal;
  progress?(share: number): void;
}

/** For a part of the work, which takes the progress from one share to another. */
export const during = (context: Context, from: number, to: number): Context => ({
  ...context,
  progress: (share) => context.progress?.(from + share * (to - from)),
});

/** What flags, help, panels and recipe validation are made from. */
interface Descriptor<P> {
  id: string;
  title: string;
  summary: string;
  parameters: P;
  /** Parameters of which at most one may be given. */
  exclusive?: string[];
  /** Names a combination of values that makes no sense. */
  conflict?(values: Values<P>): string | undefined;
}

export interface Resolution<Settings> {
  /** Plain data. */
  settings: Settings;
  /** Another local operation that is to run in its place, and whose settings these are. */
  substitute?: string;
  used: Used;
  notes: string[];
}

/** An operation whose every output sample depends only on those near it. It runs tile by tile. */
export interface LocalOperation<
  P = Record<string, Parameter>,
  Settings = unknown,
> extends Descriptor<P> {
  /** Settles every value for one array. Throws if it does not accept the array. */
  resolve(
    values: Values<P>,
    info: ArrayInfo,
    survey: () => Promise<Survey>,
  ): Resolution<Settings> | Promise<Resolution<Settings>>;
  /** How far beyond a region its input reaches. */
  halo(settings: Settings): PerAxis<number>;
  /** Roughly what one sample costs, where comparing two patches costs 1. */
  work(settings: Settings): number;
  /** The share of that which a sample of the halo costs too. */
  haloWork?: number;
  /** The bytes in each GPU buffer that it needs besides its input and output. */
  scratch(settings: Settings, input: Tile, output: Tile, gpu: GpuInfo): number[];
  /** Computes a region of `input`, which holds the halo wherever the array does. */
  run(job: Job, input: Tensor, region: Region, settings: Settings): Promise<Tensor>;
}

/** An operation that may have to see the whole array before it can give any of it. */
export interface WholeOperation<P = Record<string, Parameter>> extends Descriptor<P> {
  routines: Routine[];
  /** Its result stands for its input, and can be saved as factors. */
  compresses?: boolean;
  /** Whether its result needs a contrast of its own. */
  leavesRange(values: Values<P>): boolean;
  /** Its result, as it is to be stored. Throws if it does not accept the array. */
  describe(values: Values<P>, input: ArrayInfo, facilities: Facilities): Promise<ArrayInfo>;
  /** `dtype` is the input's stored type, to which earlier steps have not rounded. */
  open(dtype: Dtype, facilities: Facilities): Study<P> | Promise<Study<P>>;
}

export type Operation = LocalOperation | WholeOperation;

/** What a whole operation needs from a host with files. */
export interface Facilities {
  newStore: NewStore;
  open(file: FixedFile): Promise<Source & { close(): void }>;
  /** On the CPU, with as many cores as may be used. */
  multiply(product: Product): Promise<Float32Array>;
  round(rounding: Rounding): Promise<Float32Array>;
  /** The bytes that its file would take. Unless `exactly`, those of a large one are estimated. */
  sizeOf(compressed: Compressed, exactly: boolean, signal: AbortSignal): Promise<number>;
}

export interface Purpose {
  /** The result is to be saved as factors. */
  compressed: boolean;
  /** The user is tuning, so other values are likely to follow. */
  live: boolean;
}

/** What the steps before one give, not yet rounded. */
export type Upstream = (context: Context) => Promise<Source | Computed>;

/** What a whole operation has learnt of one input, which it keeps from one set of values to the next. */
export interface Study<P = Record<string, Parameter>> {
  resolve(
    values: Values<P>,
    upstream: Upstream,
    purpose: Purpose,
    context: Context,
  ): Promise<Outcome>;
  close(): void;
}

export interface Outcome {
  used: Used;
  notes: string[];
  /** What the result is to be stored as. */
  dtype: Dtype;
  /** Not yet rounded to its stored type. */
  result(context: Context): Computed;
  /** Every `step`th pixel of the result, where that is quicker than reading every `step`th row. */
  coarse?(step: number, context: Context): Source | undefined;
  /** The PSNR that the result is meant to have. */
  psnr?: number;
  /** If the purpose asks for it. */
  compressed?: Compressed;
  insight?: Insight;
}
