// Finds out before any work whether the outputs can be written. Each check marks the targets that cannot.

import { mkdirSync, rmdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describeShortage, freeBytes, nearestExisting } from '../formats/room';
import { unwritable } from './atomic';
import { partialFor } from './leftovers';
import { guarded, type Target } from './outputs';

/** With this many times the inputs' size free, their headers are not worth reading. */
const AMPLE = 32;

/** Permissions do not tell what a network share or a read-only disk will allow, so this tries. */
function probe(folder: string): { disk: number } | { error: unknown } {
  try {
    const path = partialFor(join(nearestExisting(folder), 'probe'));
    mkdirSync(path);
    const { dev } = statSync(path);
    rmdirSync(path);
    return { disk: dev };
  } catch (error) {
    return { error };
  }
}

/** `forecast` gives the room that some outputs are sure to take together. */
export async function preflight(
  targets: Target[],
  forecast: (targets: Target[]) => Promise<number>,
): Promise<void> {
  const probes = new Map<string, ReturnType<typeof probe>>();
  const disks = new Map<number, Target[]>();
  for (const target of targets)
    guarded(target, () => {
      const folder = dirname(target.output);
      const found = probes.getOrInsertComputed(folder, probe);
      if ('error' in found) throw unwritable(target.output, found.error);
      disks.getOrInsert(found.disk, []).push(target);
    });

  for (const group of disks.values()) {
    const free = freeBytes(group[0]!.output);
    if (free > AMPLE * group.reduce((sum, { bytes }) => sum + bytes, 0)) continue;
    const replaced = group.map(({ output }) => statSync(output, { throwIfNoEntry: false })?.size);
    const needed = replaced.reduce<number>((sum, size = 0) => sum - size, await forecast(group));
    if (needed > free)
      for (const target of group)
        target.error = `there is no room for ${group.length > 1 ? 'this batch' : 'its output'} in ${dirname(target.output)}: ${describeShortage(needed, free)}`;
  }
}
