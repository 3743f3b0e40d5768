// How an export passes over its array: in what tiles, and how many at a time.

import { type ArrayInfo, countOf, inOrder, type Layout, longAxes } from '../array/info';
import { balancedTile } from '../array/rearrange';
import { contiguousTile, type Region, tilesOf, wholeOf, within } from '../array/region';
import { bytesPerSample } from '../array/samples';
import type { Computed, Sink, Source } from '../array/source';
import { recycle } from '../array/spares';
import { Table } from '../array/table';
import { clamp } from '../clamp';
import { codecs } from '../formats/codecs';
import { closeAfter } from '../formats/file';
import { newStore } from '../formats/temporary';
import type { Context } from '../ops/operation';
import { breathe, inParallel } from '../parallel';

/** One tile on the GPU or being read, one on its way there and one on its way back. */
const FEWEST_IN_FLIGHT = 3;
const [TILE_BYTES, BYTES_IN_FLIGHT] = [2 ** 21, 3 * 2 ** 24];

export interface Pass {
  /** In the order that is written. */
  tile: number[];
  inFlight: number;
}

/** With no recipe. Whole blocks are read where they can be, and enough at once to unpack on every core. */
export function copyingPass(written: Layout, read: ArrayInfo, sampleBytes: number): Pass {
  const block =
    countOf(Object.values(read.block ?? {})) * sampleBytes <= BYTES_IN_FLIGHT / 2 ? read.block : {};
  const budget = (longAxes(written) === longAxes(read) ? TILE_BYTES : 2 * TILE_BYTES) / sampleBytes;
  const tile = balancedTile(written, read.axes, budget, block);
  const affordable = Math.floor(BYTES_IN_FLIGHT / (countOf(tile) * sampleBytes));
  return {
    tile,
    inFlight: clamp(codecs.cores, FEWEST_IN_FLIGHT, Math.max(affordable, FEWEST_IN_FLIGHT)),
  };
}

/** In the recipe's own tiles. If the axes change order, and it has none for that, they stay wide. */
export function computingPass(written: Layout, result: Computed, sampleBytes: number): Pass {
  const { axes } = result.info;
  const tile =
    longAxes(written) === longAxes(result.info)
      ? inOrder({ axes, shape: result.tile }, written.axes).shape
      : (result.tileIn?.(written.axes) ??
        balancedTile(written, axes, BYTES_IN_FLIGHT / 4 / sampleBytes, { Y: 128, X: 128 }));
  return { tile, inFlight: FEWEST_IN_FLIGHT };
}

/**
 * Writes all of a source. A sink that packs its samples must hold those that come out of turn, so for
 * it each band of tiles is first gathered in working space.
 */
export async function runPass(
  { info, read }: Source,
  sink: Sink,
  pass: Pass,
  { signal, progress }: Context,
): Promise<void> {
  const { shape, dtype } = info;
  const first = pass.tile.findIndex((length) => length > 1);
  const band = shape.map((length, i) => (i <= first || first < 0 ? pass.tile[i]! : length));
  const gathers =
    sink.packs &&
    countOf(band) > Math.max(countOf(pass.tile), BYTES_IN_FLIGHT / bytesPerSample(dtype));

  let done = 0;
  const copy = (all: Region, { tile, inFlight }: Pass, from: Source['read'], to: Sink['write']) =>
    inParallel(tilesOf(all, tile), inFlight, async (region) => {
      const samples = await from(region);
      await to(region, samples);
      recycle(samples);
      progress?.((done += countOf(region.shape)) / countOf(shape) / (gathers ? 2 : 1));
      await breathe(signal);
    });

  if (!gathers) await copy(wholeOf(shape), pass, read, sink.write);
  else {
    const inTurn = {
      tile: contiguousTile(band, TILE_BYTES / bytesPerSample(dtype)),
      inFlight: clamp(codecs.cores, FEWEST_IN_FLIGHT, BYTES_IN_FLIGHT / TILE_BYTES),
    };
    await closeAfter(new Table(newStore, band, dtype), async (table) => {
      for (const each of tilesOf(wholeOf(shape), band)) {
        await copy(each, pass, read, (region, samples) =>
          table.write(within(region, each), samples),
        );
        await copy(each, inTurn, async (region) => table.read(within(region, each)), sink.write);
      }
    });
  }
}
