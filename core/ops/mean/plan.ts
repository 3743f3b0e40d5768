// Divides a box into passes. They depend on the whole array and never on a tile, and so do a result's bits.

import { countOf, type Layout } from '../../array/info';

/** The layout is the whole array's. */
export interface Settings extends Layout {
  /** The box's side on each axis, and no more than covers that axis from either end. */
  sides: number[];
}

/** One for each of A, B, C and M in `box.wgsl`. */
export type Four = [number, number, number, number];

/** A pass averages along the axes from `first` up to `end`. */
interface Span {
  first: number;
  end: number;
}

export interface BoxPass extends Span {
  kernel: 'box';
  /** Axes, or −1 for none. */
  roles: Four;
  blocks: Four;
}

export interface SlidePass extends Span {
  kernel: 'slide';
  run: number;
}

export type Pass = BoxPass | SlidePass;

// Tuned on an H100 at 64×64×256×256. A box of 3 took 1.26 ms in blocks of 4×4, and 1.52 ms in 2×2. One of 31
// took 5.1 ms as boxes, and 5.9 ms by sliding. SwiftShader prefers the same blocks, and sliding much sooner.
/** By how many of B and C there are. */
const BLOCKS: Four[] = [
  [1, 1, 1, 8],
  [1, 8, 1, 1],
  [1, 4, 4, 1],
];
const WIDEST_BOX = { hardware: 31, software: 7 };
const [MOST_LOADS, MOST_REGISTERS, WIDEST_OVERLAP] = [2.5, 73, 64];
/** Invocations that run together should read neighbouring floats, so an axis with shorter steps than this is fast. */
const WARP = 32;

export function passesFor({ shape, sides }: Settings, parts: number, software: boolean): Pass[] {
  const stepOf = (axis: number) => countOf(shape.slice(axis + 1)) * parts;

  /** If one pass can take all of these, which run from the fastest. */
  const boxOn = (axes: number[]): BoxPass | undefined => {
    const [a, rest] = stepOf(axes[0]!) < WARP ? [axes[0]!, axes.slice(1)] : [-1, axes];
    const between = rest.slice(0, -1);
    const roles: Four = [a, between[0] ?? -1, between[1] ?? -1, rest.at(-1) ?? -1];
    const blocks = BLOCKS[between.length]?.map((block, i) =>
      Math.min(block, shape[roles[i]!] ?? 1),
    );
    if (!blocks) return undefined;
    const [sideA, sideB, sideC, sideM] = roles.map((axis) => sides[axis] ?? 1) as Four;
    const [, blockB, blockC] = blocks as Four;
    const fits =
      Math.max(sideA, sideB, sideC, sideM) <= WIDEST_BOX[software ? 'software' : 'hardware'] &&
      (sideA - 1) * stepOf(a) <= WIDEST_OVERLAP &&
      (blockB + sideB - 1) * (blockC + sideC - 1) <= MOST_LOADS * blockB * blockC &&
      blockB * blockC * sideM + sideA <= MOST_REGISTERS;
    if (!fits) return undefined;
    return { kernel: 'box', first: axes.at(-1)!, end: axes[0]! + 1, roles, blocks: blocks as Four };
  };

  const long = [...shape.keys()].filter((axis) => shape[axis]! > 1).reverse();
  const passes: Pass[] = [];
  for (let from = 0; from < long.length; from++) {
    const axis = long[from]!;
    if (sides[axis] === 1) continue;
    const run = stepOf(axis) < WARP && !software ? 4 : sides[axis]! < 16 ? 8 : 16;
    let pass: Pass = { kernel: 'slide', first: axis, end: axis + 1, run };
    for (let to = from + 1; to <= long.length; to++) pass = boxOn(long.slice(from, to)) ?? pass;
    passes.push(pass);
    from = long.indexOf(pass.first);
  }
  return passes;
}
