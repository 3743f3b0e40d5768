import blur from '../../../shaders/denoise/blur.wgsl?raw';
import finish from '../../../shaders/denoise/finish.wgsl?raw';
import gather from '../../../shaders/denoise/gather.wgsl?raw';
import match from '../../../shaders/denoise/match.wgsl?raw';
import notice from '../../../shaders/denoise/notice.wgsl?raw';
import pilot from '../../../shaders/denoise/pilot.wgsl?raw';
import pixels from '../../../shaders/denoise/pixels.wgsl?raw';
import planes from '../../../shaders/denoise/planes.wgsl?raw';
import prepare from '../../../shaders/denoise/prepare.wgsl?raw';
import shortfall from '../../../shaders/denoise/shortfall.wgsl?raw';
import shrink from '../../../shaders/denoise/shrink.wgsl?raw';
import split from '../../../shaders/denoise/split.wgsl?raw';
import transforms from '../../../shaders/denoise/transforms.wgsl?raw';
import window from '../../../shaders/denoise/window.wgsl?raw';
import noise from '../../../shaders/lib/noise.wgsl?raw';
import type { Kernel } from '../../gpu/program';
import { itemKernel } from '../../gpu/tensor';
import type { Basis } from './bases';

const overPlanes = (name: string, source: string) => itemKernel(`denoise ${name}`, planes + source);

export const PREPARE = overPlanes('prepare', noise + pixels + prepare);
export const MATCH = overPlanes('match', match);
export const GATHER = overPlanes('gather', window + gather);
export const NOTICE = overPlanes('notice', blur + notice);
export const PILOT = overPlanes('pilot', blur + pilot);
export const SHORTFALL = overPlanes('shortfall', noise + split + shortfall);
export const FINISH = overPlanes('finish', noise + pixels + split + finish);

/** A matrix as a WGSL function of 8 values, with no term for its zeros. */
function product(name: string, rows: number[][]): string {
  const sumOf = (row: number[]) =>
    row.flatMap((weight, i) => (Math.abs(weight) > 1e-9 ? `${weight} * v[${i}]` : [])).join(' + ');
  return `fn ${name}(v: array<f32, 8>) -> array<f32, 8> { return array(${rows.map(sumOf)}); }\n`;
}

export const shrinkKernel = ({ name, forward, inverse }: Basis): Kernel => ({
  name: `denoise shrink ${name}`,
  source: product('forward', forward) + product('inverse', inverse) + transforms + window + shrink,
});
