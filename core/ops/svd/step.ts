// Finds the quantising step that meets a target: by forecast first, and then by measuring.

import { countOf } from '../../array/info';
import { psnrOf } from '../../array/difference';
import { isInteger } from '../../array/samples';
import type { Decomposition } from './decomposition';
import { type Forecast, forecaster } from './forecast';
import { beforeRounding, isTuned, rawBytes, type Target } from './goal';
import type { Input } from './input';
import { type Quantising, stepRange } from './quantise';
import { largestWithin } from './search';
import { errorAt } from './spectrum';

/** At a given rank, rounding may add this share to the squared error: 0.08 dB. */
const ROUNDING_SHARE = 0.0186;
/** A mean square that is as good as none: for whole numbers, and as a share of the peak's square. */
const NEGLIGIBLE = { whole: 0.004, share: 1e-13 };
/** How far short of its target a result may stop. Each try at a large array takes a pass over it. */
const slackFor = (samples: number): number => (samples > 2 ** 24 ? 0.04 : 0.015);
/** The same for a forecast: of a size, of a PSNR, and of the rounding at a given rank. */
const FORECAST_SLACK = { bytes: 0.05, meanSquare: 0.01, rounding: 0.02 };
/** Where a search begins: so many steps to the peak for a size, and a step of so many RMS errors for a PSNR. */
const FIRST_GUESS = { stepsToPeak: 30, errorsToStep: 4 };
/** The file's reader sums in another order than the GPU does. */
const MARGIN = 1.0002;

export interface Measures {
  meanSquare(quantising: Quantising): Promise<number>;
  bytes(quantising: Quantising): Promise<number>;
}

/** `end` is the rank, or with a PSNR or a size the most components to use. Without `measures` it only forecasts. */
export async function findStep(
  input: Input,
  from: Decomposition,
  target: Target,
  [first, end]: [number, number],
  measures?: Measures,
): Promise<Forecast> {
  const samples = countOf(from.unfolding.shape);
  const forecast = await forecaster(from, first, end, isTuned(target));
  const [finest, coarsest] = stepRange(from, first);
  type Share = (forecast: Forecast) => number | Promise<number>;
  // The error rises with the step, and the size falls.
  const power = 'bytes' in target ? -1 : 1;
  const range = [finest ** power, coarsest ** power].sort((a, b) => a - b) as [number, number];
  const search = (step: number, slack: number, shareOf: Share) =>
    largestWithin(step ** power, range, slack, async (x) => {
      const value = forecast(x ** power);
      return { value, share: await shareOf(value) };
    });

  if ('bytes' in target) {
    const guess = await search(
      input.peak / FIRST_GUESS.stepsToPeak,
      FORECAST_SLACK.bytes,
      ({ bits }) => (bits.coefficients + bits.basis) / 8 / target.bytes,
    );
    if (!measures) return guess.value;
    const { value, share } = await search(
      guess.value.step,
      slackFor(samples),
      async (each) => (await measures.bytes(each)) / target.bytes,
    );
    if (share <= 1) return value;
    const most = Math.floor((10 * rawBytes(input)) / (share * target.bytes)) / 10;
    throw new Error(
      `the highest ratio that it can reach is ${most}, and then nothing of it is left`,
    );
  }

  if ('meanSquare' in target) {
    const allowed = beforeRounding(input, target.meanSquare) * (1 - slackFor(samples) / 2);
    const guess = await search(
      FIRST_GUESS.errorsToStep * Math.sqrt(allowed),
      FORECAST_SLACK.meanSquare,
      (each) => (each.rounding + each.truncation) / samples / allowed,
    );
    if (!measures || first > 0) return guess.value;
    const { value, share } = await search(
      guess.value.step,
      slackFor(samples),
      async (each) => (MARGIN * (await measures.meanSquare(each))) / target.meanSquare,
    );
    if (share <= 1) return value;
    const most = Math.floor(10 * psnrOf(share * target.meanSquare, input.peak)) / 10;
    throw new Error(
      `the highest PSNR that its compressed form can reach is ${most} dB; ask for less, or keep it in a lossless format`,
    );
  }

  const negligible = isInteger(input.dtype) ? NEGLIGIBLE.whole : NEGLIGIBLE.share * input.peak ** 2;
  const truncation = errorAt(from.spectrum, end);
  const allowed = Math.max(ROUNDING_SHARE * truncation, negligible * samples - truncation);
  const shareOf: Share = ({ rounding }) => rounding / allowed;
  return (await search(Math.sqrt(allowed / samples), FORECAST_SLACK.rounding, shareOf)).value;
}
