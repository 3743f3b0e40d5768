import { countOf, type Layout } from '../../array/info';
import { grow, type Region } from '../../array/region';
import { partsOf } from '../../array/samples';
import type { GpuInfo } from '../../gpu/gpu';
import { sizeOf, type Tile } from '../../gpu/tensor';
import { SPOT_HALO } from '../../noise/spots';
import { middleOf } from '../../recipe/tile-search';
import type { Filter, Settings } from './settings';

// On an H100 at 2048², patch 7: 8 rows × 64 invocations took 2.77 ms, 16 × 32 took 2.70 ms and
// 16 × 128 took 2.88 ms. The first compiles fastest and is the best for colour. For a 256³ volume, patch 3,
// it took 11.8 ms, against 16.5 ms for 4 × 64 and 18.2 ms for 16 × 64.
const ROWS = 8;
/** Enough workgroups to fill an H100 twice. A smaller array splits its search to make up the number. */
const BUSY_GROUPS = 4096;
/** Keeps a workgroup's run short, and float32 sums accurate however large the window is. */
const MOST_OFFSETS_PER_PASS = 2048;

/** The shape of `weigh.wgsl`'s workgroup. It needs under 16 KiB of workgroup memory. */
function blockFor(patch: number, volume: boolean) {
  const radius = (patch - 1) / 2;
  const threads = radius <= 4 ? 64 : 96;
  const narrow = radius === 1;
  const runsPerRow = threads / ROWS;
  // An odd run, with this pitch, puts 32 neighbouring invocations on 32 different memory banks.
  const run = (Math.floor((threads - 2 * radius) / runsPerRow) - 1) | 1;
  return {
    THREADS: threads,
    RADIUS: radius,
    VOLUME: volume,
    DEPTH: volume ? patch : 1,
    MIDDLE: volume ? radius : 0,
    ROWS,
    RUN: run,
    PITCH: threads + 32 / ROWS,
    TILE_WIDTH: narrow ? threads - 2 : run * runsPerRow,
    NARROW: narrow,
    COLUMN: ROWS + 2 * radius,
    ROW: run + 2 * radius,
  };
}

/** How one filter's search is divided: into `slices` side by side, times `passes` one after another. */
export function planWork(
  { patch, searchRadius, mirror }: Filter,
  { size, volume }: Settings,
  gpu: GpuInfo,
) {
  const block = blockFor(patch, volume);
  const [width, height, slabs, frames] = size;
  const side = 2 * searchRadius + 1;
  const planes = volume ? Math.min(side, slabs) : 1;
  const columns = planes * (mirror ? side : Math.min(side, width + block.TILE_WIDTH));
  const rows = mirror ? side : Math.min(side, height + ROWS);
  const groups = Math.ceil(width / block.TILE_WIDTH) * Math.ceil(height / ROWS) * slabs * frames;
  const columnsPerSlice = gpu.software
    ? columns
    : Math.ceil(columns / Math.ceil(BUSY_GROUPS / groups));
  const passes = Math.ceil(columnsPerSlice / Math.max(1, Math.floor(MOST_OFFSETS_PER_PASS / rows)));
  return {
    block,
    slices: Math.ceil(columns / columnsPerSlice),
    passes,
    offsetsPerGroup: Math.ceil(columnsPerSlice / passes) * rows,
  };
}

/** In each slice, a pixel has a vec2 of sums if grey, and a vec3 or vec4 otherwise. */
const sumsBytes = (settings: Settings, output: Tile, gpu: GpuInfo): number =>
  countOf(sizeOf(output)) *
  settings.filters.reduce(
    (most, filter) =>
      Math.max(most, planWork(filter, settings, gpu).slices * (filter.components === 1 ? 8 : 16)),
    0,
  );

/** What is filtered in order to put back the spots of a region. */
export const spotAreaOf = (region: Region, input: Layout): Region =>
  grow(region, { Y: SPOT_HALO, X: SPOT_HALO }, input);

/** The bytes of the sums, and to put spots back, those of what was removed and of the spots in it. */
export function scratchFor(settings: Settings, input: Tile, output: Tile, gpu: GpuInfo): number[] {
  if (!settings.filters.some(({ spotGrain }) => spotGrain))
    return [sumsBytes(settings, output, gpu)];
  const area = { ...output, shape: spotAreaOf(middleOf(input.shape, output.shape), input).shape };
  const planes = 4 * partsOf(area.dtype) * countOf(sizeOf(area));
  return [sumsBytes(settings, area, gpu), 2 * planes, planes];
}
