import { countOf } from '../../array/info';
import { type NewStore, Table } from '../../array/table';
import { type Factors, floatTypeOf, ofComponents } from '../../factors/factors';
import { type Side, SIDES, tableShape, type Unfolding } from '../../factors/unfolding';
import type { Need } from './solver';
import { combined, type Spectrum } from './spectrum';

/** The leading components of an array's matrices. They arrive a batch of matrices at a time, in order. */
export class Decomposition {
  readonly rank: number;
  /** Any number of the first components, up to `exact`, is within `excess` of the least error. */
  readonly exact: number;
  readonly excess: number;
  /** `[matrix][component]`, in the file's units. */
  readonly values: number[][] = [];
  private readonly spectra: Spectrum[] = [];
  private whole?: Spectrum;
  private readonly tables: Record<Side, Table>;

  constructor(
    readonly unfolding: Unfolding,
    /** What each matrix was divided by. */
    readonly units: number[],
    { rank, exact, excess }: Need & { excess: number },
    newStore: NewStore,
  ) {
    [this.rank, this.exact, this.excess] = [rank, exact, excess];
    const tableOf = (side: Side) =>
      new Table(newStore, [rank, ...tableShape(unfolding, side)], floatTypeOf(unfolding));
    this.tables = { coefficients: tableOf('coefficients'), basis: tableOf('basis') };
  }

  /** Of all the matrices together, in the file's units. */
  get spectrum(): Spectrum {
    return (this.whole ??= combined(this.spectra, this.units));
  }

  /** The components from `first` up to `end`, with a basis of unit vectors. */
  factors(first: number, end: number): Factors {
    const { unfolding, units, tables } = this;
    const rank = end - first;
    return {
      unfolding,
      rank,
      weights: Float64Array.from(
        { length: rank * units.length },
        (_, i) => units[i % units.length]!,
      ),
      read: async (side, region) =>
        tables[side].read(ofComponents(region, first, rank)) as Float32Array,
    };
  }

  /** Some columns of the batch that is arriving, which has `count` matrices. */
  write(side: Side, count: number, first: number, floats: Float32Array): void {
    const { rank, units, unfolding, values } = this;
    const flat = [rank, units.length, countOf(tableShape(unfolding, side)) / units.length];
    const shape = [rank, count, floats.length / unfolding.parts / rank / count];
    this.tables[side].write({ start: [0, values.length, first], shape }, floats, flat);
  }

  endBatch(spectra: Spectrum[], basis: Float32Array): void {
    this.write('basis', spectra.length, 0, basis);
    for (const spectrum of spectra) {
      const unit = this.units[this.values.length]!;
      this.spectra.push(spectrum);
      this.values.push(spectrum.energies.map((energy) => Math.sqrt(energy) * unit));
    }
  }

  close(): void {
    for (const side of SIDES) this.tables[side].close();
  }
}
