// Outputs are written under a hidden name, and get their own only once they are whole and on the disk.

import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { open, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { causeOf, Mishap } from '../errors';
import { writeAt } from '../formats/file';
import { partialFor } from './leftovers';

/** A long write is flushed as it goes, so that the disk works meanwhile and little is left for the end. */
const FLUSH_PAUSE_MS = 20;

type Write = (fd: number) => unknown;

export async function writeDurably(path: string, write: Write): Promise<void> {
  const file = await open(path, 'wx');
  let isWriting = true;
  const writing = Promise.try(write, file.fd).finally(() => (isWriting = false));
  const flush = async () => {
    while (isWriting) {
      await Promise.race([writing, setTimeout(FLUSH_PAUSE_MS)]);
      if (isWriting) await file.datasync();
    }
    await file.sync();
  };
  const flushed = flush();
  // Its failure is met below, once nothing writes to the file any more.
  flushed.catch(() => {});
  try {
    await writing;
    await flushed;
  } catch (error) {
    // Freeing gigabytes takes seconds. While the file is open only its name goes, and nobody waits for the rest.
    await rm(path, { force: true }).finally(() => void file.close().catch(() => {}));
    throw error;
  }
  await file.close();
}

/** `make` writes a file or folder under the hidden name, and renames it. Whatever is left there is removed. */
export async function withPartial<T>(
  path: string,
  make: (partial: string) => Promise<T>,
): Promise<T> {
  const partial = partialFor(path);
  try {
    mkdirSync(dirname(path), { recursive: true });
    return await make(partial).finally(() => rmSync(partial, { force: true, recursive: true }));
  } catch (error) {
    const { syscall, code, path: missing } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' && missing?.startsWith(partial))
      throw new Mishap(`${path} cannot be written: another program removed it meanwhile`);
    if (!syscall || syscall === 'read') throw error;
    throw unwritable(path, error);
  }
}

export const unwritable = (path: string, error: unknown): Error =>
  new Error(`${path} cannot be written: ${causeOf(error)}`, { cause: error });

export const writeAtomically = (path: string, write: Write): Promise<void> =>
  withPartial(path, async (partial) => {
    await writeDurably(partial, write);
    renameSync(partial, path);
  });

export const writeWhole = (path: string, data: string | Uint8Array): Promise<void> =>
  writeAtomically(path, (fd) => writeAt(fd, 0, Buffer.from(data)));
