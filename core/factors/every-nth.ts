import { decimated } from '../array/decimate';
import { type Region, tileCounts } from '../array/region';
import { type Factors, floatTypeOf, ofComponents } from './factors';
import type { Rebuilding } from './rebuild';

/** Every `step`th pixel of the same array, which is far less work. Its cells must span Y and X wholly or not at all. */
export function everyNth(
  { info, factors, original, ...rest }: Rebuilding,
  step: number,
): Rebuilding {
  const stepsOf = (axes: string) => [...axes].map((axis) => ('YX'.includes(axis) ? step : 1));
  const { unfolding, rank } = factors;
  const steps = stepsOf(unfolding.axes);
  const read: Factors['read'] = (side, region) => {
    const whole = ({ start, shape }: Region) =>
      factors.read(side, { start: start.slice(1), shape: shape.slice(1) });
    const dtype = floatTypeOf(unfolding);
    return decimated(whole, dtype, [1, ...steps])(
      ofComponents(region, 0, rank),
    ) as Promise<Float32Array>;
  };
  const fewer = { ...info, shape: tileCounts(info.shape, stepsOf(info.axes)) };
  const [shape, cell] = [tileCounts(unfolding.shape, steps), tileCounts(unfolding.cell, steps)];
  return {
    ...rest,
    info: fewer,
    factors: { ...factors, unfolding: { ...unfolding, shape, cell }, read },
    original: original && {
      info: fewer,
      read: decimated(original.read, original.info.dtype, stepsOf(info.axes)),
    },
  };
}
