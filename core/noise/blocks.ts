import type { Component } from '../array/survey';
import { clamp } from '../clamp';

/** Rows of samples. */
export type Block = Float64Array;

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

/** By length. Making an array for each of thousands of blocks would cost more than all that is done with them. */
const rooms = new Map<number, Block>();

/** The next call writes over it. */
export function blockAt(component: Component, { strip, corner, width, height }: Place): Block {
  const samples = component.strips[strip]!;
  const block = rooms.getOrInsertComputed(width * height, (length) => new Float64Array(length));
  for (let y = 0, row = corner; y < height; y++, row += component.width)
    for (let x = 0; x < width; x++) block[y * width + x] = samples[row + x]!;
  return block;
}
