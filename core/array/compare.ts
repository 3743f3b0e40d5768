import { breathe } from '../parallel';
import { type ArrayInfo, asListed, inOrder, lengthOf, longAxes } from './info';
import { rearranged } from './rearrange';
import { grow, regionOf, tilesOf, wholeOf } from './region';
import { isBig, partsOf, type Samples, toFloat64 } from './samples';
import { CHUNK_SAMPLES, chunksOf, type Source } from './source';
import { fixedPeakOf, peakOf, readReal, statisticsOf } from './statistics';

const WINDOW = 7;

interface Comparison {
  /** Infinite if the arrays are equal. */
  psnr: number;
  peak: number;
  /** NaN if a plane is smaller than 7×7. */
  ssim: number;
  maxAbs: number;
  /** Samples that are NaN or infinite in one array and something else in the other. They count nowhere else. */
  unmatchedMissing: number;
}

/** By name where both files name their axes. Otherwise by their listed order, or by name if only that fits. */
export function alignedWith(a: ArrayInfo, { info, read }: Source): Source {
  const [shapeA, shapeB] = [a, info].map((each) => asListed(each).shape.join('×'));
  const fitsByName =
    [...longAxes(info)].every((axis) => a.axes.includes(axis)) &&
    String(inOrder(info, a.axes).shape) === String(a.shape);
  if (fitsByName && ((a.named && info.named) || shapeA !== shapeB))
    return rearranged({ info, read }, a.axes);
  if (shapeA !== shapeB) throw new Error(`their shapes differ: ${shapeA} and ${shapeB}`);
  const order = [...a.axes].map((axis) => info.listed[a.listed.indexOf(axis)]);
  return rearranged({ info, read }, order.join(''));
}

/** Two arrays with the same differences. Float64 would lose the low bits of large 64-bit integers. */
const comparable = (x: Samples, y: Samples): [Float64Array, Float64Array] =>
  isBig(x) && isBig(y)
    ? [Float64Array.from(x, (value, i) => Number(value - y[i]!)), new Float64Array(y.length)]
    : [toFloat64(x), toFloat64(y)];

/** Compares `other` with the reference `a`. */
export async function compare(a: Source, other: Source, signal?: AbortSignal): Promise<Comparison> {
  const b = alignedWith(a.info, other);
  const parts = partsOf(a.info.dtype);
  if (parts !== partsOf(b.info.dtype)) throw new Error('one is complex and the other is real');
  const peak = fixedPeakOf(a.info.dtype) ?? peakOf(a.info.dtype, await statisticsOf(a, { signal }));

  let [squares, count, maxAbs, unmatchedMissing] = [0, 0, 0, 0];
  for (const region of chunksOf(a.info.shape)) {
    const [x, y] = comparable(await a.read(region), await b.read(region));
    for (let i = 0; i < x.length; i += parts) {
      const error =
        parts === 1 ? Math.abs(x[i]! - y[i]!) : Math.hypot(x[i]! - y[i]!, x[i + 1]! - y[i + 1]!);
      if (Number.isFinite(error)) {
        squares += (error / peak) ** 2;
        count++;
        maxAbs = Math.max(maxAbs, error);
      } else if (!Object.is(x[i], y[i]) || !Object.is(x[i + parts - 1], y[i + parts - 1]))
        unmatchedMissing++;
    }
  }
  const layout = !a.info.named && b.info.named ? b.info : a.info;
  return {
    psnr: -10 * Math.log10(squares / count),
    peak,
    ssim: await meanSsim(a, b, layout, peak, signal),
    maxAbs,
    unmatchedMissing,
  };
}

/**
 * Wang, Bovik, Sheikh and Simoncelli (2004), with scikit-image's defaults: the mean over every
 * 7×7 window of every plane and channel, using sample variances.
 */
async function meanSsim(
  a: Source,
  b: Source,
  layout: ArrayInfo,
  peak: number,
  signal?: AbortSignal,
): Promise<number> {
  const rows = Math.max(WINDOW, Math.floor(CHUNK_SAMPLES / lengthOf(layout, 'X')));
  const band = regionOf(layout, { T: [0, 1], Z: [0, 1], C: [0, 1], Y: [0, rows] }).shape;
  const inner = Math.max(layout.axes.indexOf('Y'), layout.axes.indexOf('X'));
  let [sum, count] = [0, 0];
  for (const tile of tilesOf(wholeOf(layout.shape), band)) {
    const region = grow(tile, { Y: (WINDOW - 1) / 2 }, layout);
    const [x, y] = [await readReal(a, region), await readReal(b, region)];
    const width = region.shape[inner] ?? 1;
    for (let top = 0; (top + WINDOW) * width <= x.length; top++) {
      await breathe(signal);
      for (let left = 0; left + WINDOW <= width; left++) {
        const similarity = ssimAt(x, y, top * width + left, width, peak);
        if (Number.isNaN(similarity)) continue;
        sum += similarity;
        count++;
      }
    }
  }
  return sum / count;
}

function ssimAt(
  x: Float64Array,
  y: Float64Array,
  corner: number,
  width: number,
  peak: number,
): number {
  const [origin, perPeak, n] = [x[corner]!, 1 / peak, WINDOW ** 2];
  let sumX = 0,
    sumY = 0,
    sumSquares = 0,
    sumProducts = 0;
  for (let row = corner; row < corner + WINDOW * width; row += width) {
    for (let i = row; i < row + WINDOW; i++) {
      const u = (x[i]! - origin) * perPeak;
      const v = (y[i]! - origin) * perPeak;
      sumX += u;
      sumY += v;
      sumSquares += u * u + v * v;
      sumProducts += u * v;
    }
  }
  const meanX = sumX / n + origin * perPeak;
  const meanY = sumY / n + origin * perPeak;
  const variances = (sumSquares - (sumX ** 2 + sumY ** 2) / n) / (n - 1);
  const covariance = (sumProducts - (sumX * sumY) / n) / (n - 1);
  const luminance = (2 * meanX * meanY + 0.01 ** 2) / (meanX ** 2 + meanY ** 2 + 0.01 ** 2);
  return (luminance * (2 * covariance + 0.03 ** 2)) / (variances + 0.03 ** 2);
}
