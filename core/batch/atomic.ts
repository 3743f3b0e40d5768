// Outputs are written under a hidden name, and get their own only once they are whole and on the disk.

import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { open, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { causeOf } from '../errors';
import { writeAt } from '../formats/file';

/** A long write is flushed as it goes, so that the disk works meanwhile and little is left for the end. */
const FLUSH_PAUSE_MS = 20;

type Write = (fd: number) => unknown;

export async function writeDurably(path: string, write: Write): Promise<void> {
  const file = await open(path, 'wx');
  let isWriting = true;
  const writing = (async () => write(file.fd))().finally(() => (isWriting = false));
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

async function withPartial(path: string, make: (partial: string) => Promise<void>): Promise<void> {
  const partial = join(dirname(path), `.stillgrain-${randomUUID()}.partial`);
  try {
    mkdirSync(dirname(path), { recursive: true });
    await make(partial).finally(() => rmSync(partial, { force: true, recursive: true }));
  } catch (error) {
    const { syscall } = error as NodeJS.ErrnoException;
    if (!syscall || syscall === 'read') throw error;
    throw new Error(`${path} cannot be written: ${causeOf(error)}`, { cause: error });
  }
}

/** `beforeNaming` is given the hidden name of the whole file. */
export const writeAtomically = (
  path: string,
  write: Write,
  beforeNaming?: (partial: string) => Promise<void>,
): Promise<void> =>
  withPartial(path, async (partial) => {
    await writeDurably(partial, write);
    await beforeNaming?.(partial);
    renameSync(partial, path);
  });

export const writeWhole = (path: string, data: string | Uint8Array): Promise<void> =>
  writeAtomically(path, (fd) => writeAt(fd, 0, Buffer.from(data)));

/** In a folder that exists, only the files for which `isReplaced` holds are touched. */
export const fillAtomically = (
  path: string,
  isReplaced: (name: string) => boolean,
  fill: (folder: string) => Promise<void>,
): Promise<void> =>
  withPartial(path, async (partial) => {
    mkdirSync(partial);
    await fill(partial);
    if (!existsSync(path)) return renameSync(partial, path);
    for (const name of readdirSync(path).filter(isReplaced)) rmSync(join(path, name));
    for (const name of readdirSync(partial)) renameSync(join(partial, name), join(path, name));
  });
