// Regions of an array that is stored in blocks, each of which decodes or encodes only whole.

import { LRUCache } from 'lru-cache';
import { clamp } from '../clamp';
import { allSettled } from '../parallel';
import { type ArrayInfo, countOf } from './info';
import { cut, paste, type Region, tilesOf, within } from './region';
import { allocate, bytesPerSample, type Samples } from './samples';
import type { Sink, Source } from './source';
import { recycle, spareSamples } from './spares';

const [LEAST_KEPT, MOST_KEPT] = [2 ** 25, 2 ** 30];

/** The blocks that a region touches, cut off at the array's edge, and the part of it in each. */
export function* blocksOf(shape: number[], blockShape: number[], region: Region) {
  const end = region.start.map((at, i) => at + region.shape[i]!);
  const start = region.start.map((at, i) => at - (at % blockShape[i]!));
  const reach = end.map((at, i) => Math.ceil(at / blockShape[i]!) * blockShape[i]!);
  const covered = { start, shape: reach.map((at, i) => Math.min(at, shape[i]!) - start[i]!) };
  for (const block of tilesOf(covered, blockShape)) {
    const from = block.start.map((at, i) => Math.max(at, region.start[i]!));
    const to = block.start.map((at, i) => Math.min(at + block.shape[i]!, end[i]!));
    const part = { start: from, shape: to.map((at, i) => at - from[i]!) };
    yield { block, part, key: String(block.start) };
  }
}

/** Says that an array is best read in blocks of this shape. */
export const inBlocks = (info: ArrayInfo, blockShape: number[]): ArrayInfo => ({
  ...info,
  block: Object.fromEntries([...info.axes].map((axis, i) => [axis, blockShape[i]])),
});

const isAll = (part: Region, whole: Region): boolean =>
  countOf(part.shape) === countOf(whole.shape);

/**
 * Loads the blocks of a region all at once. Those that it needs only in part are kept, and enough of
 * them that a pass in storage order loads each once, or that `leastKept` samples are.
 */
export function blockSource(
  info: ArrayInfo,
  blockShape: number[],
  load: (block: Region) => Samples | Promise<Samples>,
  leastKept = 0,
): Source {
  const { shape, dtype } = info;
  const bytesIn = (lengths: number[]) => countOf(lengths) * bytesPerSample(dtype);
  const first = blockShape.findIndex((length) => length > 1);
  const band = shape.map((length, i) => (i <= first ? Math.min(length, blockShape[i]!) : length));
  const wanted = Math.max(2 * bytesIn(band), bytesIn([leastKept]));
  const kept = new LRUCache<string, Promise<Samples>>({
    maxSize: Math.max(clamp(wanted, LEAST_KEPT, MOST_KEPT), bytesIn(blockShape)),
  });

  const partOf = async (key: string, block: Region, part: Region): Promise<Samples> => {
    if (!kept.has(key)) {
      if (isAll(part, block) && countOf(block.shape) < countOf(shape)) return load(block);
      kept.set(key, Promise.try(load, block), { size: bytesIn(block.shape) });
    }
    return cut({ ...block, dtype, samples: await kept.get(key)! }, within(part, block));
  };
  return {
    info: inBlocks(info, blockShape),
    async read(region) {
      const blocks = [...blocksOf(shape, blockShape, region)];
      if (blocks.length === 1) return partOf(blocks[0]!.key, blocks[0]!.block, region);
      const result = { ...region, dtype, samples: spareSamples(dtype, countOf(region.shape)) };
      await allSettled(
        blocks.map(async ({ key, block, part }) => {
          const samples = await partOf(key, block, part);
          paste(result, within(part, region), samples);
          recycle(samples);
        }),
      );
      return result.samples;
    },
  };
}

/** Saves each block once all of it has come, which may be in any order. */
export function blockSink(
  { shape, dtype }: ArrayInfo,
  blockShape: number[],
  save: (samples: Samples, block: Region) => void | Promise<void>,
): Sink {
  const open = new Map<string, { samples: Samples; missing: number }>();
  return {
    packs: countOf(blockShape) < countOf(shape),
    write: (region, samples) =>
      allSettled(
        Array.from(blocksOf(shape, blockShape, region), async ({ key, block, part }) => {
          const piece = isAll(part, region)
            ? samples
            : cut({ ...region, dtype, samples }, within(part, region));
          if (isAll(part, block)) {
            await save(piece, block);
            return piece === samples ? undefined : recycle(piece);
          }
          const missing = countOf(block.shape);
          const filling = open.get(key) ?? { samples: allocate(dtype, missing), missing };
          open.set(key, filling);
          paste({ ...block, dtype, samples: filling.samples }, within(part, block), piece);
          if ((filling.missing -= countOf(part.shape)) > 0) return;
          open.delete(key);
          return save(filling.samples, block);
        }),
      ),
  };
}
