import { type ArrayInfo, countOf } from './info';
import { contiguousTile, cut, paste, type Region, tilesOf, wholeOf } from './region';
import { allocate, type Samples } from './samples';

/** An array that is read by region: a file, or the result of filtering another source. */
export interface Source {
  info: ArrayInfo;
  /** The caller owns the result. */
  read(region: Region): Promise<Samples>;
}

/** An array that is written by region, each sample once. */
export interface Sink {
  write(region: Region, samples: Samples): void;
  finish(): Promise<void>;
}

/** How many samples to hold at a time while passing over an array. */
export const CHUNK_SAMPLES = 1 << 22;

export const chunksOf = (shape: number[]): Generator<Region> =>
  tilesOf(wholeOf(shape), contiguousTile(shape, CHUNK_SAMPLES));

/** A source for formats that decode whole. `load` runs once, at the first read. */
export function memorySource(info: ArrayInfo, load: () => Samples | Promise<Samples>): Source {
  let loaded: ReturnType<typeof load> | undefined;
  return {
    info,
    read: async (region) => cut({ ...info, samples: await (loaded ??= load()) }, region),
  };
}

/** A sink for formats that encode whole. */
export function memorySink(info: ArrayInfo, save: (samples: Samples) => Promise<void>): Sink {
  const samples = allocate(info.dtype, countOf(info.shape));
  return {
    write: (region, part) => paste({ ...info, samples }, region, part),
    finish: () => save(samples),
  };
}
