import { randomUUID } from 'node:crypto';
import { closeSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { causeOf } from '../errors';

type Write = (file: number) => Promise<void> | void;

/** Writes to a hidden file beside `path`, and gives it that name only once it is whole and on the disk. */
export async function writeAtomically(path: string, write: Write): Promise<void> {
  try {
    mkdirSync(dirname(path), { recursive: true });
    await writeAndRename(join(dirname(path), `.stillgrain-${randomUUID()}.partial`), path, write);
  } catch (error) {
    const { syscall } = error as NodeJS.ErrnoException;
    if (!syscall || syscall === 'read') throw error;
    throw new Error(`${path} cannot be written: ${causeOf(error)}`, { cause: error });
  }
}

async function writeAndRename(partial: string, path: string, write: Write): Promise<void> {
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
