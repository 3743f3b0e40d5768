// A faint spot is like nothing near it, so a denoiser takes most of it for noise. A matched filter finds it again in
// what was removed.

import blurSource from '../../shaders/noise/blur.wgsl?raw';
import noticeSource from '../../shaders/noise/notice.wgsl?raw';
import { countOf } from '../array/info';
import { groupsFor, type Job } from '../gpu/job';
import { type Grain, varianceAt } from './grain';
import { planesKernel } from './planes';

/** The Gaussian that finds a spot, and the one that a kernel with `blur.wgsl` puts it back with. */
const FINDING = { WIDTH: 1.5, TAPS: 9 };
export const RESTORING = { WIDTH: 1.05, TAPS: 7 };
export const SPOT_HALO = (FINDING.TAPS >> 1) + (RESTORING.TAPS >> 1);
/** In standard deviations of the noise under the first of them. */
const LEVEL = 3.2;

const NOTICE = planesKernel('notice spots', blurSource + noticeSource);

const levelOf = (grain: Grain): number =>
  (LEVEL * Math.sqrt(varianceAt(grain, 0))) / (2 * Math.sqrt(Math.PI) * FINDING.WIDTH);

/** There is a grain for each component of the planes. */
export const noticeSpots = (
  job: Job,
  size: number[],
  grains: Grain[],
  removed: GPUBuffer,
  spots: GPUBuffer,
) =>
  job.run(NOTICE, {
    constants: { COMPONENTS: grains.length, ...FINDING },
    params: { size, levels: [0, 1, 2, 3].map((c) => levelOf(grains[c % grains.length]!)) },
    buffers: [removed, spots],
    groups: groupsFor(countOf(size)),
  });
