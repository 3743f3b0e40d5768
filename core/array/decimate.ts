import { countOf } from './info';
import { readInTiles, type Region } from './region';
import { type Dtype, partsOf, type Samples } from './samples';
import { recycle, spareSamples } from './spares';

/** Rows that lie close together are read at once, along with those between them. */
const SAMPLES_AT_ONCE = 2 ** 19;

type Read = (region: Region) => Promise<Samples>;

function pick(
  samples: Samples,
  dtype: Dtype,
  shape: number[],
  axis: number,
  step: number,
): Samples {
  const [length, inner] = [shape[axis]!, countOf(shape.slice(axis + 1)) * partsOf(dtype)];
  const picked = spareSamples(dtype, countOf(shape.with(axis, Math.ceil(length / step))));
  for (let first = 0, to = 0; first < samples.length; first += length * inner)
    for (let from = first; from < first + length * inner; from += step * inner)
      for (let i = 0; i < inner; i++) picked[to++] = samples[from + i]!;
  recycle(samples);
  return picked;
}

/** Reads the array that is made of every `steps[i]`th index along each axis. */
export function decimated(read: Read, dtype: Dtype, steps: number[]): Read {
  const coverOf = ({ start, shape }: Region): Region => ({
    start: start.map((at, i) => at * steps[i]!),
    shape: shape.map((length, i) => (length - 1) * steps[i]! + 1),
  });
  const readPart: Read = async (part) => {
    const cover = coverOf(part);
    let [samples, shape] = [await read(cover), cover.shape];
    for (const [axis, step] of steps.entries()) {
      if (shape[axis] === part.shape[axis]) continue;
      samples = pick(samples, dtype, shape, axis, step);
      shape = shape.with(axis, part.shape[axis]!);
    }
    return samples;
  };
  return (region) => {
    const outer = Math.max(
      0,
      steps.findIndex((step) => step > 1),
    );
    const rows = Math.ceil(
      (region.shape[outer]! * SAMPLES_AT_ONCE) / countOf(coverOf(region).shape),
    );
    return readInTiles(region, region.shape.with(outer, rows), dtype, readPart);
  };
}
