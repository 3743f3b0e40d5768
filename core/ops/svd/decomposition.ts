// Feeds an input's matrices to the GPU, a batch at a time, and keeps their factors.

import { countOf } from '../../array/info';
import { contiguousTile, type Region, tilesOf, wholeOf } from '../../array/region';
import { type NewStore, Table } from '../../array/table';
import { type Factors, ofComponents } from '../../factors/factors';
import {
  matricesIn,
  matricesOf,
  type Side,
  SIDES,
  tableShape,
  type Unfolding,
} from '../../factors/unfolding';
import type { GpuInfo } from '../../gpu/gpu';
import type { Context } from '../operation';
import { perform } from '../routine';
import { gather } from './gather';
import type { Input } from './input';
import { decomposing } from './routines';
import type { Need } from './solver';
import { combined, type Spectrum } from './spectrum';
import { batchRoom, blockRoom } from './strategy';

const PIECE_FLOATS = 2 ** 22;
/** A batch that needs a higher rank than those before it starts them all again, with this much to spare. */
const HEADROOM = 1.5;
/** The share of the work left after each step of the solver, or each pass. Their number is not known ahead. */
const [LEFT_BY_STEP, LEFT_BY_PASS] = [0.97, 0.6];

export interface Demand {
  /** The share by which the error may exceed the least possible. */
  excess: number;
  /** What is needed of matrices with so many samples, as far as their spectrum tells. */
  need(known: Spectrum | undefined, samples: number): Need;
}

export class Decomposition {
  /** Of all the matrices together, in the file's units. */
  spectrum!: Spectrum;
  /** `[matrix][component]`, in the file's units. */
  readonly values: number[][] = [];
  private readonly tables: Record<Side, Table>;

  constructor(
    readonly unfolding: Unfolding,
    /** What each matrix was divided by. */
    readonly units: number[],
    readonly rank: number,
    readonly exact: number,
    readonly excess: number,
    newStore: NewStore,
  ) {
    const tableOf = (side: Side) =>
      new Table(
        newStore,
        [rank, ...tableShape(unfolding, side)],
        unfolding.parts === 1 ? 'float32' : 'complex64',
      );
    this.tables = { coefficients: tableOf('coefficients'), basis: tableOf('basis') };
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

  /** Some columns of some matrices. */
  write(side: Side, matrices: number[], first: number, floats: Float32Array): void {
    const { rank, units, unfolding } = this;
    const length = countOf(tableShape(unfolding, side)) / units.length;
    const shape = [rank, matrices.length, floats.length / unfolding.parts / rank / matrices.length];
    this.tables[side].write({ start: [0, matrices[0]!, first], shape }, floats, [
      rank,
      units.length,
      length,
    ]);
  }

  close(): void {
    for (const side of SIDES) this.tables[side].close();
  }
}

/** Batches of matrices, each as the pieces in which its columns are read. */
export function batchesOf(unfolding: Unfolding, gpu: GpuInfo): Region[][] {
  const [grid, { apart }, all] = [
    tableShape(unfolding, 'coefficients'),
    unfolding,
    matricesOf(unfolding),
  ];
  const batch = contiguousTile(grid.slice(0, apart), batchRoom(all, gpu));
  const columns = Math.min(PIECE_FLOATS, blockRoom(gpu)) / (countOf(batch) * all.rows * all.parts);
  const piece = [...batch, ...contiguousTile(grid.slice(apart), columns)];
  return [...tilesOf(wholeOf(grid), [...batch, ...grid.slice(apart)])].map((each) => [
    ...tilesOf(each, piece),
  ]);
}

/** A power of two near each matrix's largest value, so that its squares keep well inside float32's range. */
function unitsOf({ sizes }: Input, { kind }: Unfolding): number[] {
  const own = kind === 'planes' ? sizes : [sizes.reduce((a, b) => Math.max(a, b))];
  return own.map((size) => 2 ** Math.max(-1000, Math.round(Math.log2(size || 1))));
}

export async function decompose(
  input: Input,
  unfolding: Unfolding,
  demand: Demand,
  context: Context,
  least = 1,
): Promise<Decomposition> {
  const units = unitsOf(input, unfolding);
  const batches = batchesOf(unfolding, await context.compute.gpuInfo());
  const { rows, columns } = matricesOf(unfolding);
  const spectra: Spectrum[] = [];
  let result: Decomposition | undefined;
  try {
    for (const [index, pieces] of batches.entries()) {
      const matrices = matricesIn(unfolding, pieces[0]!);
      const shape = { ...matricesOf(unfolding), count: matrices.length };
      const needOf = (known?: Spectrum[]): Need => {
        const { rank, exact } = demand.need(
          known &&
            combined(
              known,
              matrices.map((i) => units[i]! ** 2),
            ),
          matrices.length * rows * columns,
        );
        return {
          rank: Math.max(rank, least),
          exact: Math.max(exact, index > 0 ? result!.exact : 0),
        };
      };
      let [needed, left] = [needOf(), 1];
      const advance = (by: number) =>
        context.progress?.((index + 1 - (left *= by)) / batches.length);
      const kept = () =>
        (result ??= new Decomposition(
          unfolding,
          units,
          needed.rank,
          needed.exact,
          demand.excess,
          input.facilities.newStore,
        ));

      const widths = pieces.map((piece) => matricesOf(unfolding, piece.shape).columns);
      const found = await perform(
        context,
        decomposing,
        { shape, widths, rank: result?.rank ?? needed.rank, excess: demand.excess },
        {
          async read(piece) {
            advance(LEFT_BY_PASS ** (1 / pieces.length));
            return gather(input, unfolding, pieces[piece]!, units);
          },
          async need(known) {
            needed = needOf(known);
            return result && needed.rank > result.rank
              ? { rank: 0, exact: 0 }
              : { ...needed, rank: result?.rank ?? needed.rank };
          },
          stepped: async () => advance(LEFT_BY_STEP),
          write: async ({ first, floats }) => kept().write('coefficients', matrices, first, floats),
        },
      );
      if (!found) {
        result!.close();
        return await decompose(
          input,
          unfolding,
          demand,
          context,
          Math.min(rows, Math.ceil(HEADROOM * needed.rank)),
        );
      }
      kept().write('basis', matrices, 0, found.basis);
      for (const [i, spectrum] of found.spectra.entries()) {
        spectra.push(spectrum);
        result!.values.push(
          spectrum.energies.map((energy) => Math.sqrt(energy) * units[matrices[i]!]!),
        );
      }
    }
  } catch (error) {
    result?.close();
    throw error;
  }
  result!.spectrum = combined(
    spectra,
    units.map((unit) => unit ** 2),
  );
  return result!;
}
