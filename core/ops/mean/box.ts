import source from '../../../shaders/mean/box.wgsl?raw';
import { countOf } from '../../array/info';
import { clamp } from '../../clamp';
import { GROUP_SIZE } from '../../gpu/job';
import { gainFor, linesOf, type Passage, passKernel } from './passage';
import type { BoxPass, Four } from './plan';

const BOX = passKernel('mean box', source);

/** A march is cut short to make up this many invocations, which fill an H100, but not below one box. */
const [BUSY, MOST_STEPS] = [2 ** 19, 256];

export function runBox(
  { job, input, output, sides: all, foundGap }: Passage,
  pass: BoxPass,
): Promise<void> {
  const { roles, blocks } = pass;
  const pick = (values: number[], otherwise: number) =>
    roles.map((axis) => values[axis] ?? otherwise) as Four;
  const [sides, inputSize, size] = [pick(all, 1), pick(input.shape, 1), pick(output.shape, 1)];
  const [[SIDE_A, SIDE_B, SIDE_C, SIDE_M], [, BLOCK_B, BLOCK_C, BLOCK_M]] = [sides, blocks];
  const origin = pick(output.origin, 0);
  const start = pick(input.origin, 0).map((at, i) => origin[i]! - at);

  // Along A there is an invocation for each input. The other blocks are anchored to the array.
  const lead = origin.map((at, i) => at % blocks[i]!).with(0, start[0]!);
  const counts = blocks
    .map((block, i) => Math.ceil((lead[i]! + size[i]!) / block))
    .with(0, inputSize[0]);
  const { params, lines } = linesOf(input, pass);
  const [abreast, allSteps] = [lines * countOf(counts.slice(0, 3)), counts[3]!];
  const longest = clamp((allSteps * abreast) / BUSY, SIDE_M / BLOCK_M, MOST_STEPS);
  const marches = Math.min(allSteps, Math.ceil(allSteps / longest));
  const steps = Math.ceil(allSteps / marches);
  const margin = ((SIDE_A - 1) / 2) * params.inner;

  return job.run(BOX, {
    constants: {
      ...{ SIDE_A, SIDE_B, SIDE_C, SIDE_M, BLOCK_B, BLOCK_C, BLOCK_M, CELLS: countOf(blocks) },
      ...{ SPAN_B: BLOCK_B + SIDE_B - 1, SPAN_C: BLOCK_C + SIDE_C - 1, CARRIED: SIDE_M - 1 },
    },
    params: {
      ...{ ...params, inputSize, size, lead, margin, blocks: counts.with(3, marches) },
      march: steps * BLOCK_M,
      corner: start.map((at, i) => at - (sides[i]! - 1) / 2),
      gain: gainFor(countOf(sides)),
    },
    buffers: [input.buffer, output.buffer, foundGap],
    groups: Math.ceil((abreast * marches) / (GROUP_SIZE - 2 * margin)),
    groupCost: steps + SIDE_M / BLOCK_M,
  });
}
