import float from '../../../shaders/lib/float.wgsl?raw';
import fillSource from '../../../shaders/mean/fill.wgsl?raw';
import gaps from '../../../shaders/mean/gaps.wgsl?raw';
import mendSource from '../../../shaders/mean/mend.wgsl?raw';
import { countOf, lengthOf } from '../../array/info';
import { type Region, wholeOf } from '../../array/region';
import { isInteger, partsOf } from '../../array/samples';
import type { GpuInfo } from '../../gpu/gpu';
import { groupsFor, type Job } from '../../gpu/job';
import {
  emptyLike,
  itemKernel,
  offsetOf,
  type Tensor,
  tensorBytes,
  type Tile,
} from '../../gpu/tensor';
import { runBox } from './box';
import { type Pass, passesFor, type Settings } from './plan';
import { runSlide } from './slide';

const FILL = itemKernel('mean fill', float + gaps + fillSource);
const MEND = itemKernel('mean mend', float + gaps + mendSource);

const mayHaveGaps = ({ alpha, dtype }: Tile): boolean => alpha || !isInteger(dtype);

/** A pass crops the halo from its own axes only. */
const croppedBy = ({ first, end }: Pass, whole: number[], part: number[]): number[] =>
  whole.map((each, i) => (i >= first && i < end ? part[i]! : each));

/** Most tiles have no gaps, so the mean is first taken as if this one had none. */
export async function runMean(
  job: Job,
  input: Tensor,
  region: Region,
  settings: Settings,
): Promise<Tensor> {
  const passes = passesFor(settings, partsOf(input.dtype), job.gpu.info.software);
  if (passes.length === 0) return input;
  const foundGap = job.buffer(4);
  const average = (from: Tensor, to: Tensor) =>
    job.scope(async () => {
      for (const pass of passes) {
        const start = croppedBy(pass, wholeOf(from.shape).start, region.start);
        const shape = croppedBy(pass, from.shape, region.shape);
        const output = pass === passes.at(-1) ? to : emptyLike(job, from, { start, shape });
        const passage = { job, input: from, output, sides: settings.sides, foundGap };
        await (pass.kernel === 'box' ? runBox(passage, pass) : runSlide(passage, pass));
        from = output;
      }
    });

  const means = emptyLike(job, input, region);
  if (!input.alpha) {
    job.clear(foundGap);
    await average(input, means);
    if (!mayHaveGaps(input) || (await job.download(foundGap, 4))[0] === 0) return means;
  }
  await job.scope(() => aroundGaps(job, input, region, means, average));
  return means;
}

/** The mean of the samples present is the mean with 0 in the gaps, over the share of the box that is present. */
async function aroundGaps(
  job: Job,
  input: Tensor,
  region: Region,
  means: Tensor,
  average: (from: Tensor, to: Tensor) => Promise<void>,
): Promise<void> {
  const [filled, shares] = [
    emptyLike(job, input, wholeOf(input.shape)),
    emptyLike(job, input, region),
  ];
  const parts = partsOf(input.dtype);
  const gap = { parts, period: input.alpha ? lengthOf(input, 'C') : 0 };
  const count = countOf(input.shape) * parts;
  for (const [marks, output] of [means, shares].entries()) {
    await job.run(FILL, {
      params: { ...gap, count, marks },
      buffers: [input.buffer, filled.buffer],
      groups: groupsFor(count),
    });
    await average(filled, output);
  }
  const slower = [2, 3, 4, 5];
  await job.run(MEND, {
    params: {
      ...gap,
      inner: region.shape.at(-1)! * parts,
      size: slower.map((back) => region.shape.at(-back) ?? 1),
      inputStrides: slower.map((back) => countOf(input.shape.slice(1 - back)) * parts),
      inputOffset: offsetOf(input, 0, region.start),
    },
    buffers: [input.buffer, shares.buffer, means.buffer],
    groups: groupsFor(countOf(region.shape) * parts),
  });
}

/** The results of all passes but the last, the sums of blocks that wide windows use, and what gaps need. */
export function scratchFor(settings: Settings, input: Tile, output: Tile, gpu: GpuInfo): number[] {
  const buffers = mayHaveGaps(input) ? [tensorBytes(input), tensorBytes(output)] : [];
  const passes = passesFor(settings, partsOf(input.dtype), gpu.software);
  let { shape } = input;
  for (const pass of passes) {
    shape = croppedBy(pass, shape, output.shape);
    const bytes = tensorBytes({ ...input, shape });
    if (pass !== passes.at(-1)) buffers.push(bytes);
    // Each level has a sum and a core for every run, and sums for one more window.
    if (pass.kernel === 'slide')
      buffers.push(
        (bytes * (2 + settings.sides[pass.first]! / shape[pass.first]!)) / (pass.run - 1),
      );
  }
  return buffers;
}
