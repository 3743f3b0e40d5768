// What quantising at a step would cost in error and in bits, from a sample of the factors.

import { countOf } from '../../array/info';
import { clamp } from '../../clamp';
import { samplesOfTable } from '../../factors/factors';
import { type Side, SIDES } from '../../factors/unfolding';
import type { Decomposition } from './decomposition';
import { BIT_PRICE, bitsOf, type Quantising, roundColumns, toSteps } from './quantise';
import { errorAt, sum } from './spectrum';

/** A larger array repays a better forecast, since a miss costs a pass over it. */
const sampledFor = (samples: number): number => clamp(samples / 64, 2 ** 17, 2 ** 20);

export interface Forecast extends Quantising {
  /** Squared, in the file's units: from rounding, and from the components left out. */
  rounding: number;
  truncation: number;
  bits: Record<Side, number>;
}

type Forecaster = (step: number) => Forecast;

/** If `choosesEnd`, the components stop where they are no longer worth their bits. */
export async function forecaster(
  from: Decomposition,
  first: number,
  end: number,
  choosesEnd: boolean,
): Promise<Forecaster> {
  const factors = from.factors(first, end);
  const { rank } = factors;
  const samples = await Promise.all(
    SIDES.map(async (side) => {
      const { regions, share } = samplesOfTable(
        factors,
        side,
        sampledFor(countOf(from.unfolding.shape)),
      );
      const read = await Promise.all(
        regions.map(async (region) => ({ region, floats: await factors.read(side, region) })),
      );
      return { side, share, read };
    }),
  );

  return (step) => {
    const [coefficients, basis] = samples.map(({ side, share, read }) => {
      const tally = { errors: new Float64Array(rank), bits: new Float64Array(rank) };
      for (const { region, floats } of read)
        count(
          toSteps(floats.slice(), from, side, region, { first, end, step }),
          factors.unfolding.parts,
          1 / share,
          tally,
        );
      return tally;
    }) as [Tally, Tally];
    const energies = from.spectrum.energies.slice(first, end);
    const errors = energies.map((energy, k) =>
      coefficients.bits[k]! > 0
        ? Math.min(energy, (coefficients.errors[k]! + basis.errors[k]!) * step ** 2)
        : energy,
    );
    let kept = choosesEnd ? 1 : rank;
    for (let k = kept, lead = 0; k < rank; k++) {
      lead +=
        energies[k]! -
        errors[k]! -
        BIT_PRICE * step ** 2 * (coefficients.bits[k]! + basis.bits[k]!);
      if (lead > 0) [kept, lead] = [k + 1, 0];
    }
    const bitsIn = ({ bits }: Tally) => sum([...bits.subarray(0, kept)]);
    return {
      first,
      end: first + kept,
      step,
      rounding: sum(errors.slice(0, kept)),
      truncation: errorAt(from.spectrum, first + kept),
      bits: { coefficients: bitsIn(coefficients), basis: bitsIn(basis) },
    };
  };
}

/** For each component. */
interface Tally {
  errors: Float64Array;
  bits: Float64Array;
}

/** A smooth component is stored as differences. */
function count(exact: Float32Array, parts: number, weight: number, { errors, bits }: Tally): void {
  const rounded = exact.slice();
  const kept = roundColumns(rounded, errors.length);
  for (let k = 0, i = 0; k < errors.length; k++) {
    let error = 0,
      plain = 0,
      differenced = 0;
    for (let column = 0; column < kept.length; column++, i++) {
      error += (exact[i]! - rounded[i]!) ** 2;
      if (k >= kept[column]!) continue;
      plain += bitsOf(Math.abs(rounded[i]!));
      differenced += bitsOf(Math.abs(rounded[i]! - (column < parts ? 0 : rounded[i - parts]!)));
    }
    errors[k]! += weight * error;
    bits[k]! += weight * Math.min(plain, differenced);
  }
}
