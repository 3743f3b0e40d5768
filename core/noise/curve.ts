// The values for `shaders/noise/curve.wgsl`.

import { partsOf } from '../array/samples';
import { clamp } from '../clamp';
import type { Tensor } from '../gpu/tensor';
import type { Noise } from './estimate';
import type { Group } from './model';

export interface Curve {
  /** In the file's units, what becomes 0 and what step becomes 1 there. There is no noise if that step is 0. */
  level: number;
  unit: number;
  bend: number;
  rician: boolean;
}

/** Anscombe's offset, in photons. */
const OFFSET = 3 / 8;
/** A gain that bends less than this changes no variance within float32's reach. */
const LEAST_BEND = 1e-6;

export function curveOf({ sigma, gain, level }: Noise, rician: boolean): Curve {
  // A squared magnitude has the variance of photon counts with no read noise.
  if (rician) return { level: 0, unit: sigma, bend: 1 / Math.sqrt(OFFSET), rician };
  const unit = Math.hypot(sigma, Math.sqrt(OFFSET) * gain);
  return { level, unit, bend: gain > LEAST_BEND * unit ? gain / unit : 0, rician };
}

const STRAIGHT: Curve = { level: 0, unit: 1, bend: 0, rician: false };

export function curveFor(
  { firstChannel, curve = STRAIGHT }: Group & { curve?: Curve },
  { centres, scale, dtype }: Tensor,
) {
  const { level, unit, bend, rician } = curve;
  const levelOf = (component: number) =>
    bend > 0 ? (level - (centres?.[firstChannel * partsOf(dtype) + component] ?? 0)) * scale : 0;
  return {
    constants: { BENT: bend > 0, RICIAN: rician },
    params: {
      levels: [0, 1, 2, 3].map(levelOf),
      curve: [clamp(1 / (unit * scale), 2 ** -90, 2 ** 90), bend],
    },
  };
}
