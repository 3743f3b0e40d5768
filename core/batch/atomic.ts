import { randomUUID } from 'node:crypto';
import { closeSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Writes to a hidden file beside `path`, and gives it that name only once it is whole and on the disk. */
export async function writeAtomically(
  path: string,
  write: (file: number) => Promise<void> | void,
): Promise<void> {
  mkdirSync(dirname(path), { recursive: true });
  const partial = join(dirname(path), `.stillgrain-${randomUUID()}.partial`);
  const file = openSync(partial, 'wx');
  try {
    try {
      await write(file);
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
    renameSync(partial, path);
  } finally {
    rmSync(partial, { force: true });
  }
}
