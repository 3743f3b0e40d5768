import { countOf } from './info';
import { forEachRun, type Region } from './region';
import { bytesOf, bytesPerSample, type Dtype, type Samples } from './samples';
import { spareSamples } from './spares';

/** Working space that may be too large for memory. */
export interface Store {
  read(into: Uint8Array, position: number): void;
  write(bytes: Uint8Array, position: number): void;
  close(): void;
}

export type NewStore = (bytes: number) => Store;

/** An array in working space. */
export class Table {
  private readonly store: Store;

  constructor(
    newStore: NewStore,
    readonly shape: number[],
    private readonly dtype: Dtype,
  ) {
    this.store = newStore(countOf(shape) * bytesPerSample(dtype));
  }

  read(region: Region): Samples {
    const samples = spareSamples(this.dtype, countOf(region.shape));
    this.move('read', this.shape, region, samples);
    return samples;
  }

  /** `shape` is another way to count the same samples. */
  write(region: Region, samples: Samples, shape = this.shape): void {
    this.move('write', shape, region, samples);
  }

  close(): void {
    this.store.close();
  }

  private move(way: 'read' | 'write', shape: number[], region: Region, samples: Samples): void {
    const bytes = bytesOf(samples);
    forEachRun(shape, region, bytesPerSample(this.dtype), (position, at, length) =>
      this.store[way](bytes.subarray(at, at + length), position),
    );
  }
}
