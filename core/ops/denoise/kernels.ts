import blur from '../../../shaders/denoise/blur.wgsl?raw';
import finish from '../../../shaders/denoise/finish.wgsl?raw';
import gather from '../../../shaders/denoise/gather.wgsl?raw';
import match from '../../../shaders/denoise/match.wgsl?raw';
import notice from '../../../shaders/denoise/notice.wgsl?raw';
import pilot from '../../../shaders/denoise/pilot.wgsl?raw';
import pixels from '../../../shaders/denoise/pixels.wgsl?raw';
import planes from '../../../shaders/denoise/planes.wgsl?raw';
import prepare from '../../../shaders/denoise/prepare.wgsl?raw';
import shrink from '../../../shaders/denoise/shrink.wgsl?raw';
import window from '../../../shaders/denoise/window.wgsl?raw';
import noise from '../../../shaders/lib/noise.wgsl?raw';
import type { Kernel } from '../../gpu/program';
import { itemKernel } from '../../gpu/tensor';
import type { Stage } from './stages';

const overPlanes = (name: string, source: string) => itemKernel(`denoise ${name}`, planes + source);

export const PREPARE = overPlanes('prepare', noise + pixels + prepare);
export const MATCH = overPlanes('match', match);
export const GATHER = overPlanes('gather', window + gather);
export const NOTICE = overPlanes('notice', blur + notice);
export const PILOT = overPlanes('pilot', blur + pilot);
export const FINISH = overPlanes('finish', noise + pixels + finish);

/** Rounding leaves specks where a basis has zeros, which the kernel skips. */
const matrix = (name: string, rows: number[][]) =>
  `const ${name} = array(${rows.flat().map((value) => value.toFixed(10))});\n`;

export const shrinkKernel = ({ basis, group }: Stage): Kernel => ({
  name: `denoise shrink ${group}`,
  source: matrix('FORWARD', basis.forward) + matrix('INVERSE', basis.inverse) + window + shrink,
});
