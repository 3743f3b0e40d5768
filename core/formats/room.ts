import { existsSync, statfsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

const gigabytes = (bytes: number): string => `${Number((bytes / 1e9).toPrecision(3))} GB`;

/** Refuses at once what would fill the disk that `path` is, or will be, on. */
export function requireRoom(path: string, bytes: number, what: string): void {
  let folder = resolve(path);
  while (!existsSync(folder) && dirname(folder) !== folder) folder = dirname(folder);
  const { bavail, bsize } = statfsSync(folder);
  if (bytes > bavail * bsize)
    throw new Error(
      `${what} is too large: it takes ${gigabytes(bytes)}, and ${gigabytes(bavail * bsize)} are free`,
    );
}
