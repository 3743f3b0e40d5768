// Tells the blocks that hold noise from padding, masks, saturation and drawing.

import type { Component } from '../array/survey';
import { type Block, blockAt, type Place } from './blocks';
import { mean } from './spectrum';

/** A run of equal samples this long is padding, a mask or drawing, unless photons are few. */
const FLAT_RUN = 6;
/** A block whose lowest or highest value fills this share of it is clipped. */
const CLIPPED_SHARE = 0.15;
/** Values that span at most this many steps, each this near to whole, may be counts. */
const [MOST_COUNTED, NEARLY_WHOLE] = [8, 0.02];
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
    if (i + (FLAT_RUN - 1) * width < block.length && runsFrom(i, width)) return true;
    if ((i % width) + FLAT_RUN <= width && runsFrom(i, 1)) return true;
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

type Extremes = ReturnType<typeof extremesOf>;

/** Its values are a few whole steps apart. */
function isCounted(block: Block, { lowest, range, step }: Extremes): boolean {
  const isWhole = (steps: number) => Math.abs(steps - Math.round(steps)) < NEARLY_WHOLE;
  return range <= MOST_COUNTED * step && block.every((value) => isWhole((value - lowest) / step));
}

/** Counts pile up at zero too, and are not clipped. */
export function isClipped(block: Block, extremes = extremesOf(block)): boolean {
  const most = Math.max(2, CLIPPED_SHARE * block.length);
  return extremes.highs > most || (extremes.lows > most && !isCounted(block, extremes));
}

/** More than one sample stands out, and neighbours have little to do with each other. It spoils the block. */
function isSpeckled(
  block: Block,
  width: number,
  { lowest, range, lows, highs }: Extremes,
): boolean {
  if (Math.max(lows, highs) >= block.length - 1) return false;
  for (let i = 0; i < block.length; i++) block[i] = (block[i]! - lowest) / range;
  const centre = mean(block);
  const covariance = (step: number) => {
    let sum = 0;
    for (let i = step; i < block.length; i++)
      sum += (block[i - step]! - centre) * (block[i]! - centre);
    return sum;
  };
  const most = MOST_CORRELATION * covariance(0);
  return NEIGHBOURS.every(([x, y]) => covariance(Math.abs(y * width + x)) < most);
}

/** All but the first are flawed, and counts are speckled too. */
type Nature = 'sound' | 'plain' | 'speckled' | 'counts';

function natureOf(block: Block, width: number): Nature {
  const extremes = extremesOf(block);
  const clipped = isClipped(block, extremes);
  if (!clipped && !hasFlatRun(block, width)) return 'sound';
  const ifSpeckled = !clipped && isCounted(block, extremes) ? 'counts' : 'speckled';
  return isSpeckled(block, width, extremes) ? ifSpeckled : 'plain';
}

/** Those of the places that noise can be measured in, and whether they are the lesser part. */
export function usableOf(component: Component, all: Place[]) {
  const natures = all.map((place) => natureOf(blockAt(component, place), place.width));
  const having = (...wanted: Nature[]) => all.filter((_, i) => wanted.includes(natures[i]!));
  const [sound, speckled] = [having('sound'), having('speckled', 'counts')];
  const flawed = all.length - sound.length;
  const fewest = Math.min(FEWEST_SOUND, all.length / 2);
  const isSparse =
    speckled.length >=
    Math.max(LEAST_SPECKLED_SHARE * flawed, Math.min(FEWEST_SPECKLED, all.length));
  // Noise that is clipped gives too low a measure, which is better only than none.
  const admitted = sound.length < fewest ? speckled : having('counts');
  const places = isSparse ? [...sound, ...admitted] : sound;
  return { places: places.length < fewest ? [] : places, areFew: places.length < all.length / 2 };
}
