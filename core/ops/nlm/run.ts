import noiseSource from '../../../shaders/lib/noise.wgsl?raw';
import finishSource from '../../../shaders/nlm/finish.wgsl?raw';
import weighSource from '../../../shaders/nlm/weigh.wgsl?raw';
import { countOf, lengthOf } from '../../array/info';
import { cornerOf, type Region } from '../../array/region';
import { clamp } from '../../clamp';
import { groupsFor, type Job } from '../../gpu/job';
import { itemKernel, offsetOf, sizeOf, stridesOf, type Tensor } from '../../gpu/tensor';
import { curveFor } from '../../noise/curve';
import { filterChannels } from '../channels';
import { planWork, sumsBytes } from './plan';
import type { Filter, Settings } from './settings';

const WEIGH = { name: 'nlm weigh', source: noiseSource + weighSource };
const FINISH = itemKernel('nlm finish', noiseSource + finishSource);

export function runNlm(
  job: Job,
  input: Tensor,
  region: Region,
  settings: Settings,
): Promise<Tensor> {
  const sums = job.buffer(sumsBytes(settings, { ...input, shape: region.shape }, job.gpu.info));
  return filterChannels(job, input, region, settings.filters, (filter, output) =>
    runFilter(job, { input, region, sums, output }, filter, settings),
  );
}

interface Operands {
  input: Tensor;
  region: Region;
  sums: GPUBuffer;
  output: Tensor;
}

async function runFilter(
  job: Job,
  { input, region, sums, output }: Operands,
  filter: Filter,
  settings: Settings,
): Promise<void> {
  const { searchRadius, firstChannel, components } = filter;
  const { block, slices, passes, offsetsPerGroup } = planWork(filter, settings, job.gpu.info);
  const [width, height, ...stack] = sizeOf(output);
  const { X, Y, Z, T } = cornerOf(input.axes, region);
  const groups = [Math.ceil(width / block.TILE_WIDTH), Math.ceil(height / block.ROWS)];
  const curve = curveFor(filter, input);
  const pixel = { ...curve.constants, COMPONENTS: components, Sums: `vec${components + 1}f` };
  const componentStride = (tensor: Tensor) => (filter.channels > 1 ? offsetOf(tensor, 1) : 1);

  // A power of two, so that scaling is exact. It puts the unit near 2^−44: far enough below LARGEST
  // for samples of 2^30 units, and with its square far enough above the smallest float.
  const unit = filter.unit * input.scale;
  const gain = 2 ** clamp(-44 - Math.round(Math.log2(unit)), -80, 60);

  for (let pass = 0; pass < passes; pass++) {
    await job.run(WEIGH, {
      constants: {
        ...pixel,
        ...block,
        FLOATS: components * (curve.constants.BENT ? 2 : 1),
        MIRROR: filter.mirror,
        HAS_ALPHA: input.alpha,
        SOFTWARE: job.gpu.info.software,
      },
      params: {
        ...curve.params,
        strides: stridesOf(input),
        inputSize: sizeOf(input),
        corner: [X, Y, Z, T],
        size: [width, height],
        groups,
        stack,
        inputOffset: offsetOf(input, firstChannel),
        componentStride: componentStride(input),
        alphaOffset: offsetOf(input, lengthOf(input, 'C') - 1),
        searchRadius,
        firstPhase: pass * slices,
        phases: passes * slices,
        gain,
        patchFalloff: 0.5 / filter.patchSigma ** 2,
        falloff: Math.min(Math.LOG2E / (unit * gain) ** 2, 2 ** 100),
        bias: Math.LOG2E * filter.bias,
      },
      buffers: [input.buffer, sums],
      groups: countOf([...groups, ...stack, slices]),
      groupCost: offsetsPerGroup,
    });
  }

  await job.run(FINISH, {
    constants: pixel,
    params: {
      ...curve.params,
      size: sizeOf(output),
      inputStrides: stridesOf(input),
      outputStrides: stridesOf(output),
      componentStrides: [componentStride(input), componentStride(output)],
      inputOffset: offsetOf(input, firstChannel, region.start),
      outputOffset: offsetOf(output, firstChannel),
      slices,
      gain,
    },
    buffers: [input.buffer, sums, output.buffer],
    groups: groupsFor(countOf(sizeOf(output))),
  });
}
