import { clamp } from '../clamp';
import { breathe, inParallel } from '../parallel';
import { type ArrayInfo, lengthOf, strideOf } from './info';
import { regionOf } from './region';
import { isInteger, partsOf, type Samples, toFloat64 } from './samples';
import type { Source } from './source';

/** The side of the largest blocks in which noise is measured. */
const STRIP_ROWS = 32;
const [FEWEST_STRIPS, MOST_STRIPS] = [16, 32];
const STRIP_PIXELS = 1 << 16;
const SAMPLE_BUDGET = 1 << 21;
const QUANTILE_SAMPLES = 1 << 13;
const READS_AT_ONCE = 8;
const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** Rows taken from one channel, or from the real or imaginary part of one. Missing samples are NaN. */
export interface Component {
  width: number;
  height: number;
  strips: Float64Array[];
  /** A sorted selection of the samples, leaving out missing ones and flat runs such as padding. */
  sorted: Float64Array;
}

/** A bounded, repeatable sample of a whole array: `[channel][part]`. */
export type Survey = Component[][];

export const quantile = (sorted: ArrayLike<number>, share: number): number =>
  sorted[Math.round(share * (sorted.length - 1))] ?? 0;

/** The range that holds 98% of the samples. */
export const spreadOf = ({ sorted }: Component): number =>
  quantile(sorted, 0.99) - quantile(sorted, 0.01);

/** Of a stretch that is centred so far along an axis, as nearly as it fits. */
const startAt = (share: number, length: number, axis: number): number =>
  clamp(Math.round(share * axis - length / 2), 0, axis - length);

/** Reads strips of rows, spread evenly over every plane. */
export async function survey(
  { info, read }: Source,
  progress?: (share: number) => void,
): Promise<Survey> {
  const [rows, columns, slices] = [lengthOf(info, 'Y'), lengthOf(info, 'X'), lengthOf(info, 'Z')];
  const height = Math.min(rows, STRIP_ROWS);
  const width = Math.min(columns, Math.floor(STRIP_PIXELS / height));
  const planes = lengthOf(info, 'T') * slices;
  const affordable = SAMPLE_BUDGET / (height * width * lengthOf(info, 'C'));
  const distinct = (planes * rows * columns) / (height * width);
  const count = Math.ceil(
    Math.min(
      distinct,
      clamp(affordable, FEWEST_STRIPS / Math.ceil(lengthOf(info, 'C') / 4), MOST_STRIPS),
    ),
  );

  const strips: Float64Array[][][] = [];
  let done = 0;
  await inParallel(Array(count).keys(), READS_AT_ONCE, async (i) => {
    await breathe();
    const along = (i + 0.5) / count;
    const plane = Math.floor(along * planes);
    const scattered = (0.5 + i * GOLDEN) % 1;
    const down = planes === 1 ? along : scattered;
    const region = regionOf(info, {
      T: [Math.floor(plane / slices), 1],
      Z: [plane % slices, 1],
      Y: [startAt(down, height, rows), height],
      X: [startAt(planes === 1 ? scattered : along, width, columns), width],
    });
    strips[i] = separate({ ...info, shape: region.shape }, await read(region));
    progress?.(++done / count);
  });
  return strips[0]!.map((parts, channel) =>
    parts.map((_, part) => {
      const own = strips.map((strip) => strip[channel]![part]!);
      return { width, height, strips: own, sorted: sortedSelection(own) };
    }),
  );
}

/** Splits one plane into `[channel][part]` images, with NaN for whatever is missing or transparent. */
function separate(info: ArrayInfo, samples: Samples): Float64Array[][] {
  const parts = partsOf(info.dtype);
  const [height, width, channels] = [lengthOf(info, 'Y'), lengthOf(info, 'X'), lengthOf(info, 'C')];
  const values = toFloat64(samples);
  const isPlain = channels === 1 && isInteger(info.dtype) && strideOf(info, 'X') === 1;
  if (isPlain) return [[values]];

  const [down, across, deep] = [strideOf(info, 'Y'), strideOf(info, 'X'), strideOf(info, 'C')];
  const imageAt = (first: number, alpha: number) => {
    const image = new Float64Array(height * width);
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        const pixel = y * down + x * across;
        const value = values[pixel * parts + first]!;
        const hidden = alpha >= 0 && values[pixel + alpha] === 0;
        image[y * width + x] = hidden || value - value !== 0 ? NaN : value;
      }
    }
    return image;
  };
  return Array.from({ length: channels }, (_, channel) =>
    Array.from({ length: parts }, (_, part) =>
      imageAt(channel * deep * parts + part, info.alpha ? (channels - 1) * deep : -1),
    ),
  );
}

function sortedSelection(strips: Float64Array[]): Float64Array {
  const present = (value: number) => !Number.isNaN(value);
  const step = Math.ceil((strips.length * strips[0]!.length) / QUANTILE_SAMPLES) | 1;
  const chosen: number[] = [];
  for (const strip of strips) {
    for (let i = 0; i < strip.length; i += step) {
      if (present(strip[i]!) && strip[i] !== strip[i + 1]) chosen.push(strip[i]!);
    }
  }
  return Float64Array.from(chosen.length > 0 ? chosen : strips[0]!.filter(present)).sort();
}
