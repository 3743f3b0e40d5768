import type { Component } from '../array/survey';
import { clamp } from '../clamp';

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
