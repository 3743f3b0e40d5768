// The kernels in `shaders/noise`, which work on planes of stabilised values.

import curveSource from '../../shaders/noise/curve.wgsl?raw';
import pixelsSource from '../../shaders/noise/pixels.wgsl?raw';
import planesSource from '../../shaders/noise/planes.wgsl?raw';
import { lengthOf } from '../array/info';
import type { Region } from '../array/region';
import { isComplex } from '../array/samples';
import { itemKernel, offsetOf, pixelAt, sizeOf, stridesOf, type Tensor } from '../gpu/tensor';
import { type Curve, curveFor } from './curve';
import type { Group } from './model';

export const planesKernel = (name: string, source: string) =>
  itemKernel(name, planesSource + source);

/** One that also reads the input's pixels, and takes `pixelsFor`. */
export const pixelsKernel = (name: string, source: string) =>
  planesKernel(name, curveSource + pixelsSource + source);

/** The planes cover `area` of the input. A complex channel has both parts in them, or else only `part`. */
export function pixelsFor(
  group: Group & { curve?: Curve },
  input: Tensor,
  area: Region,
  output: Tensor,
  part?: number,
) {
  const { firstChannel, channels } = group;
  const isPaired = isComplex(input.dtype) && part === undefined;
  const curve = curveFor(group, input);
  const first = offsetOf(input, firstChannel, area.start);
  const start = output.origin.map((at, i) => at - input.origin[i]! - area.start[i]!);
  return {
    constants: { ...curve.constants, COMPONENTS: isPaired ? 2 : channels, HAS_ALPHA: input.alpha },
    params: {
      ...curve.params,
      size: sizeOf({ ...input, shape: area.shape }),
      outputSize: sizeOf(output),
      corner: pixelAt(input.axes, start),
      inputStrides: stridesOf(input),
      outputStrides: stridesOf(output),
      componentStrides: isPaired ? [1, 1] : [offsetOf(input, 1), offsetOf(output, 1)],
      inputOffset: first + (part ?? 0),
      outputOffset: offsetOf(output, firstChannel) + (part ?? 0),
      otherPartOffset: first + Number(isComplex(input.dtype) && part === 0),
      alphaOffset: offsetOf(input, lengthOf(input, 'C') - 1, area.start),
    },
  };
}
