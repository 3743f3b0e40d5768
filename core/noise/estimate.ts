// Estimates noise, after Ponomarenko, Lukin, Zriakhov, Kaarna and Astola, "An automatic approach to lossy
// compression of AVIRIS images" (2007).
//
// Small blocks go through a DCT. Their low frequencies pick out the blocks with the least detail, and
// the middle frequencies of those blocks measure the noise. Noise is independent between
// frequencies, so the choice does not bias the measure.

import { type Component, quantile, spreadOf, type Survey } from '../array/survey';
import { blockAt, type Place, varyingPlaces } from './blocks';
import {
  areMagnitudes,
  type Line,
  meanVariance,
  rangesOf,
  ricianVariance,
  risingLine,
  varianceOn,
} from './brightness';
import { type Grain, totalVariance, WHITE } from './grain';
import { measureGrains, type Sampler } from './scales';
import {
  bandsOf,
  BLOCK_SIDE,
  dctOf,
  type Flattest,
  isWhite,
  mean,
  measureFlattest,
  rms,
  type Sample,
} from './spectrum';
import { isClipped, usableOf } from './usable';

const MOST_BLOCKS = 2000;
/** Noise has about as much energy at low frequencies as at middle ones. Text and line art have more. */
const MOST_LOW_TO_MIDDLE = 1.5;
/** And as much at high ones. The sharp pixels of a drawing may have more. */
const MOST_HIGH_TO_MIDDLE = 1.25;
/** A line is followed into the dark until its variance has fallen this many times. */
const MOST_FALL = 100;
/** Relative to the spread's square. Less is the rounding of the transform. */
const LEAST_VARIANCE = 1e-24;
/** Luminance and two colour differences, as the shaders have them. */
export const OPPONENT = [
  [1, 1, 1],
  [1, 0, -1],
  [1, -2, 1],
].map((row) => row.map((weight) => weight / Math.hypot(...row)));

/** In the file's units. The variance at brightness x is `sigma² + gain · (x − level)`. */
export interface Noise {
  sigma: number;
  gain: number;
  level: number;
}

interface Estimate extends Noise {
  /** What σ is, if the samples are magnitudes of complex ones. */
  ricianSigma: number;
  /** Relative to σ. */
  grain: Grain;
}

const NONE: Estimate = { sigma: 0, gain: 0, level: 0, ricianSigma: 0, grain: WHITE };

/** The window asks again at every change of a parameter. */
function remembered<Rest extends unknown[], T>(
  measure: (component: Component, ...rest: Rest) => T,
) {
  const known = new WeakMap<Component, T>();
  return (component: Component, ...rest: Rest): T =>
    known.getOrInsertComputed(component, () => measure(component, ...rest));
}

/** Levels and spectra are relative to the data's spread, so that no square overflows or underflows. */
const scaleOf = (component: Component) => ({
  centre: quantile(component.sorted, 0.5),
  unit: spreadOf(component) || 1,
});

function samplesAt(
  component: Component,
  places: Place[],
  { centre, unit } = scaleOf(component),
): Sample[] {
  const dct = places[0] && dctOf(places[0].width, places[0].height, unit);
  return places.map((place) => {
    const block = blockAt(component, place);
    const level = (mean(block) - centre) / unit;
    return { level, spectrum: dct!(block) };
  });
}

const finestPlaces = remembered((component) =>
  usableOf(component, varyingPlaces(component, BLOCK_SIDE, MOST_BLOCKS)),
);

const placesAt = (component: Component, scale: number): Place[] =>
  scale === 1
    ? finestPlaces(component).places
    : varyingPlaces(component, scale * BLOCK_SIDE, MOST_BLOCKS / scale).filter(
        (place) =>
          Math.min(place.width, place.height) === scale * BLOCK_SIDE &&
          !isClipped(blockAt(component, place)),
      );

const bandsFor = ({ width, height }: Component) =>
  bandsOf(Math.min(width, BLOCK_SIDE), Math.min(height, BLOCK_SIDE));

