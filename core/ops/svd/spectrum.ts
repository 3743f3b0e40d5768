import { clamp } from '../../clamp';

/** What is known of a matrix's singular values. */
export interface Spectrum {
  /** The largest σ², in order. */
  energies: number[];
  /** The sum of the others. */
  rest: number;
}

export const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);

/** The squared error that is left at a rank. */
export const errorAt = ({ energies, rest }: Spectrum, rank: number): number =>
  rest + sum(energies.slice(rank));

export const truncated = (spectrum: Spectrum, rank: number): Spectrum => ({
  energies: spectrum.energies.slice(0, rank),
  rest: errorAt(spectrum, rank),
});

/** Of several matrices that share one rank, each of which was divided by a unit. */
export function combined(spectra: Spectrum[], units: number[]): Spectrum {
  const total = (of: (spectrum: Spectrum) => number) =>
    spectra.reduce((all, spectrum, i) => all + units[i]! ** 2 * of(spectrum), 0);
  return {
    energies: spectra[0]!.energies.map((_, j) => total(({ energies }) => energies[j]!)),
    rest: total(({ rest }) => rest),
  };
}

/** The least rank that leaves no more than this error, if it is among those known. */
export function rankFor({ energies, rest }: Spectrum, error: number): number | undefined {
  if (rest > error) return undefined;
  let [rank, left] = [energies.length, rest];
  while (rank > 1 && (left += energies[rank - 1]!) <= error) rank--;
  return rank;
}

/** For an error beyond the known values: a rank worth trying, if they go on as a photograph's do, with σ² ∝ 1/i. */
export function likelyRank({ energies, rest }: Spectrum, error: number): number {
  const growth = Math.exp((rest - error) / (energies.length * energies.at(-1)!));
  return Math.ceil(energies.length * clamp(1.1 * growth, 1.3, 8));
}
