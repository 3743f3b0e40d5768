// Estimates the standard deviation of additive noise, after Ponomarenko, Lukin, Zriakhov, Kaarna and
// Astola, "An automatic approach to lossy compression of AVIRIS images" (2007).
//
// Small blocks go through a DCT. Their low frequencies pick out the blocks with the least detail, and
// the middle frequencies of those blocks measure the noise. White noise is independent between
// frequencies, so the choice does not bias the measure. The highest frequencies are left out, because
// JPEG and demosaicing remove noise from them.

import { type Component, quantile, spreadOf, STRIP_ROWS } from '../array/survey';

const MOST_BLOCKS = 2000;
const FLATTEST_SHARE = 0.1;
const ENOUGH_BLOCKS = 128;
const LEVELS = 4;
/** A run of equal samples this long is padding, a mask or drawing. */
const FLAT_RUN = 6;
/** A block whose lowest or highest value fills this share of it is clipped. */
const CLIPPED_SHARE = 0.15;
/** Noise has about as much energy at low frequencies as at middle ones. Text and line art have more. */
const MOST_LOW_TO_MIDDLE = 1.5;

/** Plain arrays, which cost far less to make than small typed ones. */
type Block = number[];

/** Indices into a block's spectrum. */
interface Bands {
  low: number[];
  middle: number[];
}

const known = new WeakMap<Component, number>();

/** Remembers its answer, since the window asks again at every change of a parameter. */
export function estimateNoise(component: Component): number {
  if (!known.has(component)) known.set(component, measure(component));
  return known.get(component)!;
}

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
  if (spectra.length < LEVELS * ENOUGH_BLOCKS) return unit * Math.sqrt(overall.variance);

  // Photon noise grows with brightness, so the flattest blocks of all are the darkest. Each range of
  // brightness speaks for itself, if what it holds is as white as noise.
  const variances = Array.from({ length: LEVELS }, (_, i) => {
    const range = spectra.slice((i * spectra.length) / LEVELS, ((i + 1) * spectra.length) / LEVELS);
    const { low, variance } = measureFlattest(range, bands, ENOUGH_BLOCKS / LEVELS);
    return median(low) <= variance ? variance : overall.variance;
  });
  return unit * Math.sqrt(mean(variances));
}

/** For the blocks with the least detail: the energy at each low frequency, and the noise's variance. */
function measureFlattest(spectra: Block[], { low, middle }: Bands, enough: number) {
  const ranked = spectra
    .map((spectrum) => ({
      spectrum,
      detail: low.reduce((sum, k) => sum + spectrum[k]! * spectrum[k]!, 0) / low.length,
    }))
    .sort((a, b) => a.detail - b.detail);
  const energies = (band: number[], count: number) =>
    band.map(
      (k) =>
        ranked.slice(0, count).reduce((sum, { spectrum }) => sum + spectrum[k]! * spectrum[k]!, 0) /
        count,
    );

  const fewest = Math.ceil(
    Math.max(FLATTEST_SHARE * spectra.length, Math.min(enough, spectra.length / 2)),
  );
  // The median over frequencies ignores a pattern that fills a few of them.
  const rough = median(energies(middle, fewest));
  // Every block with no more detail than noise would give it can help.
  const count = Math.max(fewest, ranked.findLastIndex(({ detail }) => detail <= rough) + 1);
  const unpatterned = energies(middle, count).filter((energy) => energy <= 2 * rough);
  return {
    low: energies(low, fewest),
    variance: unpatterned.length > 0 ? mean(unpatterned) : rough,
  };
}

const mean = (values: number[]): number => values.reduce((a, b) => a + b, 0) / values.length;
const median = (values: number[]): number => quantile(Float64Array.from(values).sort(), 0.5);

/** An even selection of the blocks that are neither constant nor partly missing. */
function varyingBlocks({ strips, width, height }: Component, blockWidth: number): Block[] {
  const stride = strips.length * width > 8 * MOST_BLOCKS ? 7 : 3;
  const corners: [Float64Array, number][] = [];
  for (const strip of strips) {
    for (let left = 0; left + blockWidth <= width; left += stride) {
      let change = 0;
      for (let y = 0; y < height; y++) {
        for (let x = left; x < left + blockWidth; x++)
          change += Math.abs(strip[y * width + x]! - strip[left]!);
      }
      if (change > 0) corners.push([strip, left]);
    }
  }
  const count = Math.min(corners.length, MOST_BLOCKS);
  return Array.from({ length: count }, (_, i) => {
    const [strip, left] = corners[Math.floor((i * corners.length) / count)]!;
    const block: Block = [];
    for (let y = 0; y < height; y++) {
      for (let x = left; x < left + blockWidth; x++) block.push(strip[y * width + x]!);
    }
    return block;
  });
}

function hasFlatRun(block: Block, width: number): boolean {
  const runsFrom = (start: number, step: number) => {
    let length = 1;
    while (length < FLAT_RUN && block[start + length * step] === block[start]) length++;
    return length === FLAT_RUN;
  };
  for (let i = 0; i < block.length; i++) {
    if (runsFrom(i, width) || ((i % width) + FLAT_RUN <= width && runsFrom(i, 1))) return true;
  }
  return false;
}

function isClipped(block: Block): boolean {
  let lowest = Infinity,
    highest = -Infinity,
    lows = 0,
    highs = 0;
  for (let i = 0; i < block.length; i++) {
    const value = block[i]!;
    if (value < lowest) {
      lowest = value;
      lows = 0;
    }
    if (value > highest) {
      highest = value;
      highs = 0;
    }
    if (value === lowest) lows++;
    if (value === highest) highs++;
  }
  return Math.max(lows, highs) > Math.max(2, CLIPPED_SHARE * block.length);
}

/** The indices of the lowest third of a block's frequencies, and of the half above them. */
function bandsOf(width: number, height: number): Bands {
  const frequency = (k: number) => Math.hypot((k % width) / width, Math.floor(k / width) / height);
  const rising = Array.from({ length: width * height - 1 }, (_, k) => k + 1).sort(
    (a, b) => frequency(a) - frequency(b),
  );
  const third = Math.ceil(rising.length / 3);
  return {
    low: rising.slice(0, third),
    middle: rising.slice(third, third + Math.floor(rising.length / 2)),
  };
}

/** The orthonormal 2-D DCT of a block, less its first sample and divided by `unit`. */
function dctOf(width: number, height: number, unit: number): (block: Block) => Block {
  const basis = (n: number) =>
    Float64Array.from({ length: n * n }, (_, i) => {
      const k = Math.floor(i / n);
      return Math.sqrt((k === 0 ? 1 : 2) / n) * Math.cos((Math.PI * k * ((i % n) + 0.5)) / n);
    });
  // Transforms each run of n samples and transposes, so that doing it twice covers both axes.
  const transform = (block: Block, cosines: Float64Array, n: number) => {
    const result = block.slice();
    const runs = block.length / n;
    for (let run = 0; run < runs; run++) {
      for (let k = 0; k < n; k++) {
        let sum = 0;
        for (let i = 0; i < n; i++) sum += cosines[k * n + i]! * block[run * n + i]!;
        result[k * runs + run] = sum;
      }
    }
    return result;
  };
  const [across, down] = [basis(width), basis(height)];
  return (block) =>
    transform(
      transform(
        block.map((value) => (value - block[0]!) / unit),
        across,
        width,
      ),
      down,
      height,
    );
}