/** Relative to the line's own noise. */
function grainsOf(component: Component, line: Line, samplers: Sampler[]): Grain[] {
  const evened = (sampled: Sampler) => (scale: number) =>
    sampled(scale).map(({ level, spectrum }) => {
      const sigma = Math.sqrt(Math.max(varianceOn(line, level), line.variance / MOST_FALL));
      return { level, spectrum: spectrum.map((value) => value / sigma) };
    });
  return measureGrains(samplers.map(evened), bandsFor(component), 1 / Math.sqrt(line.variance));
}

const looksDrawn = (flattest: Flattest): boolean =>
  mean(flattest.low) > MOST_LOW_TO_MIDDLE * flattest.variance &&
  !(isWhite(flattest) && flattest.high < MOST_HIGH_TO_MIDDLE * flattest.variance);

export const estimateNoise = remembered((component): Estimate => {
  const { places, areFew } = finestPlaces(component);
  const bands = bandsFor(component);
  if (places.length === 0 || bands.middle.length === 0) return NONE;
  const samples = samplesAt(component, places);
  const overall = measureFlattest(samples, bands);
  if (overall.variance < LEAST_VARIANCE || (areFew && looksDrawn(overall))) return NONE;

  const ranges = rangesOf(samples, bands);
  const { centre, unit } = scaleOf(component);
  const rician = ricianVariance(ranges, -centre / unit);
  // Their noise is even wherever there is a signal, which a line would overshoot.
  const isMagnitude = areMagnitudes(ranges, -centre / unit);
  const rising = isMagnitude ? undefined : risingLine(ranges);

  const level = mean(samples.map(({ level }) => level));
  const even = isMagnitude ? rician : meanVariance(ranges, overall);
  const variance = rising ? varianceOn(rising, level) : even;
  const line = { level, variance, slope: rising?.slope ?? 0 };
  const sampler: Sampler = (scale) =>
    scale === 1 ? samples : samplesAt(component, placesAt(component, scale));
  const measured = grainsOf(component, line, [sampler])[0]!;
  const grain = new Set(measured).size === 1 ? WHITE : measured;
  const coarseness = Math.max(1, Math.sqrt(totalVariance(grain)));
  return {
    sigma: unit * coarseness * Math.sqrt(variance),
    gain: unit * coarseness ** 2 * line.slope,
    level: centre + unit * level,
    ricianSigma: unit * coarseness * Math.sqrt(rician),
    grain: grain.map((each) => each / coarseness),
  };
});

/** The mean of their variances, at every brightness. */
export function pooled(noises: Noise[]): Noise {
  const gain = mean(noises.map(({ gain }) => gain));
  const level = mean(noises.map((noise) => (noise.gain / gain) * noise.level)) || 0;
  return { sigma: rms(noises.map(({ sigma }) => sigma)), gain, level };
}

/** For each of `OPPONENT`, relative to the noise that the three channels have on average. */
export const opponentGrains = remembered((green, channels: Component[]): Grain[] => {
  const noise = pooled(channels.map(estimateNoise));
  if (noise.sigma === 0) return OPPONENT.map(() => WHITE);
  const { unit } = scaleOf(green);
  const scale = { centre: noise.level, unit };
  const line = { level: 0, variance: (noise.sigma / unit) ** 2, slope: noise.gain / unit };
  const sampled = new Map<number, Sample[][]>();
  const mixed = (weights: number[]) => (size: number) => {
    const [r, g, b] = sampled.getOrInsertComputed(size, () => {
      const places = placesAt(green, size);
      return channels.map((channel) => samplesAt(channel, places, scale));
    }) as [Sample[], Sample[], Sample[]];
    const [wr, wg, wb] = weights as [number, number, number];
    return g
      .map(({ level, spectrum }, i) => ({
        level: (r[i]!.level + level + b[i]!.level) / 3,
        spectrum: spectrum.map(
          (value, k) => wr * r[i]!.spectrum[k]! + wg * value + wb * b[i]!.spectrum[k]!,
        ),
      }))
      .filter(({ level }) => !Number.isNaN(level));
  };
  return grainsOf(green, line, OPPONENT.map(mixed));
});

/** For each channel. Of a complex one, it is that of either part. */
export const noiseOfEach = (channels: Survey): number[] =>
  channels.map((parts) => rms(parts.map((part) => estimateNoise(part).sigma)));
