import finish from '../../../shaders/denoise/finish.wgsl?raw';
import gather from '../../../shaders/denoise/gather.wgsl?raw';
import match from '../../../shaders/denoise/match.wgsl?raw';
import pilot from '../../../shaders/denoise/pilot.wgsl?raw';
import prepare from '../../../shaders/denoise/prepare.wgsl?raw';
import shortfall from '../../../shaders/denoise/shortfall.wgsl?raw';
import shrink from '../../../shaders/denoise/shrink.wgsl?raw';
import split from '../../../shaders/denoise/split.wgsl?raw';
import transforms from '../../../shaders/denoise/transforms.wgsl?raw';
import window from '../../../shaders/denoise/window.wgsl?raw';
import blur from '../../../shaders/noise/blur.wgsl?raw';
import curve from '../../../shaders/noise/curve.wgsl?raw';
import type { Kernel } from '../../gpu/program';
import { pixelsKernel, planesKernel } from '../../noise/planes';
import type { Basis } from './bases';

export const PREPARE = pixelsKernel('denoise prepare', prepare);
export const MATCH = planesKernel('denoise match', match);
export const GATHER = planesKernel('denoise gather', window + gather);
export const PILOT = planesKernel('denoise pilot', blur + pilot);
export const SHORTFALL = planesKernel('denoise shortfall', curve + split + shortfall);
export const FINISH = pixelsKernel('denoise finish', split + finish);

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
