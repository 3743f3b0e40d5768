// How a Fourier transform is shared out. Its length is a product of passes over the array. A pass takes
// short transforms into workgroup memory, and works on them in stages, whose radices are held in registers.

import { countOf } from '../../array/info';
import type { GpuInfo } from '../../gpu/gpu';

/** A length with a larger prime factor goes by Bluestein's method. */
const PRIMES = [2, 3, 5, 7, 11, 13];
/** With 16, a line of 4000 takes two passes, and 20% longer on an H200. */
const MOST_RADIX = 20;
/** Neighbouring transforms that a workgroup takes where each one's samples lie apart: 64 bytes at the least. */
export const FEWEST_LANES = 8;
const [THREADS, MOST_THREADS] = [256, 512];
/** SwiftShader is slow at barriers, so its passes have one stage. Larger radices take it long to compile. */
const SOFTWARE_RADIX = 13;

export interface Pass {
  radices: number[];
  /** The transforms in a workgroup. */
  lanes: number;
}

export function isSmooth(length: number, primes = PRIMES): boolean {
  for (const prime of primes) while (length % prime === 0) length /= prime;
  return length === 1;
}

/** The next length that is quick to transform. */
export function smoothFrom(length: number): number {
  while (!isSmooth(length, [2, 3, 5])) length++;
  return length;
}

/** The `count` most even factors of a length that are all at most `most`, largest first. */
function evenFactors(length: number, count: number, most: number): number[] | undefined {
  if (count === 1) return length <= most ? [length] : undefined;
  for (let first = Math.ceil(length ** (1 / count) - 1e-9); first <= most; first++) {
    const rest = length % first === 0 && evenFactors(length / first, count - 1, first);
    if (rest) return [first, ...rest];
  }
  return undefined;
}

function fewestFactors(length: number, most: number): number[] {
  for (let count = 1; ; count++) {
    const factors = evenFactors(length, count, most);
    if (factors) return factors;
  }
}

/** A transform's room in workgroup memory. The gaps keep neighbouring invocations in different banks. */
export const pitchOf = (length: number): number => (length + (length >> 4)) | 1;

export const threadsOf = ({ radices, lanes }: Pass): number =>
  (lanes * countOf(radices)) / radices.at(-1)!;

/** It has no lanes if it does not fit a workgroup. */
function passOf(length: number, fewestLanes: number, { limits }: GpuInfo): Pass {
  const radices = fewestFactors(length, MOST_RADIX);
  const each = threadsOf({ radices, lanes: 1 });
  const room =
    radices.length > 1 ? limits.maxComputeWorkgroupStorageSize / 8 / pitchOf(length) : Infinity;
  const threads = Math.min(
    limits.maxComputeInvocationsPerWorkgroup,
    limits.maxComputeWorkgroupSizeX,
    MOST_THREADS,
  );
  const most = Math.min(room, threads / each, Math.max(fewestLanes, THREADS / each));
  return { radices, lanes: most < fewestLanes ? 0 : 2 ** Math.floor(Math.log2(most)) };
}

/** `isContiguous` says that each transform's samples are neighbours in memory. */
export function passesFor(length: number, isContiguous: boolean, gpu: GpuInfo): Pass[] {
  if (gpu.software)
    return fewestFactors(length, SOFTWARE_RADIX).map((radix) => ({
      radices: [radix],
      lanes: THREADS,
    }));
  for (let count = 1; ; count++) {
    const fewestLanes = isContiguous && count === 1 ? 1 : FEWEST_LANES;
    const passes = evenFactors(length, count, length)!.map((each) =>
      passOf(each, fewestLanes, gpu),
    );
    if (passes.every(({ lanes }) => lanes > 0)) return passes;
  }
}
