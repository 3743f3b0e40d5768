import type { ArrayInfo } from './info';
import { contiguousTile, type Region, tilesOf, wholeOf } from './region';
import type { Samples } from './samples';

/** An array that is read by region: a file, or the result of filtering another source. */
export interface Source {
  info: ArrayInfo;
  /** The caller owns the result. */
  read(region: Region): Promise<Samples>;
}

/** A source that is computed as it is read. Reading it in blocks of `tile` wastes least. */
export interface Computed extends Source {
  tile: number[];
  /** The best tile for a result that is written with its axes in another order, and in that order. */
  tileIn?(axes: string): number[];
}

/** An array that is written by region, each sample once. */
export interface Sink {
  /** Borrows `samples` until it is done. Several writes may be under way at once. */
  write(region: Region, samples: Samples): void | Promise<void>;
  finish?(): void;
  /** It holds samples until those around or before them have come. */
  packs?: boolean;
}

/** How many samples to hold at a time while passing over an array. */
export const CHUNK_SAMPLES = 1 << 22;

export const chunksOf = (shape: number[]): Generator<Region> =>
  tilesOf(wholeOf(shape), contiguousTile(shape, CHUNK_SAMPLES));
