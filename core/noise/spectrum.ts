import type { Block } from './blocks';

/** Indices into a block's spectrum, by rising frequency. The block's mean is in none of them. */
export interface Bands {
  /** The lowest third. */
  low: number[];
  /** The half above them. */
  middle: number[];
  high: number[];
}

export function bandsOf(width: number, height: number): Bands {
  const frequency = (k: number) => Math.hypot((k % width) / width, Math.floor(k / width) / height);
  const rising = Array.from({ length: width * height - 1 }, (_, k) => k + 1).sort(
    (a, b) => frequency(a) - frequency(b),
  );
  const third = Math.ceil(rising.length / 3);
  const top = third + Math.floor(rising.length / 2);
  return { low: rising.slice(0, third), middle: rising.slice(third, top), high: rising.slice(top) };
}

/** The orthonormal 2-D DCT of a block, less its first sample and divided by `unit`. */
export function dctOf(width: number, height: number, unit: number): (block: Block) => Block {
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

/** The mean square at one frequency. */
export const energyAt = (spectra: Block[], k: number): number =>
  spectra.reduce((sum, spectrum) => sum + spectrum[k]! * spectrum[k]!, 0) / spectra.length;

/** Sorts spectra by their mean square over some frequencies, flattest first. */
export const ranked = (spectra: Block[], band: number[]): { spectrum: Block; detail: number }[] =>
  spectra
    .map((spectrum) => ({
      spectrum,
      detail: band.reduce((sum, k) => sum + spectrum[k]! * spectrum[k]!, 0) / band.length,
    }))
    .sort((a, b) => a.detail - b.detail);
