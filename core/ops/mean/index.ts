// The box mean: each sample becomes the mean of those in a box around it that are inside the array and
// not missing.
//
// The sums are float32 and only ever add samples of the box itself, so nothing drifts, and an outlier
// reaches no further than its box. The cost for each sample is bounded, however wide the box.

import { type ArrayInfo, AXES, type Axis, lengthOf, requireKnownAxes } from '../../array/info';
import type { PerAxis } from '../../array/region';
import type { LocalOperation, Resolution } from '../operation';
import { oddPerAxis, perAxisOf, type Values } from '../parameters';
import type { Settings } from './plan';
import { runMean, scratchFor } from './run';

const parameters = {
  size: oddPerAxis({
    label: 'Size',
    unit: 'samples',
    help: 'The side of the box: one for all of T, Z, Y and X, or one for each axis to be averaged',
    default: 3,
    slider: { min: 1, max: 31, step: 2 },
  }),
};

/** One number is for every axis along which neighbours are alike: not channels, nor diffusion directions. */
function sidesFor(
  size: NonNullable<Values<typeof parameters>['size']>,
  info: ArrayInfo,
): PerAxis<number> {
  if (typeof size === 'number') return { T: info.diffusion ? 1 : size, Z: size, Y: size, X: size };
  const sides = perAxisOf(size);
  const absent = AXES.find((axis) => sides[axis]! > 1 && !info.axes.includes(axis));
  if (absent)
    throw new Error(
      `it has no ${absent} axis, only ${info.listed}; leave ${absent} out of the size, or rename the axes (--axes)`,
    );
  return sides;
}

function resolve({ size = 3 }: Values<typeof parameters>, info: ArrayInfo): Resolution<Settings> {
  requireKnownAxes(info);
  const wanted = sidesFor(size, info);
  const sideOf = (axis: Axis) => wanted[axis] ?? 1;
  const axes = [...info.axes] as Axis[];
  const sides = axes.map((axis) => Math.min(sideOf(axis), 2 * lengthOf(info, axis) - 1));
  const shown = AXES.filter((axis) => axes.includes(axis) && (axis !== 'C' || sideOf(axis) > 1));
  return {
    settings: { axes: info.axes, shape: info.shape, sides },
    used: { size: shown.map((axis) => `${axis}=${sideOf(axis)}`).join(',') },
    notes:
      info.diffusion && info.axes.includes('T') && typeof size === 'number'
        ? ['it is a diffusion series, so its volumes are not mixed; to mix them, give a side for T']
        : [],
  };
}

export const mean: LocalOperation<typeof parameters, Settings> = {
  id: 'mean',
  title: 'Mean filter',
  summary: 'Smooth by averaging over a box in up to four dimensions',
  parameters,
  resolve,
  halo: ({ axes, sides }) => Object.fromEntries(sides.map((side, i) => [axes[i], (side - 1) / 2])),
  work: () => 1,
  scratch: scratchFor,
  run: runMean,
};
