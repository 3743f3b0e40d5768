import { existsSync, statfsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { describeBytes } from '../array/quality';

/** The path itself, or else the nearest one above it that exists. */
export function nearestExisting(path: string): string {
  let folder = resolve(path);
  while (!existsSync(folder) && dirname(folder) !== folder) folder = dirname(folder);
  return folder;
}

/** On the disk that `path` is, or will be, on. Some network disks give no size at all. */
export function freeBytes(path: string): number {
  const { bavail, bsize, blocks } = statfsSync(nearestExisting(path));
  return blocks > 0 ? bavail * bsize : Infinity;
}

export const describeShortage = (bytes: number, free: number): string =>
  `it takes ${describeBytes(bytes)}, and ${describeBytes(free)} are free`;

/** Refuses at once what would fill the disk. */
export function requireRoom(path: string, bytes: number, what: string): void {
  const free = freeBytes(path);
  if (bytes > free) throw new Error(`${what} is too large: ${describeShortage(bytes, free)}`);
}
