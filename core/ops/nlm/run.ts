import finishSource from '../../../shaders/nlm/finish.wgsl?raw';
import restoreSource from '../../../shaders/nlm/restore.wgsl?raw';
import weighSource from '../../../shaders/nlm/weigh.wgsl?raw';
import blurSource from '../../../shaders/noise/blur.wgsl?raw';
import curveSource from '../../../shaders/noise/curve.wgsl?raw';
import { countOf, lengthOf } from '../../array/info';
import type { Region } from '../../array/region';
import { clamp } from '../../clamp';
import { groupsFor, type Job } from '../../gpu/job';
import { itemKernel, offsetOf, pixelAt, sizeOf, type Tensor } from '../../gpu/tensor';
import { pixelsFor, pixelsKernel } from '../../noise/planes';
import { noticeSpots, RESTORING } from '../../noise/spots';
import { filterChannels } from '../channels';
import { planWork, scratchFor, spotAreaOf } from './plan';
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
    const { spotGrain, components } = filter;
    const area = spotGrain ? spotAreaOf(region, input) : region;
    const { constants, params } = pixelsFor(filter, input, area, output);
    const pixels = { constants: { ...constants, Sums: `vec${components + 1}f` }, params };
    const { slices, gain } = await weigh(job, input, area, sums!, pixels, filter, settings);
    await job.run(FINISH, {
      constants: { ...pixels.constants, SPOTS: Boolean(spotGrain) },
      params: { ...params, slices, gain },
      buffers: [input.buffer, sums!, spotGrain ? removed! : output.buffer],
      groups: groupsFor(countOf(params.size)),
    });
    if (!spotGrain) return;

    await noticeSpots(job, params.size, Array(components).fill(spotGrain), removed!, spots!);
    await job.run(RESTORE, {
      constants: { ...constants, ...RESTORING },
      params,
      buffers: [input.buffer, removed!, spots!, output.buffer],
      groups: groupsFor(countOf(sizeOf(output))),
    });
  });
}

/** Leaves an area's sums in `sums`, in so many `slices` and times `gain`. */
async function weigh(
  job: Job,
  input: Tensor,
  area: Region,
  sums: GPUBuffer,
  { constants, params }: ReturnType<typeof pixelsFor>,
  filter: Filter,
  settings: Settings,
) {
  const { block, slices, passes, offsetsPerGroup } = planWork(filter, settings, job.gpu.info);
  const [width, height, ...stack] = params.size;
  const groups = [Math.ceil(width / block.TILE_WIDTH), Math.ceil(height / block.ROWS)];

  // A power of two, so that scaling is exact. It puts the unit near 2^−44: far enough below LARGEST
  // for samples of 2^30 units, and with its square far enough above the smallest float.
  const unit = filter.unit * input.scale;
  const gain = 2 ** clamp(-44 - Math.round(Math.log2(unit)), -80, 60);

  for (let pass = 0; pass < passes; pass++) {
    await job.run(WEIGH, {
      constants: {
        ...constants,
        ...block,
        FLOATS: filter.components * (constants.BENT ? 2 : 1),
        MIRROR: filter.mirror,
        SOFTWARE: job.gpu.info.software,
      },
      params: {
        levels: params.levels,
        curve: params.curve,
        strides: params.inputStrides,
        inputSize: sizeOf(input),
        corner: pixelAt(input.axes, area.start),
        size: [width, height],
        groups,
        stack,
        inputOffset: offsetOf(input, filter.firstChannel),
        componentStride: params.componentStrides[0]!,
        alphaOffset: offsetOf(input, lengthOf(input, 'C') - 1),
        searchRadius: filter.searchRadius,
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
  return { slices, gain };
}
