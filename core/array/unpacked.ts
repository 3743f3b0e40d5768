import pLimit from 'p-limit';
import { allSettled } from '../parallel';
import { blocksOf } from './blocks';
import { type ArrayInfo, type Axis, countOf } from './info';
import { balancedTile } from './rearrange';
import type { Source } from './source';
import { recycle } from './spares';
import { type NewStore, Table } from './table';

/** Enough to unpack on every core, unless the blocks are large. */
const [MOST_AT_ONCE, SAMPLES_AT_ONCE] = [32, 2 ** 24];
/** Small blocks are taken several together, so that there are few to keep account of. */
const FEWEST_SAMPLES = 2 ** 18;

/** The most samples that reading a region of this shape unpacks. */
export const unpackedFor = (region: number[], { axes, shape, block = {} }: ArrayInfo): number =>
  countOf(
    region.map((length, i) => Math.min(length + (block[axes[i] as Axis] ?? 1) - 1, shape[i]!)),
  );

/** A source that unpacks each block of another when it is first read, and keeps it in working space. */
export function unpackedOnce(
  { info, read }: Source,
  newStore: NewStore,
): Source & { close(): void } {
  const table = new Table(newStore, info.shape, info.dtype);
  const shape = balancedTile(info, info.axes, FEWEST_SAMPLES, info.block);
  const inTurn = pLimit(Math.min(MOST_AT_ONCE, Math.ceil(SAMPLES_AT_ONCE / countOf(shape))));
  const kept = new Map<string, Promise<void>>();
  return {
    info: { ...info, block: undefined },
    async read(region) {
      const blocks = Array.from(blocksOf(info.shape, shape, region), ({ key, block }) => {
        const keep = async () => {
          const samples = await read(block);
          table.write(block, samples);
          recycle(samples);
        };
        return kept.getOrInsertComputed(key, () => inTurn(keep));
      });
      await allSettled(blocks);
      return table.read(region);
    },
    close: () => table.close(),
  };
}
