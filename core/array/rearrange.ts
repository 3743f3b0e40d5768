// The same samples with their axes in another order.

import { type Axis, countOf, inOrder, type Layout, lengthOf, longAxes, strideOf } from './info';
import { type PerAxis, type Region, regionOf, spansOf } from './region';
import { bytesPerSample, type Dtype, type Samples } from './samples';
import type { Source } from './source';
import { recycle, spareSamples } from './spares';

/** Samples are moved as whole numbers, which leaves every bit of a NaN alone. */
const WORDS = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array };
/** How many rows are read across at once: few enough to stay in the cache. */
const BAND = 32;

interface Walk {
  length: number;
  from: number;
  to: number;
}

/** Puts a block's axes in the order `axes`, and reverses the direction of those in `flips`. */
export function permute(
  samples: Samples,
  dtype: Dtype,
  layout: Layout,
  axes: string,
  flips = '',
): Samples {
  const target = inOrder(layout, axes);
  if (longAxes(layout) === longAxes(target) && !flips) return samples;
  const result = spareSamples(dtype, countOf(layout.shape));
  const Words = WORDS[Math.min(bytesPerSample(dtype), 4) as 1 | 2 | 4];
  const words = bytesPerSample(dtype) / Words.BYTES_PER_ELEMENT;
  const [source, sink] = [samples, result].map(
    ({ buffer, byteOffset }) =>
      new Words(buffer as ArrayBuffer, byteOffset, countOf(layout.shape) * words),
  );

  let first = 0;
  const walks = ([...axes] as Axis[]).map((axis): Walk => {
    const [length, from] = [lengthOf(layout, axis), words * strideOf(layout, axis)];
    if (flips.includes(axis)) first += (length - 1) * from;
    return {
      length,
      from: flips.includes(axis) ? -from : from,
      to: words * strideOf(target, axis),
    };
  });
  walks.push({ length: words, from: 1, to: 1 });
  // The two innermost loops go along the axes that are closest to contiguous on each side.
  const take = (side: 'from' | 'to'): Walk => {
    const cost = (walk: Walk) => (walk.length > 4 ? Math.abs(walk[side]) : Infinity);
    return walks.sort((a, b) => cost(b) - cost(a) || 0).pop() ?? { length: 1, from: 0, to: 0 };
  };
  const [across, down] = [take('to'), take('from')];
  const visit = (depth: number, from: number, to: number): void => {
    const walk = walks[depth];
    if (!walk) return copyPlane(source!, from, sink!, to, across, down);
    for (let i = 0; i < walk.length; i++) visit(depth + 1, from + i * walk.from, to + i * walk.to);
  };
  visit(0, first, 0);
  return result;
}

function copyPlane(
  source: ArrayLike<number>,
  from: number,
  sink: Record<number, number>,
  to: number,
  across: Walk,
  down: Walk,
): void {
  const { from: fromStep, to: toStep } = across;
  const band = Math.abs(fromStep) > Math.abs(down.from) ? BAND : across.length;
  for (let x = 0; x < across.length; x += band) {
    const count = Math.min(band, across.length - x);
    for (let y = 0; y < down.length; y++) {
      let read = from + x * fromStep + y * down.from;
      let write = to + x * toStep + y * down.to;
      for (let i = 0; i < count; i++, read += fromStep, write += toStep)
        sink[write] = source[read]!;
    }
  }
}

/** A source with its axes in the order `axes`. Axes of length 1 may come and go. */
export function rearranged({ info, read }: Source, axes: string, flips = ''): Source {
  const stored = (region: Region): Region => {
    const spans = spansOf(axes, region);
    for (const axis of flips as Iterable<Axis>) {
      const [start, length] = spans[axis]!;
      spans[axis] = [lengthOf(info, axis) - start - length, length];
    }
    return regionOf(info, spans);
  };
  return {
    info: { ...info, ...inOrder(info, axes) },
    async read(region) {
      const part = stored(region);
      const samples = await read(part);
      const result = permute(samples, info.dtype, { ...part, axes: info.axes }, axes, flips);
      if (result !== samples) recycle(samples);
      return result;
    },
  };
}

/** A tile of about `budget` samples whose contiguous runs are as long as can be in two orders at once. */
export function balancedTile(
  layout: Layout,
  otherAxes: string,
  budget: number,
  least: PerAxis<number> = {},
): number[] {
  const shape = layout.shape.map((length, i) =>
    Math.min(length, least[layout.axes[i] as Axis] ?? 1),
  );
  const tile = { axes: layout.axes, shape };
  const edges = () =>
    [layout.axes, otherAxes].map((axes) => {
      const axis = ([...axes] as Axis[]).findLast(
        (each) => lengthOf(tile, each) < lengthOf(layout, each),
      );
      return axis && { axis, run: strideOf(inOrder(tile, axes), axis) * lengthOf(tile, axis) };
    });
  while (countOf(tile.shape) * 2 <= budget) {
    const [a, b] = edges();
    if (!a || !b) break;
    const i = layout.axes.indexOf((a.run <= b.run ? a : b).axis);
    tile.shape[i] = Math.min(2 * tile.shape[i]!, layout.shape[i]!);
  }
  return tile.shape;
}
