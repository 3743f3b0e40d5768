// A MAT array has no axes or calibration, so exports put them in a second variable, as JSON.

import { z } from 'zod';
import { affineOf } from '../../array/calibration';
import { areAxes, type ArrayInfo, withAxes } from '../../array/info';
import { usualAxes } from './elements';

export const SIDENOTE = 'stillgrain_info';

const positive = z.number().positive().optional();
const schema = z.object({
  variable: z.string(),
  shape: z.array(z.number()),
  axes: z.string().refine(areAxes),
  named: z.boolean(),
  rgb: z.boolean(),
  alpha: z.boolean(),
  spacing: z.optional(z.object({ X: positive, Y: positive, Z: positive, T: positive })),
  spacingUnit: z.optional(z.string()),
  timeUnit: z.optional(z.string()),
  affine: z.optional(z.array(z.array(z.number()))),
});

/** Nothing if the array alone says as much. */
export function sidenoteFor(info: ArrayInfo, variable: string): string | undefined {
  const { listed: axes, named, rgb, alpha } = info;
  const { spacing, spacingUnit, timeUnit, affine } = info.metadata;
  const isUsual = axes === usualAxes(axes.length) && !(named && axes.length > 2);
  if (isUsual && !spacing && !affine) return undefined;
  const shape = info.shape.toReversed();
  return JSON.stringify({
    variable,
    shape,
    axes,
    named,
    rgb,
    alpha,
    spacing,
    spacingUnit,
    timeUnit,
    affine,
  });
}

/** A note on another variable, or on this one before MATLAB changed its shape, is passed over. */
export function withSidenote(info: ArrayInfo, text: string): ArrayInfo {
  let note;
  try {
    note = schema.parse(JSON.parse(text));
  } catch {
    throw new Error(`its variable ${SIDENOTE} is damaged; remove that`);
  }
  const { variable, shape, axes, named, rgb, alpha, affine, ...calibration } = note;
  if (variable !== info.metadata.variable || String(shape) !== String(info.shape.toReversed()))
    return info;
  const channels = shape[axes.indexOf('C')];
  return {
    ...withAxes(info, axes),
    ...(!named && { named, ambiguous: info.ambiguous }),
    ...(channels === (rgb ? 3 : 1) + Number(alpha) ? { rgb, alpha } : { rgb: false, alpha: false }),
    metadata: { variable, ...calibration, affine: affineOf(affine?.flat() ?? []) },
  };
}
