import { randomUUID } from 'node:crypto';
import { closeSync, openSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Store } from '../array/table';
import { causeOf } from '../errors';
import { readAt, writeAt } from './file';
import { requireRoom } from './room';

const MOST_IN_MEMORY = 2 ** 27;

/** A file with no name, which goes when it is closed or the process ends. */
export function openTemporary(): number {
  const path = join(tmpdir(), `stillgrain-${randomUUID()}`);
  const fd = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return fd;
}

export const noRoom = (verb: string, error: unknown): string =>
  `it cannot be ${verb} in ${tmpdir()}: ${causeOf(error)}; set TMPDIR to another folder`;

function inTemporary<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new Error(noRoom('worked on', error), { cause: error });
  }
}

export function newStore(bytes: number): Store {
  if (bytes <= MOST_IN_MEMORY) {
    const held = new Uint8Array(bytes);
    return {
      read: (into, position) => into.set(held.subarray(position, position + into.length)),
      write: (part, position) => held.set(part, position),
      close() {},
    };
  }
  inTemporary(() => requireRoom(tmpdir(), bytes, 'its working space'));
  let fd = inTemporary(openTemporary);
  return {
    read: (into, position) => readAt(fd, into, position),
    write: (part, position) => void inTemporary(() => writeAt(fd, position, part)),
    close() {
      if (fd >= 0) closeSync(fd);
      fd = -1;
    },
  };
}
