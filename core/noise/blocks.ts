import type { Component } from '../array/survey';
import { clamp } from '../clamp';

/** A run of equal samples this long is padding, a mask or drawing. */
const FLAT_RUN = 6;
/** A block whose lowest or highest value fills this share of it is clipped. */
const CLIPPED_SHARE = 0.15;

/** Rows of samples, or of frequencies. Plain arrays cost far less to make than small typed ones. */
export type Block = number[];

/** Of a block in a component's strips. */
export interface Place {
  strip: number;
  corner: number;
  width: number;
  height: number;
}

/** An even selection of the blocks that are neither constant nor partly missing. */
export function varyingPlaces(component: Component, side: number, most: number): Place[] {
  const [width, height] = [Math.min(component.width, side), Math.min(component.height, side)];
  const area = component.strips.length * component.width * component.height;
  const stride = clamp(Math.floor(Math.sqrt(area / most / 2)), (3 * side) / 8, side - 1) | 1;
  const places: Place[] = [];
  for (const [strip, samples] of component.strips.entries()) {
    const mayMiss = samples.includes(NaN);
    for (let left = 0; left + width <= component.width; left += stride) {
      for (let top = 0; top + height <= component.height; top += stride) {
        const corner = top * component.width + left;
        let change = 0;
        for (let y = 0; y < height && (mayMiss || change === 0); y++) {
          const row = corner + y * component.width;
          for (let i = row; i < row + width; i++)
            change += Math.abs(samples[i]! - samples[corner]!);
        }
        if (change > 0) places.push({ strip, corner, width, height });
      }
    }
  }
  const count = Math.min(places.length, most);
  return Array.from({ length: count }, (_, i) => places[Math.floor((i * places.length) / count)]!);
}

export function blockAt({ strips, width: pitch }: Component, place: Place): Block {
  const [samples, block] = [strips[place.strip]!, [] as Block];
  for (let y = 0; y < place.height; y++) {
    const row = place.corner + y * pitch;
    for (let i = row; i < row + place.width; i++) block.push(samples[i]!);
  }
  return block;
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

/** A few photons pile up at zero too, but the next value up is then a whole photon away. */
export function isClipped(block: Block): boolean {
  const [lowest, highest] = [Math.min(...block), Math.max(...block)];
  let [lows, highs, next] = [0, 0, highest];
  for (const value of block) {
    if (value === lowest) lows++;
    else if (value < next) next = value;
    if (value === highest) highs++;
  }
  const isCounted = 8 * (next - lowest) >= highest - lowest;
  return Math.max(isCounted ? 0 : lows, highs) > Math.max(2, CLIPPED_SHARE * block.length);
}
