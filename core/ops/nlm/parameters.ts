import { noiseParameters, strengthOf } from '../../noise/parameters';
import { between, oddBetween, onOff, orWord, positive } from '../parameters';

export const parameters = {
  strength: strengthOf('Multiplies h: more is smoother, less keeps more grain'),
  ...noiseParameters,
  patch: oddBetween(1, 31, {
    label: 'Patch',
    unit: 'px',
    help: 'The side of the squares that are compared',
  }),
  patchSigma: between(0.1, 100, {
    label: 'Patch σ',
    unit: 'px',
    help: "The width of the Gaussian that weighs a patch's pixels",
  }),
  search: orWord(
    'all',
    oddBetween(1, 1001, {
      label: 'Search',
      unit: 'px',
      help: 'The side of the square searched for like patches',
    }),
  ),
  h: positive({
    label: 'Classic h',
    unset: 'off',
    unit: 'levels',
    help: "Uses the classic formula with this h, in the file's units, and no noise estimate",
  }),
  volume: onOff({
    label: 'Volume',
    help: 'Compares cubes across neighbouring Z planes, for MRI and confocal stacks',
  }),
};
