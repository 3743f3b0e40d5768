import finishSource from '../../../shaders/nlm/finish.wgsl?raw';
import restoreSource from '../../../shaders/nlm/restore.wgsl?raw';
import weighSource from '../../../shaders/nlm/weigh.wgsl?raw';
import blurSource from '../../../shaders/noise/blur.wgsl?raw';
import curveSource from '../../../shaders/noise/curve.wgsl?raw';
import { countOf, lengthOf } from '../../array/info';
import { cornerOf, grow, type Region } from '../../array/region';
import { clamp } from '../../clamp';
import { groupsFor, type Job } from '../../gpu/job';
import { itemKernel, offsetOf, sizeOf, stridesOf, type Tensor } from '../../gpu/tensor';
import { curveFor } from '../../noise/curve';
import { pixelsFor, pixelsKernel } from '../../noise/planes';
import { noticeSpots, RESTORING, SPOT_HALO } from '../../noise/spots';
import { filterChannels } from '../channels';
import { planWork, scratchFor } from './plan';
import type { Filter, Settings } from './settings';

const WEIGH = { name: 'nlm weigh', source: curveSource + weighSource };
const FINISH = itemKernel('nlm finish', curveSource + finishSource);
const RESTORE = pixelsKernel('nlm restore', blurSource + restoreSource);

export function runNlm(
  job: Job,
  input: Tensor,
  region: Region,
  settings: Settings,
): Promise<Tensor> {
  const scratch = scratchFor(settings, input, { ...input, shape: region.shape }, job.gpu.info);
  const [sums, removed, spots] = scratch.map((bytes) => job.buffer(bytes));
  return filterChannels(job, input, region, settings.filters, async (filter, output) => {
    const { curve, spotGrain, components } = filter;
    if (!curve || !spotGrain) {
      const placed = {
        outputStrides: stridesOf(output),
        outputOffset: offsetOf(output, filter.firstChannel),
      };
      const target = {
        ...placed,
        buffer: output.buffer,
        componentStride: componentStrideOf(filter, output),
      };
      return runFilter(job, { input, region, sums: sums!, target }, filter, settings);
    }

    const area = grow(region, { Y: SPOT_HALO, X: SPOT_HALO }, input);
    const { constants, params } = pixelsFor({ ...filter, curve }, input, area, output);
    const { size } = params;
    const outputStrides = size.map((_, i) => countOf(size.slice(0, i)));
    const target = {
      outputStrides,
      outputOffset: 0,
      buffer: removed!,
      componentStride: countOf(size),
    };
    await runFilter(job, { input, region: area, sums: sums!, target }, filter, settings);
    await noticeSpots(job, size, Array(components).fill(spotGrain), removed!, spots!);
    await job.run(RESTORE, {
      constants: { ...constants, ...RESTORING },
      params,
      buffers: [input.buffer, removed!, spots!, output.buffer],
      groups: groupsFor(countOf(sizeOf(output))),
    });
  });
}

const componentStrideOf = ({ channels }: Filter, tensor: Tensor): number =>
  channels > 1 ? offsetOf(tensor, 1) : 1;

interface Operands {
  input: Tensor;
  region: Region;
  sums: GPUBuffer;
  target: {
    buffer: GPUBuffer;
    outputStrides: number[];
    outputOffset: number;
    componentStride: number;
  };
}

async function runFilter(
  job: Job,
  { input, region, sums, target: { buffer, componentStride, ...placed } }: Operands,
  filter: Filter,
  settings: Settings,
): Promise<void> {
  const { searchRadius, firstChannel, components } = filter;
  const { block, slices, passes, offsetsPerGroup } = planWork(filter, settings, job.gpu.info);
  const size = sizeOf({ ...input, shape: region.shape });
  const [width, height, ...stack] = size;
  const { X, Y, Z, T } = cornerOf(input.axes, region);
  const groups = [Math.ceil(width / block.TILE_WIDTH), Math.ceil(height / block.ROWS)];
  const curve = curveFor(filter, input);
  const pixel = { ...curve.constants, COMPONENTS: components, Sums: `vec${components + 1}f` };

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
        componentStride: componentStrideOf(filter, input),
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
    constants: { ...pixel, SPOTS: Boolean(filter.spotGrain) },
    params: {
      ...curve.params,
      ...placed,
      size,
      inputStrides: stridesOf(input),
      componentStrides: [componentStrideOf(filter, input), componentStride],
      inputOffset: offsetOf(input, firstChannel, region.start),
      slices,
      gain,
    },
    buffers: [input.buffer, sums, buffer],
    groups: groupsFor(countOf(size)),
  });
}
