import { AXES, type Axis, countOf, type Layout, positionOf } from './info';
import { bytesOf, bytesPerSample, type Dtype, type Samples } from './samples';
import { recycle, spareSamples } from './spares';

/** A box of samples, in the axis order of its array. */
export interface Region {
  start: number[];
  shape: number[];
}

export type PerAxis<T> = Partial<Record<Axis, T>>;

export const wholeOf = (shape: number[]): Region => ({ start: shape.map(() => 0), shape });

/** The region with the given start and length on some axes, and all of the others. */
export function regionOf({ axes, shape }: Layout, spans: PerAxis<[number, number]>): Region {
  const all = shape.map((length, i): [number, number] => spans[axes[i] as Axis] ?? [0, length]);
  return { start: all.map(([start]) => start), shape: all.map(([, length]) => length) };
}

/** A region's start and length on each of its axes. */
export const spansOf = (axes: string, { start, shape }: Region): PerAxis<[number, number]> =>
  Object.fromEntries([...axes].map((axis, i) => [axis, [start[i], shape[i]]]));

/** Where a region starts. An axis that its array lacks has only the index 0. */
export const cornerOf = (axes: string, { start }: Region) =>
  Object.fromEntries(AXES.map((axis) => [axis, start[axes.indexOf(axis)] ?? 0])) as Record<
    Axis,
    number
  >;

/** Widens a region on both sides, as far as the array goes. */
export function grow(region: Region, margins: PerAxis<number>, { axes, shape }: Layout): Region {
  const margin = (i: number) => margins[axes[i] as Axis] ?? 0;
  const start = region.start.map((at, i) => Math.max(at - margin(i), 0));
  const end = region.start.map((at, i) => Math.min(at + region.shape[i]! + margin(i), shape[i]!));
  return { start, shape: end.map((at, i) => at - start[i]!) };
}

/** `inner`, in coordinates that start at the corner of `outer`. */
export const within = (inner: Region, outer: Region): Region => ({
  start: inner.start.map((at, i) => at - outer.start[i]!),
  shape: inner.shape,
});

function tileAt({ start, shape }: Region, tile: number[], counts: number[], index: number): Region {
  const corner = positionOf(counts, index).map((at, i) => at * tile[i]!);
  return {
    start: corner.map((at, i) => start[i]! + at),
    shape: corner.map((at, i) => Math.min(tile[i]!, shape[i]! - at)),
  };
}

/** How many tiles lie along each axis. */
export const tileCounts = (shape: number[], tile: number[]): number[] =>
  shape.map((length, i) => Math.ceil(length / tile[i]!));

/** Cuts a region into tiles no larger than `tile`, in storage order. */
export function* tilesOf(region: Region, tile: number[]): Generator<Region> {
  const counts = tileCounts(region.shape, tile);
  for (let index = 0; index < countOf(counts); index++) yield tileAt(region, tile, counts, index);
}

/** Visits each contiguous run of a region, with its offsets in the array and in the region. */
export function forEachRun(
  shape: number[],
  region: Region,
  sampleBytes: number,
  visit: (arrayByte: number, regionByte: number, byteLength: number) => void,
): void {
  const lastCut = region.shape.findLastIndex((length, i) => length < shape[i]!);
  if (lastCut < 0) return visit(0, 0, countOf(shape) * sampleBytes);
  const strides = shape.map((_, i) => countOf(shape.slice(i + 1)) * sampleBytes);
  const runBytes = region.shape[lastCut]! * strides[lastCut]!;
  let runs = 0;
  const walk = (axis: number, offset: number): void => {
    const first = offset + region.start[axis]! * strides[axis]!;
    if (axis === lastCut) return visit(first, runs++ * runBytes, runBytes);
    for (let i = 0; i < region.shape[axis]!; i++) walk(axis + 1, first + i * strides[axis]!);
  };
  walk(0, 0);
}

/** Samples in memory. */
export interface Block {
  shape: number[];
  dtype: Dtype;
  samples: Samples;
}

export function cut({ shape, dtype, samples }: Block, region: Region): Samples {
  const part = spareSamples(dtype, countOf(region.shape));
  const [from, to] = [bytesOf(samples), bytesOf(part)];
  forEachRun(shape, region, bytesPerSample(dtype), (arrayByte, regionByte, length) =>
    to.set(from.subarray(arrayByte, arrayByte + length), regionByte),
  );
  return part;
}

export function paste({ shape, dtype, samples }: Block, region: Region, part: Samples): void {
  const [from, to] = [bytesOf(part), bytesOf(samples)];
  forEachRun(shape, region, bytesPerSample(dtype), (arrayByte, regionByte, length) =>
    to.set(from.subarray(regionByte, regionByte + length), arrayByte),
  );
}

/** The largest tile of at most `budget` samples that is one contiguous run. */
export function contiguousTile(shape: number[], budget: number): number[] {
  return shape.map((length, i) =>
    Math.max(1, Math.min(length, Math.floor(budget / countOf(shape.slice(i + 1))))),
  );
}

/** At most `count` of an array's tiles, spread evenly over it. */
export function someTilesOf(shape: number[], tile: number[], count: number): Region[] {
  const counts = tileCounts(shape, tile);
  const length = Math.min(count, countOf(counts));
  return Array.from({ length }, (_, i) =>
    tileAt(wholeOf(shape), tile, counts, Math.floor(((i + 0.5) * countOf(counts)) / length)),
  );
}

/** Reads a region in parts no larger than `tile`. */
export async function readInTiles(
  region: Region,
  tile: number[],
  dtype: Dtype,
  read: (part: Region) => Promise<Samples>,
): Promise<Samples> {
  const parts = [...tilesOf(region, tile)];
  if (parts.length === 1) return read(region);
  const block = { shape: region.shape, dtype, samples: spareSamples(dtype, countOf(region.shape)) };
  for (const part of parts) {
    const samples = await read(part);
    paste(block, within(part, region), samples);
    recycle(samples);
  }
  return block.samples;
}
