// Streams a calculation in tiles. What every tile would compute again, or no tile could hold, such as the mean
// of a whole stack, becomes a stage of its own: it is computed first, and kept in working space.

import { inputsOf } from '../../algebra/compile';
import { dtypeFor } from '../../algebra/elementwise';
import { input, type Node, reduce, reducedAxes } from '../../algebra/graph';
import { boxesFor, restrict } from '../../algebra/restrict';
import { describeShape, ordered, rewritten } from '../../algebra/shape';
import { countOf, unnamedArray } from '../../array/info';
import { readInTiles, type Region, tileCounts, tilesOf, wholeOf } from '../../array/region';
import type { Samples } from '../../array/samples';
import { adopt, recycle } from '../../array/spares';
import { type NewStore, Table } from '../../array/table';
import { unpackedFor, unpackedOnce } from '../../array/unpacked';
import { type GpuInfo, OutOfMemory } from '../../gpu/gpu';
import { breathe, inParallel } from '../../parallel';
import { middleOf, searchTiles } from '../../recipe/tile-search';
import type { Context } from '../operation';
import { measure, runPiece, type Sources } from './tile';

/** The samples that a tile reads and writes: how many suit it, and from how many a reduction is better split. */
const [USUAL_SAMPLES, MANY_SAMPLES] = [2 ** 23, 2 ** 25];
const MOST_REPEATS = 1.5;
export const IN_FLIGHT = 3;

/** Its samples depend on others far away. */
export const isFarReaching = ({ op }: Node): boolean =>
  ['reduce', 'fft', 'product', 'reshape'].includes(op);

const samplesIn = (boxes: Region[]): number =>
  boxes.reduce((sum, { shape }) => sum + countOf(shape), 0);

interface Tiled {
  root: Node;
  tile: number[];
}

export class Stages {
  private readonly held: { close(): void }[] = [];
  private hasRunOut = false;

  constructor(
    private readonly sources: Sources,
    private gpu: GpuInfo,
    private readonly newStore: NewStore,
  ) {}

  /** Computes the stages that it needs. `finish` is what will be done to each tile. */
  async tiled(
    root: Node,
    context: Context,
    least = root.shape.map(() => 1),
    finish = (piece: Node) => piece,
  ): Promise<Tiled> {
    const pieceOf = (tile: number[]) => finish(restrict(root, middleOf(root.shape, tile)));
    const tiling = searchTiles(
      root.shape,
      least,
      (tile) => ({ tile, ...measure(pieceOf(tile), finish(root).shape, this.sources, this.gpu) }),
      ({ moved }) => moved <= USUAL_SAMPLES,
    );
    const [stage] = this.stagesFor(root, tiling).sort(
      (a, b) => countOf(a.shape) - countOf(b.shape),
    );
    if (stage) {
      const kept = await this.stage(stage, context);
      return this.tiled(
        rewritten(root, (copy, old) => (old === stage ? kept : copy)),
        context,
        least,
        finish,
      );
    }
    if (tiling) {
      this.unpackFor(pieceOf(tiling.tile));
      return { root, tile: tiling.tile };
    }
    if (this.hasRunOut) throw new OutOfMemory();
    throw new Error(
      `the shape ${describeShape(root.shape)} is too large: even one line of it does not fit the GPU memory allowed (--gpu-memory)`,
    );
  }

  /** All of its samples. If the GPU runs out of memory, it goes on in pieces of half the size. */
  async samplesOf(node: Node, context: Context): Promise<Samples> {
    const { fits, bytes } = measure(node, node.shape, this.sources, this.gpu);
    if (fits) {
      const samples = await runPiece(node, this.sources, context);
      if (samples) return adopt(samples);
      this.gpu = { ...this.gpu, memory: Math.min(this.gpu.memory, bytes / 2) };
      this.hasRunOut = true;
    }
    const { root, tile } = await this.tiled(node, context);
    return readInTiles(wholeOf(root.shape), tile, dtypeFor(root), (region) =>
      this.samplesOf(restrict(root, region), context),
    );
  }

  close(): void {
    for (const each of this.held) each.close();
  }

  /** The nodes that stand in the way of a good tiling. */
  private stagesFor(root: Node, tiling?: { tile: number[]; moved: number }): Node[] {
    const nodes = ordered(root).filter(
      (node) =>
        isFarReaching(node) && (node !== root || node.op === 'reduce' || node.op === 'reshape'),
    );
    if (!tiling) return nodes;
    const [once, each] = [root.shape, tiling.tile].map((tile) =>
      boxesFor(root, middleOf(root.shape, tile)),
    );
    const tiles = countOf(root.shape) / countOf(tiling.tile);
    return nodes.filter(
      (node) =>
        tiles * samplesIn(each!.get(node)!) > MOST_REPEATS * samplesIn(once!.get(node)!) ||
        (node.op === 'reduce' &&
          samplesIn(each!.get(node.args[0]!)!) > MANY_SAMPLES &&
          tiling.moved > MANY_SAMPLES),
    );
  }

  /** Gives what takes its place. A reduction is done to each tile of its argument, and then to those results. */
  private async stage(node: Node, context: Context): Promise<Node> {
    const arg = node.args[0]!;
    if (node.op !== 'reduce') {
      const { root, tile } = await this.tiled(node.op === 'reshape' ? arg : node, context);
      return this.kept(node, { root, tile }, context, async (table, region) =>
        table.write(region, await this.samplesOf(restrict(root, region), context), root.shape),
      );
    }
    const axes = reducedAxes(node);
    const finish = (piece: Node) => reduce(node.name, piece, axes);
    const least = arg.shape.map((_, axis) => (axes.includes(axis) ? 2 : 1));
    const { root, tile } = await this.tiled(arg, context, least, finish);
    const shape = tileCounts(arg.shape, tile).map((count, axis) =>
      axes.includes(axis) ? count : arg.shape[axis]!,
    );
    const partial = await this.kept(
      { ...node, shape },
      { root, tile },
      context,
      async (table, region) => {
        const piece = finish(restrict(root, region));
        const start = region.start.map((at, axis) => (axes.includes(axis) ? at / tile[axis]! : at));
        const samples = await this.samplesOf(piece, context);
        table.write({ start, shape: piece.shape }, samples);
        recycle(samples);
      },
    );
    return finish(partial);
  }

  private async kept(
    like: Node,
    { root, tile }: Tiled,
    { signal, progress }: Context,
    fill: (table: Table, region: Region) => Promise<void>,
  ): Promise<Node> {
    const table = new Table(this.newStore, like.shape, dtypeFor(like));
    const name = `stage ${this.held.push(table)}`;
    let done = 0;
    await inParallel(tilesOf(wholeOf(root.shape), tile), IN_FLIGHT, async (region) => {
      await fill(table, region);
      progress?.((done += countOf(region.shape)) / countOf(root.shape));
      await breathe(signal);
    });
    this.sources.set(name, {
      info: unnamedArray(like.shape, dtypeFor(like)),
      read: async (region) => table.read(region),
    });
    return input(name, like.shape, like.kind);
  }

  /** A file whose blocks the tiles would unpack over and over is unpacked once. */
  private unpackFor(piece: Node): void {
    for (const { name, shape } of inputsOf(piece)) {
      const source = this.sources.get(name)!;
      if (unpackedFor(shape, source.info) <= Math.max(2 * countOf(shape), MANY_SAMPLES)) continue;
      const unpacked = unpackedOnce(source, this.newStore);
      this.held.push(unpacked);
      this.sources.set(name, unpacked);
    }
  }
}
