// The noise of an array, from what the user has given and what is estimated.

import { type ArrayInfo, signalChannels } from '../array/info';
import { isComplex } from '../array/samples';
import { type Component, quantile, type Survey } from '../array/survey';
import type { Used } from '../ops/operation';
import { oneOrEach } from '../ops/parameters';
import { type Curve, curveOf } from './curve';
import { estimateNoise, type Noise, OPPONENT, opponentGrains, pooled } from './estimate';
import { type Grain, WHITE } from './grain';
import type { NoiseValues } from './parameters';
import { mean, rms } from './spectrum';

/** Colours whose noise differs more than this are a composite of separate channels. */
const MOST_UNEQUAL = 5;
/** Measured grain that is this near to 1 at every scale is white. */
const NEARLY_WHITE = 0.05;

/** Channels that are filtered together. */
export interface Group {
  firstChannel: number;
  channels: 1 | 3;
}

export interface GrainyGroup extends Group {
  curve: Curve;
  /** In the curve's units: of its one channel, or of each of `OPPONENT`. */
  grains: Grain[];
}

export const groupsOf = (info: ArrayInfo, together = info.rgb): Group[] =>
  together
    ? [{ firstChannel: 0, channels: 3 }]
    : Array.from({ length: signalChannels(info) }, (_, firstChannel) => ({
        firstChannel,
        channels: 1,
      }));

const within = <T>(all: T[], { firstChannel, channels }: Group): T[] =>
  all.slice(firstChannel, firstChannel + channels);

function forEachChannel<T>(name: string, given: T[], channels: number): T[] {
  if (given.length === 1) return Array(channels).fill(given[0]);
  if (given.length === channels) return given;
  throw new Error(
    `${name} is given for ${given.length} channels; give it once, or for each channel (${channels})`,
  );
}

/** The σ of a noise at another brightness. */
const sigmaAt = ({ sigma, gain, level }: Noise, at: number): number =>
  sigma && sigma * Math.sqrt(Math.max(1 + (gain / sigma) * ((at - level) / sigma), 0));

function estimated(parts: Component[], given: Partial<Noise>, rician = false): Noise {
  const estimates = parts.map(estimateNoise);
  if (rician) return { sigma: estimates[0]!.ricianSigma, gain: 0, level: 0 };
  const found = { ...estimates[0]!, sigma: rms(estimates.map(({ sigma }) => sigma)) };
  const gain = given.gain ?? (parts.length === 1 ? found.gain : 0);
  // A whole number is shown in full, so it stays the same when the user fixes it.
  const { level = found.sigma >= 1 ? Math.round(found.level) : found.level } = given;
  return { sigma: sigmaAt({ ...found, gain }, level), gain, level };
}

/** Resampling leaves a magnitude a little below zero, but not this often and this far. */
const isSigned = ({ sorted }: Component): boolean =>
  quantile(sorted, 0.05) < -Math.abs(quantile(sorted, 0.99)) / 4;

/** For each channel. */
async function noisesOf(
  values: NoiseValues,
  info: ArrayInfo,
  survey: () => Promise<Survey>,
): Promise<Noise[]> {
  const count = signalChannels(info);
  const [sigmas, gains, levels] = (['sigma', 'gain', 'level'] as const).map((name) =>
    forEachChannel(name, [values[name]].flat(), count),
  );
  if (isComplex(info.dtype) && (values.rician || gains!.some(Boolean)))
    throw new Error(
      `it is complex, and ${values.rician ? 'Rician noise' : 'a gain'} is for real values`,
    );
  if (values.rician && (await survey()).flat().some(isSigned))
    throw new Error(
      'much of it is below zero, so it is not a magnitude; denoise it without Rician noise (--rician)',
    );
  if (values.sigma !== undefined)
    return sigmas!.map((sigma, c) => ({
      sigma: sigma!,
      gain: gains![c] ?? 0,
      level: levels![c] ?? 0,
    }));
  return (await survey())
    .slice(0, count)
    .map((parts, c) => estimated(parts, { gain: gains![c], level: levels![c] }, values.rician));
}

/** Of each channel, or of each of `OPPONENT` relative to its `bases`. */
function measuredGrains(channels: Component[], bases: number[], together: boolean): Grain[] {
  const grains = together
    ? opponentGrains(channels[1]!, channels).map((grain, c) =>
        grain.map((level) => level / bases[c]!),
      )
    : channels.map((channel) => estimateNoise(channel).grain);
  const isWhite = grains.flat().every((level) => Math.abs(level - 1) < NEARLY_WHITE);
  return isWhite ? grains.map(() => WHITE) : grains;
}

/** If `isPlain`, no grain is looked for, and red, green and blue stay together however their noise differs. */
export async function modelOf(
  values: NoiseValues,
  info: ArrayInfo,
  survey: () => Promise<Survey>,
  isPlain = false,
): Promise<{ groups: GrainyGroup[]; used: Used; notes: string[] }> {
  const { sigma, grain, rician = false } = values;
  const noises = await noisesOf(values, info, survey);
  const units = noises.map((noise) => curveOf(noise, false).unit);
  const together = info.rgb && (isPlain || Math.max(...units) < MOST_UNEQUAL * Math.min(...units));

  // What each component would have if the channels' noise were independent.
  const squares = units.map((unit) => (unit / rms(units)) ** 2);
  const bases = together
    ? OPPONENT.map((row) => Math.sqrt(3 * mean(row.map((weight, c) => weight ** 2 * squares[c]!))))
    : units.map(() => 1);
  let grains = units.map(() => WHITE);
  if (grain) grains = forEachChannel('grain', grainsIn(grain), units.length);
  else if (sigma === undefined && !isPlain) {
    const channels = (await survey()).slice(0, units.length).map(([first]) => first!);
    grains = measuredGrains(channels, bases, together);
  }

  const scaled = grains.map((each, c) => each.map((level) => level * bases[c]!));
  const groups = groupsOf(info, together).map((group) => ({
    ...group,
    curve: curveOf(pooled(within(noises, group)), rician),
    grains: within(scaled, group),
  }));
  const each = (name: keyof Noise) => oneOrEach(noises.map((noise) => noise[name]));
  return {
    groups,
    used: {
      sigma: each('sigma'),
      ...(noises.some(({ gain }) => gain > 0) && { gain: each('gain'), level: each('level') }),
      ...(rician && { rician }),
      ...(grains.some((each) => each !== WHITE) && { grain: grains.flat() }),
    },
    notes:
      sigma === undefined && groups.every(({ curve }) => curve.unit === 0)
        ? [
            'no noise was found, so it is unchanged; to filter it anyway, give the noise σ (--sigma)',
          ]
        : [],
  };
}

const grainsIn = (levels: number[]): Grain[] =>
  Array.from({ length: levels.length / WHITE.length }, (_, i) =>
    levels.slice(i * WHITE.length, (i + 1) * WHITE.length),
  );
