// What every denoiser can be told of the noise.

import { z } from 'zod';
import { between, onOff, type Parameter, perChannel, type Values } from '../ops/parameters';
import { WHITE } from './grain';

const fold = 'Noise model';

const grain: Parameter<number[]> = {
  fold,
  label: 'Grain',
  help: 'The noise at each scale from fine to coarse, over σ',
  allowed: `${WHITE.length} numbers from 0 to 100, or as many for each channel`,
  schema: z
    .array(z.number().min(0).max(100))
    .refine(({ length }) => length > 0 && length % WHITE.length === 0),
};

export const noiseParameters = {
  sigma: perChannel({
    label: 'Noise σ',
    unit: 'levels',
    help: "The noise's standard deviation, in the file's units. If it is given, nothing is estimated",
  }),
  gain: perChannel({
    fold,
    label: 'Gain',
    unit: 'per photon',
    help: "What each level of brightness adds to the noise's variance. 0 is for even noise",
  }),
  level: perChannel(
    {
      fold,
      label: 'σ holds at',
      unit: 'levels',
      help: 'The brightness at which the noise is σ, if there is a gain',
    },
    -Infinity,
  ),
  grain,
  rician: onOff({
    label: 'Magnitude MRI',
    help: 'Takes the noise as Rician, and removes the floor that it adds to dark areas',
  }),
};

export const strengthOf = (help: string) =>
  between(0.1, 10, {
    label: 'Strength',
    help,
    default: 1,
    slider: { min: 0.1, max: 3, step: 0.05 },
  });

export type NoiseValues = Values<typeof noiseParameters>;

export const noiseConflict = ({ rician, gain }: NoiseValues): string | undefined =>
  rician && [gain].flat().some(Boolean)
    ? 'Rician noise has no gain; give only one of them'
    : undefined;
