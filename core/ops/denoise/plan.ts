import { countOf } from '../../array/info';
import { sizeOf, type Tile } from '../../gpu/tensor';
import type { GrainyGroup } from '../../noise/model';
import { SIDE } from './bases';
import { GROUP, marginsFor, PLANES, REACH, STEP } from './stages';

export interface Settings {
  /** A channel in none of them passes through. */
  groups: GrainyGroup[];
  strength: number;
  /** The axis along which patches are also matched. */
  across?: 'Z' | 'T';
}

/** A box of pixels, in X, Y, Z and T. */
export interface Box {
  start: number[];
  size: number[];
}

export const marginsOf = ({ groups }: Settings) =>
  marginsFor(groups.some(({ curve }) => curve.bend > 0));

/**
 * The reference patches whose groups may reach the output or `margin` around it, and `planes` more planes. They lie
 * on a grid that starts at the array's corner, whatever the tile.
 */
export function referencesFor(
  input: Box,
  output: Box,
  { margin, planes }: { margin: number; planes: number },
  { across }: Settings,
): Box {
  const spans = [...'XYZT'].map((axis, i) => {
    const [from, to] = [output.start[i]!, output.start[i]! + output.size[i]! - 1];
    const [lowest, end] = [input.start[i]!, input.start[i]! + input.size[i]!];
    if (i > 1) {
      const more = axis === across ? planes : 0;
      const first = Math.max(from - more, lowest);
      return [first - lowest, Math.min(to + more + 1, end) - first];
    }
    const first = Math.ceil(Math.max(from - margin - REACH - SIDE + 1, lowest) / STEP);
    // The array's last reference is moved in to lie against its edge.
    const reached = to + margin + REACH;
    const last =
      reached >= end - SIDE ? Math.ceil((end - SIDE) / STEP) : Math.floor(reached / STEP);
    return [first * STEP - lowest, last - first + 1];
  });
  return { start: spans.map(([start]) => start!), size: spans.map(([, count]) => count!) };
}

export function haloOf(settings: Settings) {
  const { input } = marginsOf(settings);
  return { Y: input, X: input, ...(settings.across && { [settings.across]: 2 * PLANES }) };
}

/** The bytes of each buffer that a tile needs. */
export function buffersFor({ groups }: Settings, input: Tile) {
  const size = sizeOf(input);
  const guide = 4 * countOf(size);
  const stack = guide * groups.reduce((most, { channels }) => Math.max(most, channels), 1);
  const references = countOf(size.map((length, i) => (i < 2 ? Math.ceil(length / STEP) : length)));
  const matches = 4 * GROUP * references;
  return { noisy: stack, removed: stack, spare: stack, pilot: stack, guide, matches };
}
