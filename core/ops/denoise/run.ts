import { countOf } from '../../array/info';
import { cornerOf, type Region, wholeOf } from '../../array/region';
import { partsOf } from '../../array/samples';
import { groupsFor, type Job } from '../../gpu/job';
import { sizeOf, type Tensor } from '../../gpu/tensor';
import type { Grain } from '../../noise/grain';
import type { GrainyGroup } from '../../noise/model';
import { pixelsFor } from '../../noise/planes';
import { noticeSpots, RESTORING } from '../../noise/spots';
import { filterChannels } from '../channels';
import { FINISH, GATHER, MATCH, PILOT, PREPARE, SHORTFALL, shrinkKernel } from './kernels';
import { type Box, buffersFor, marginsOf, referencesFor, type Settings } from './plan';
import {
  FIRST,
  GROUP,
  NEAR,
  overlapCostOf,
  PLANES,
  REACH,
  SHORTFALL_REACH,
  SECOND,
  type Stage,
  STEP,
  thresholdsOf,
} from './stages';

/** Of a workgroup that shrinks. Twice as many would need over 16 KiB. */
const THREADS = 32;
/** The columns of the search that share their loads. It divides the window's width. */
const ABREAST = 3;
const SHRINK = new Map([FIRST, SECOND].map((stage) => [stage, shrinkKernel(stage.basis)]));

interface Work {
  job: Job;
  input: Tensor;
  output: Tensor;
  settings: Settings;
  buffers: Record<keyof ReturnType<typeof buffersFor>, GPUBuffer>;
}

export function runDenoise(
  job: Job,
  input: Tensor,
  region: Region,
  settings: Settings,
): Promise<Tensor> {
  const buffers = Object.fromEntries(
    Object.entries(buffersFor(settings, input)).map(([name, bytes]) => [name, job.buffer(bytes)]),
  ) as Work['buffers'];
  return filterChannels(job, input, region, settings.groups, async (group, output) => {
    for (let part = 0; part < partsOf(input.dtype); part++)
      await filter({ job, input, output, settings, buffers }, group, part);
  });
}

function boxOf(tensor: Tensor): Box {
  const { X, Y, Z, T } = cornerOf(tensor.axes, { start: tensor.origin, shape: tensor.shape });
  return { start: [X, Y, Z, T], size: sizeOf(tensor) };
}

/** One channel or three, or one part of a complex channel. */
async function filter(work: Work, group: GrainyGroup, part: number): Promise<void> {
  const { job, input, output, settings, buffers } = work;
  const { noisy, removed, spare, pilot, guide } = buffers;
  const [from, to] = [boxOf(input), boxOf(output)];
  const { size } = from;
  const groups = groupsFor(countOf(size));
  const grains = group.grains.map((grain) => grain.map((level) => level * settings.strength));

  const { constants, params } = pixelsFor(group, input, wholeOf(input.shape), output, part);
  const pixels = { constants: { ...constants, SHORTFALL_REACH }, params };
  const margins = marginsOf(settings);
  const references = (margin: number, planes: number) =>
    referencesFor(from, to, { margin, planes }, settings);

  await job.run(PREPARE, { ...pixels, buffers: [input.buffer, noisy], groups });
  await runStage(work, FIRST, references(margins.first, PLANES), grains);
  await noticeSpots(job, size, grains, removed, spare);
  await job.run(PILOT, {
    constants: { COMPONENTS: group.channels, ...RESTORING },
    params: { size },
    buffers: [spare, noisy, removed, pilot, guide],
    groups,
  });
  await runStage(work, SECOND, references(margins.second, 0), grains);
  if (constants.BENT)
    await job.run(SHORTFALL, { ...pixels, buffers: [spare, noisy, removed, pilot], groups });
  await job.run(FINISH, {
    ...pixels,
    buffers: [input.buffer, noisy, removed, spare, pilot, output.buffer],
    groups: groupsFor(countOf(to.size)),
  });
}

/** Leaves in `removed` the noise that it finds. */
async function runStage(
  { job, input, settings: { across }, buffers }: Work,
  stage: Stage,
  references: Box,
  grains: Grain[],
): Promise<void> {
  const { noisy, removed, spare: weights, pilot, guide, matches } = buffers;
  const PILOTED = stage === SECOND;
  const size = sizeOf(input);
  const [width, height, depth, frames] = size;
  const overlapCost = overlapCostOf(stage, grains[0]!);

  await job.run(MATCH, {
    constants: {
      ...{ GROUP, STEP, REACH, NEAR, ABREAST, SPAN: ABREAST + 7 },
      ...{ PLANES: across ? PLANES : 0, ACROSS: across === 'T' ? 3 : 2 },
    },
    params: { size, origin: references.start, references: references.size, overlapCost },
    buffers: [PILOTED ? guide : noisy, matches],
    groups: groupsFor(countOf(references.size)),
    groupCost: 1,
  });
  job.clear(removed);
  job.clear(weights);
  for (const [component, grain] of grains.entries())
    await job.run(SHRINK.get(stage)!, {
      constants: { GROUP, NODES: GROUP - 1, THREADS, PILOTED, VOLUME: Boolean(across) },
      params: {
        thresholds: thresholdsOf(stage, grain).map((energy) => 1 / energy),
        meanLayer: 1 / stage.inMean,
        groups: countOf(references.size),
        rowStride: width,
        planeStride: width * height,
        component: component * countOf(size),
      },
      buffers: [matches, noisy, pilot, removed, weights],
      groups: Math.ceil((countOf(references.size) * GROUP) / THREADS),
      groupCost: 1,
    });
  await job.run(GATHER, {
    params: { size: [width, height, depth, frames * grains.length] },
    buffers: [weights, removed],
    groups: groupsFor(countOf(size) * grains.length),
  });
}
