// Feeds an input's matrices to the GPU, a batch at a time.

import { countOf } from '../../array/info';
import { contiguousTile, type Region, tilesOf, wholeOf } from '../../array/region';
import {
  fullRank,
  matricesIn,
  matricesOf,
  tableShape,
  type Unfolding,
} from '../../factors/unfolding';
import type { GpuInfo } from '../../gpu/gpu';
import type { Context } from '../operation';
import { perform } from '../routine';
import { Decomposition } from './decomposition';
import { gather } from './gather';
import { atLeast, type Demand } from './goal';
import type { Input } from './input';
import { decomposing } from './routines';
import { combined } from './spectrum';
import { batchRoom, blockRoom } from './strategy';

const PIECE_FLOATS = 2 ** 22;
/** A batch that needs a higher rank than those before it starts them all again, with this much to spare. */
const HEADROOM = 1.5;
/** The share of the work left after each step of the solver, or each pass. Their number is not known ahead. */
const [LEFT_BY_STEP, LEFT_BY_PASS] = [0.97, 0.6];

/** Batches of matrices, each as the pieces in which its columns are read. */
function batchesOf(unfolding: Unfolding, gpu: GpuInfo): Region[][] {
  const [grid, all] = [tableShape(unfolding, 'coefficients'), matricesOf(unfolding)];
  const cells = grid.slice(unfolding.apart);
  const matrices = contiguousTile(grid.slice(0, unfolding.apart), batchRoom(all, gpu));
  const columns =
    Math.min(PIECE_FLOATS, blockRoom(gpu)) / (countOf(matrices) * all.rows * all.parts);
  const piece = [...matrices, ...contiguousTile(cells, columns)];
  return Array.from(tilesOf(wholeOf(grid), [...matrices, ...cells]), (batch) => [
    ...tilesOf(batch, piece),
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
): Promise<Decomposition> {
  const { excess } = demand;
  const units = unitsOf(input, unfolding);
  const batches = batchesOf(unfolding, await context.compute.gpuInfo());
  let needed = demand.need(undefined, 0);
  let result: Decomposition | undefined;

  /** The first batch decides the rank. A later one that needs more gives up. */
  async function addBatch(pieces: Region[], index: number): Promise<boolean> {
    const own = matricesIn(unfolding, pieces[0]!).map((matrix) => units[matrix]!);
    const shape = { ...matricesOf(unfolding), count: own.length };
    const widths = pieces.map((piece) => matricesOf(unfolding, piece.shape).columns);
    let left = 1;
    const advance = (by: number) => context.progress?.((index + 1 - (left *= by)) / batches.length);
    const { rank, exact } = result ?? needed;
    const request = { shape, widths, guess: { rank, exact }, excess };
    const found = await perform(context, decomposing, request, {
      async read(piece) {
        advance(LEFT_BY_PASS ** (1 / pieces.length));
        return gather(input, unfolding, pieces[piece]!, units);
      },
      async need(known) {
        needed = demand.need(combined(known, own), shape.count * shape.rows * shape.columns);
        if (!result) return needed;
        return needed.rank > result.rank ? { rank: 0, exact: 0 } : { rank, exact };
      },
      stepped: async () => advance(LEFT_BY_STEP),
      async write({ first, floats }) {
        result ??= new Decomposition(
          unfolding,
          units,
          { ...needed, excess },
          input.facilities.newStore,
        );
        result.write('coefficients', shape.count, first, floats);
      },
    });
    if (found) result!.endBatch(found.spectra, found.basis);
    return Boolean(found);
  }

  try {
    let done = 0;
    while (done < batches.length && (await addBatch(batches[done]!, done))) done++;
    if (done === batches.length) return result!;
  } catch (error) {
    result?.close();
    throw error;
  }
  result!.close();
  const rank = Math.min(fullRank(unfolding), Math.ceil(HEADROOM * needed.rank));
  return decompose(input, unfolding, atLeast(rank, demand), context);
}
