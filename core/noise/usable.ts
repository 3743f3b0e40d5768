// Tells the blocks that hold noise from padding, masks, saturation and drawing.

import type { Component } from '../array/survey';
import { type Block, blockAt, type Place } from './blocks';

/** A run of equal samples this long is padding, a mask or drawing, unless photons are few. */
const FLAT_RUN = 6;
/** A block whose lowest or highest value fills this share of it is clipped. */
const CLIPPED_SHARE = 0.15;
/** Values that span at most this many steps may be counts. */
const MOST_COUNTED = 8;
/** A thin line of any slope runs along one of these. */
const NEIGHBOURS = [
  [1, 0],
  [0, 1],
  [1, 1],
  [-1, 1],
  [2, 1],
  [-2, 1],
  [1, 2],
  [-1, 2],
] as const;
const MOST_CORRELATION = 0.4;
/** Of the flawed blocks. A drawing has a few that are speckled too. */
const [LEAST_SPECKLED_SHARE, FEWEST_SPECKLED] = [0.6, 50];
const FEWEST_SOUND = 16;

function hasFlatRun(block: Block, width: number): boolean {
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

function extremesOf(block: Block) {
  let lowest = Infinity,
    next = Infinity,
    highest = -Infinity,
    lows = 0,
    highs = 0;
  for (let i = 0; i < block.length; i++) {
    const value = block[i]!;
    if (value < lowest) {
      next = lowest;
      lowest = value;
      lows = 0;
    } else if (value > lowest && value < next) next = value;
    if (value > highest) {
      highest = value;
      highs = 0;
    }
    if (value === lowest) lows++;
    if (value === highest) highs++;
  }
  const range = highest - lowest;
  return { lowest, range, lows, highs, step: next - lowest };
}

/** Its values are a few whole steps apart. */
function isCounted(block: Block): boolean {
  const { lowest, range, step } = extremesOf(block);
  const isWhole = (steps: number) => Math.abs(steps - Math.round(steps)) < 0.02;
  return range <= MOST_COUNTED * step && block.every((value) => isWhole((value - lowest) / step));
}

/** Counts pile up at zero too, and are not clipped. */
export function isClipped(block: Block): boolean {
  const { lows, highs } = extremesOf(block);
  const most = Math.max(2, CLIPPED_SHARE * block.length);
  return highs > most || (lows > most && !isCounted(block));
}

/** More than one sample stands out, and neighbours have little to do with each other. */
function isSpeckled(block: Block, width: number): boolean {
  const { lowest, range, lows, highs } = extremesOf(block);
  const values = block.map((value) => (value - lowest) / range);
  const centre = values.reduce((a, b) => a + b) / values.length;
  const covariance = (step: number) =>
    values.reduce(
      (sum, value, i) => sum + (value - centre) * ((values[i + step] ?? centre) - centre),
      0,
    );
  const most = MOST_CORRELATION * covariance(0);
  return (
    Math.max(lows, highs) < block.length - 1 &&
    NEIGHBOURS.every(([x, y]) => covariance(y * width + x) < most)
  );
}

/** Those of the places that noise can be measured in, and whether they are the lesser part. */
export function usableOf(component: Component, all: Place[]) {
  const blocks = all.map((place) => ({ place, block: blockAt(component, place) }));
  const { sound = [], flawed = [] } = Object.groupBy(blocks, ({ place, block }) =>
    hasFlatRun(block, place.width) || isClipped(block) ? 'flawed' : 'sound',
  );
  const speckled = flawed.filter(({ place, block }) => isSpeckled(block, place.width));
  const fewest = Math.min(FEWEST_SOUND, all.length / 2);
  const isSparse =
    speckled.length >=
    Math.max(LEAST_SPECKLED_SHARE * flawed.length, Math.min(FEWEST_SPECKLED, all.length));
  // Noise that is clipped gives too low a measure, which is better only than none.
  const admitted = speckled.filter(
    ({ block }) => sound.length < fewest || (isCounted(block) && !isClipped(block)),
  );
  const places = [...sound, ...(isSparse ? admitted : [])].map(({ place }) => place);
  return { places: places.length < fewest ? [] : places, areFew: places.length < all.length / 2 };
}
