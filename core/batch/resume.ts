// Decides, from what is in an output's place, whether its file is still to do.

import { existsSync } from 'node:fs';
import type { Made, Treatment } from './export-file';
import { type Target, uncopied } from './outputs';
import { changeSince, readRecord } from './record';

const WHY_NOT = {
  unknown: 'already exists',
  output: 'already exists, and has changed since it was exported',
  request: 'already exists, from another recipe or other settings',
  input: 'already exists, from another input or an earlier state of this one',
};

/** Which files may be replaced: all but inputs, only an output whose input has changed, or none. */
type Leave = 'any' | 'outdated' | 'none';

/** The output is complete, or else it is to be written. Throws if that would replace a file without leave. */
export function review(job: Target & Treatment, leave: Leave): { made?: Made; replaces: boolean } {
  const isTaken = existsSync(job.output);
  const record = isTaken ? readRecord(job.output) : undefined;
  const change = record ? changeSince(record, job) : isTaken ? 'unknown' : undefined;
  const copies = uncopied(job.sidecars).map(([, to]) => to);
  if (record && !change && !(record.takesSidecars && copies.length > 0))
    return { made: record.made, replaces: false };

  if (leave === 'any' || (leave === 'outdated' && change === 'input')) return { replaces: true };
  const inTheWay = change ? job.output : copies.find((path) => existsSync(path));
  if (inTheWay)
    throw new Error(
      `${inTheWay} ${WHY_NOT[change ?? 'unknown']}; choose another output, or replace it (--overwrite)`,
    );
  // An output that lacks only its sidecars is written again as it was.
  return { replaces: isTaken };
}
