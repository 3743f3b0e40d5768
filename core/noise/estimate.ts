// Estimates the standard deviation of additive noise, after Ponomarenko, Lukin, Zriakhov, Kaarna and
// Astola, "An automatic approach to lossy compression of AVIRIS images" (2007).
//
// Small blocks go through a DCT. Their low frequencies pick out the blocks with the least detail, and
// the middle frequencies of those blocks measure the noise. White noise is independent between
// frequencies, so the choice does not bias the measure. The highest frequencies are left out, because
// JPEG and demosaicing remove noise from them.

import { type Component, quantile, spreadOf, STRIP_ROWS, type Survey } from '../array/survey';
import { clamp } from '../clamp';
import { type Block, hasFlatRun, isClipped, varyingBlocks } from './blocks';
import { type Bands, bandsOf, dctOf, energyAt, ranked } from './spectrum';

const FLATTEST_SHARE = 0.1;
const ENOUGH_BLOCKS = 128;
const BRIGHTNESS_LEVELS = 4;
/** Noise has about as much energy at low frequencies as at middle ones. Text and line art have more. */
const MOST_LOW_TO_MIDDLE = 1.5;

const mean = (values: number[]): number => values.reduce((a, b) => a + b, 0) / values.length;
export const rms = (values: number[]): number => Math.hypot(...values) / Math.sqrt(values.length);
const median = (values: number[]): number => quantile(Float64Array.from(values).sort(), 0.5);
/** 0 at `none`, 1 at `full`, and a straight line between them. */
const ramp = (value: number, none: number, full: number): number =>
  clamp((value - none) / (full - none), 0, 1) || 0;

const known = new WeakMap<Component, number>();

/** Remembers its answer, since the window asks again at every change of a parameter. */
export function estimateNoise(component: Component): number {
  if (!known.has(component)) known.set(component, measure(component));
  return known.get(component)!;
}

/** For each channel. Of a complex one, it is that of either part. */
export const noiseOfEach = (channels: Survey): number[] =>
  channels.map((parts) => rms(parts.map(estimateNoise)));

function measure(component: Component): number {
  const [width, height] = [Math.min(component.width, STRIP_ROWS), component.height];
  const blocks = varyingBlocks(component, width);
  const clean = blocks.filter((block) => !hasFlatRun(block, width) && !isClipped(block));
  const candidates = clean.length >= Math.min(16, blocks.length / 2) ? clean : blocks;
  const bands = bandsOf(width, height);
  if (candidates.length === 0 || bands.middle.length === 0) return 0;

  // Relative to the data's spread, so that no square overflows or underflows.
  const unit = spreadOf(component) || 1;

  const dct = dctOf(width, height, unit);
  const spectra = candidates
    .map((block) => ({ block, level: mean(block) }))
    .sort((a, b) => a.level - b.level)
    .map(({ block }) => dct(block));
  const overall = measureFlattest(spectra, bands, ENOUGH_BLOCKS);
  const mostlyFlat = clean.length < blocks.length / 2;
  if (mostlyFlat && mean(overall.low) > MOST_LOW_TO_MIDDLE * overall.variance) return 0;
  if (spectra.length < BRIGHTNESS_LEVELS * ENOUGH_BLOCKS) return unit * Math.sqrt(overall.variance);

  const white = overBrightness(spectra, bands, overall.variance);
  const coarse = width === STRIP_ROWS && height === STRIP_ROWS ? coarseVariance(spectra, bands) : 0;
  return unit * Math.sqrt(Math.max(white, coarse));
}

/** For the blocks with the least detail: the energy at each low frequency, and the noise's variance. */
function measureFlattest(spectra: Block[], { low, middle }: Bands, enough: number) {
  const order = ranked(spectra, low);
  const energies = (band: number[], count: number) => {
    const flattest = order.slice(0, count).map(({ spectrum }) => spectrum);
    return band.map((k) => energyAt(flattest, k));
  };
  const fewest = Math.ceil(
    Math.max(FLATTEST_SHARE * spectra.length, Math.min(enough, spectra.length / 2)),
  );
  // The median over frequencies ignores a pattern that fills a few of them.
  const rough = median(energies(middle, fewest));
  // Every block with no more detail than noise would give it can help.
  const count = Math.max(fewest, order.findLastIndex(({ detail }) => detail <= rough) + 1);
  const unpatterned = energies(middle, count).filter((energy) => energy <= 2 * rough);
  return {
    low: energies(low, fewest),
    variance: unpatterned.length > 0 ? mean(unpatterned) : rough,
  };
}

/**
 * Photon noise grows with brightness, so the flattest blocks of all are the darkest. Each range of
 * brightness therefore speaks for itself, if what it holds is as white as noise. `spectra` run from
 * dark to bright.
 */
function overBrightness(spectra: Block[], bands: Bands, otherwise: number): number {
  const size = spectra.length / BRIGHTNESS_LEVELS;
  return mean(
    Array.from({ length: BRIGHTNESS_LEVELS }, (_, i) => {
      const { low, variance } = measureFlattest(
        spectra.slice(i * size, (i + 1) * size),
        bands,
        ENOUGH_BLOCKS / BRIGHTNESS_LEVELS,
      );
      return median(low) <= variance ? variance : otherwise;
    }),
  );
}

/**
 * A camera's noise is coarser than a pixel, so much of it lies at the low frequencies. This counts them
 * too, as far as they behave like noise and not like texture; otherwise it gives less, down to 0.
 */
function coarseVariance(spectra: Block[], { low, middle, high }: Bands): number {
  // Half of the low frequencies rank the blocks for the other half, so that the choice biases neither.
  const halves = [0, 1].map((half) => low.filter((_, i) => Math.ceil(i / 2) % 2 === half));
  const orders = halves.map((half) => ranked(spectra, half).map(({ spectrum }) => spectrum));
  const between = (from: number, to: number) => {
    const groups = orders.map((order) => order.slice(from * order.length, to * order.length));
    return (band: number[]) =>
      mean(band.map((k) => energyAt(groups[halves[0]!.includes(k) ? 1 : 0]!, k)));
  };
  const [flattest, next] = [between(0, 0.15), between(0.15, 0.4)];
  const unshaded = low.slice(2); // the two lowest hold smooth shading
  const total = flattest([...unshaded, ...middle, ...high]);

  // On Set12, Kodak and scikit-image's samples, clean texture rose by 1.5 or more from the flattest blocks
  // to the next, or fell by 3.5 or more with frequency. With coarse noise added, most were under 1.3 and 3.
  const isEven = ramp(next(unshaded) / flattest(unshaded), 1.5, 1.3);
  const levelsOff = ramp(flattest(unshaded.slice(0, 5)) / flattest(unshaded.slice(5)), 3.5, 3);
  const isCoarse = ramp(total / flattest(middle), 1.1, 1.25);
  // A ramp or a wave leaves most frequencies empty.
  const isBroad = ramp(median(unshaded.map((k) => flattest([k]))) / flattest(unshaded), 0.4, 0.6);
  return total * isEven * levelsOff * isCoarse * isBroad;
}
