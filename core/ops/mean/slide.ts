// The cores of wide windows are made of whole blocks, and the sums over those are the same problem again,
// on lines that are several times shorter. So the cost does not grow with the width, and nothing is subtracted.

import source from '../../../shaders/mean/slide.wgsl?raw';
import { groupsFor } from '../../gpu/job';
import type { Tensor } from '../../gpu/tensor';
import { gainFor, linesOf, type Passage, passKernel } from './passage';
import type { SlidePass } from './plan';

const SLIDE = passKernel('mean slide', source);

/** Up to here it is quicker to add a core's samples one by one. */
const WIDEST_DIRECT = 63;

/** `origin` is the index of their first value, counted from the array's own start. */
interface Lines {
  buffer: GPUBuffer;
  origin: number;
  length: number;
}

const modulo = (value: number, period: number): number => ((value % period) + period) % period;

export function runSlide(
  { job, input, output, sides, foundGap }: Passage,
  pass: SlidePass,
): Promise<void> {
  const { first: axis, run } = pass;
  const { params, lines } = linesOf(input, pass);
  const newLines = (origin: number, length: number): Lines => ({
    buffer: job.buffer(4 * params.outer * length * params.inner),
    origin,
    length,
  });
  const launch = (
    from: Lines,
    to: Lines,
    RUN: number,
    values: Record<string, number>,
    cores = from,
  ) =>
    job.run(SLIDE, {
      constants: { RUN },
      params: {
        ...params,
        inputLength: from.length,
        length: to.length,
        lead: 0,
        covered: 0,
        isMean: 0,
        ...values,
      },
      buffers: [from.buffer, to.buffer, foundGap, cores.buffer],
      groups: groupsFor(lines * values.runs!),
      groupCost: 2 * RUN + values.width! - (values.covered ?? 0),
    });

  /** `to` is indexed by where each window starts. */
  const slide = async (from: Lines, to: Lines, width: number, isMean: number): Promise<void> => {
    const RUN = width < run ? 1 : run;
    const lead = modulo(to.origin - 1, RUN);
    const [runs, anchor] = [Math.ceil((lead + to.length) / RUN), to.origin - lead + RUN - 1];
    const anchors = {
      firstAnchor: anchor - from.origin,
      spacing: RUN,
      gain: isMean ? gainFor(width) : 1,
    };
    const windows = { ...anchors, runs, lead, width, isMean };
    if (width <= WIDEST_DIRECT) return launch(from, to, RUN, windows);

    const blocks = Math.floor((width - run + 1) / run);
    const [sums, cores] = [newLines(anchor / run, runs + blocks - 1), newLines(anchor / run, runs)];
    await launch(from, sums, 1, { ...anchors, runs: sums.length, width: run });
    await slide(sums, cores, blocks, 0);
    await launch(from, to, RUN, { ...windows, covered: blocks * run }, cores);
  };

  const width = sides[axis]!;
  const shifted = ({ buffer, origin, shape }: Tensor, by: number): Lines => ({
    buffer,
    origin: origin[axis]! - by,
    length: shape[axis]!,
  });
  return job.scope(() => slide(shifted(input, 0), shifted(output, (width - 1) / 2), width, 1));
}
