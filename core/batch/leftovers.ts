// The hidden name of an unfinished output says whose it is, so that a later run can clear it away and yet spare
// those of a run that is still at work in the same folder.

import { hash, randomUUID } from 'node:crypto';
import { renameSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';

const PARTIAL = /^\.stillgrain-(?<output>\w+)-(?<host>\w+)-(?<pid>\d+)-\w+\.partial$/;

const tagOf = (text: string): string => hash('sha256', text).slice(0, 12);
const HOST = tagOf(hostname());

export const partialFor = (path: string): string =>
  join(
    dirname(path),
    `.stillgrain-${tagOf(basename(path))}-${HOST}-${process.pid}-${randomUUID().slice(0, 8)}.partial`,
  );

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** One that cannot be listed or removed is another user's, or gone already. */
async function clear(
  folder: string,
  isLeft: (owner: Record<string, string>) => boolean,
): Promise<void> {
  const names = await readdir(folder).catch(() => []);
  for (const name of names) {
    const owner = PARTIAL.exec(name)?.groups;
    if (!owner || !isLeft(owner)) continue;
    try {
      // In one step, so that a run which is alive after all cannot publish half a folder.
      const taken = partialFor(join(folder, name));
      renameSync(join(folder, name), taken);
      await rm(taken, { recursive: true, force: true });
    } catch {
      continue;
    }
  }
}

/** Beside these paths, removes what this computer's ended processes have left. */
export async function clearAbandoned(paths: string[]): Promise<void> {
  for (const folder of new Set(paths.map(dirname)))
    await clear(folder, ({ host, pid }) => host === HOST && hasEnded(Number(pid)));
}

/** Removes whatever anyone has begun of these paths. */
export async function clearBegun(paths: string[]): Promise<void> {
  for (const [folder, own] of Map.groupBy(paths, (path) => dirname(path))) {
    let tags: Set<string> | undefined;
    await clear(folder, ({ output }) =>
      (tags ??= new Set(own.map((path) => tagOf(basename(path))))).has(output!),
    );
  }
}
