import type { Component } from '../array/survey';

const MOST_BLOCKS = 2000;
/** A run of equal samples this long is padding, a mask or drawing. */
const FLAT_RUN = 6;
/** A block whose lowest or highest value fills this share of it is clipped. */
const CLIPPED_SHARE = 0.15;

/** Rows of samples, or of frequencies. Plain arrays cost far less to make than small typed ones. */
export type Block = number[];

/** An even selection of the blocks that are neither constant nor partly missing. */
export function varyingBlocks({ strips, width, height }: Component, blockWidth: number): Block[] {
  const stride = strips.length * width > 8 * MOST_BLOCKS ? 7 : 3;
  const corners: [Float64Array, number][] = [];
  for (const strip of strips) {
    const mayMiss = strip.includes(NaN);
    for (let left = 0; left + blockWidth <= width; left += stride) {
      let change = 0;
      for (let y = 0; y < height && (mayMiss || change === 0); y++) {
        for (let x = left; x < left + blockWidth; x++)
          change += Math.abs(strip[y * width + x]! - strip[left]!);
      }
      if (change > 0) corners.push([strip, left]);
    }
  }
  const count = Math.min(corners.length, MOST_BLOCKS);
  return Array.from({ length: count }, (_, i) => {
    const [strip, left] = corners[Math.floor((i * corners.length) / count)]!;
    const block: Block = [];
    for (let y = 0; y < height; y++) {
      for (let x = left; x < left + blockWidth; x++) block.push(strip[y * width + x]!);
    }
    return block;
  });
}

export function hasFlatRun(block: Block, width: number): boolean {
  const runsFrom = (start: number, step: number) => {
    let length = 1;
    while (length < FLAT_RUN && block[start + length * step] === block[start]) length++;
    return length === FLAT_RUN;
  };
  for (let i = 0; i < block.length; i++) {
    if (runsFrom(i, width) || ((i % width) + FLAT_RUN <= width && runsFrom(i, 1))) return true;
  }
  return false;
}

export function isClipped(block: Block): boolean {
  let lowest = Infinity,
    highest = -Infinity,
    lows = 0,
    highs = 0;
  for (let i = 0; i < block.length; i++) {
    const value = block[i]!;
    if (value < lowest) {
      lowest = value;
      lows = 0;
    }
    if (value > highest) {
      highest = value;
      highs = 0;
    }
    if (value === lowest) lows++;
    if (value === highest) highs++;
  }
  return Math.max(lows, highs) > Math.max(2, CLIPPED_SHARE * block.length);
}
