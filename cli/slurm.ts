// Slurm's own commands, `sbatch` and `squeue`.

import { execFile } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';

/** Every look is a request to the cluster's one controller. */
const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS, GROWTH] = [500, 30_000, 1.2];
/** A busy controller does not always answer. */
const MOST_MISSES = 10;

/** `cluster` is given if it is not the default one. */
interface Jobs {
  name: string;
  cluster?: string;
}

async function call(program: string, args: string[], input = ''): Promise<string> {
  const running = promisify(execFile)(program, args);
  running.child.stdin!.on('error', () => {}).end(input);
  try {
    return (await running).stdout.trim();
  } catch (error) {
    const { code, stderr, message } = error as NodeJS.ErrnoException & { stderr: string };
    const cause =
      code === 'ENOENT'
        ? `${program} was not found; submit from a cluster's login node, or use "stillgrain run" here`
        : `${program} failed: ${stderr.trim().replaceAll('\n', '; ') || message}`;
    throw new Error(cause, { cause: error });
  }
}

/** Of two options of one name, the later holds. */
export async function sbatch(options: string[], script: string) {
  const answer = await call('sbatch', [...options, '--parsable'], script);
  const [id, cluster] = answer.split('\n').at(-1)!.split(';');
  return { id: id!, cluster };
}

/** The id of one of this user's arrays of that name that is waiting or running. */
export async function liveArray({ name, cluster }: Jobs): Promise<string | undefined> {
  const options = ['--noheader', '--all', '--me', `--name=${name}`, '--format=%F'];
  const listing = await call('squeue', [...options, ...(cluster ? [`--clusters=${cluster}`] : [])]);
  return /^\d+$/m.exec(listing)?.[0];
}

/** Calls `onLook` now and then, and once more when they have all ended. */
export async function waitFor(jobs: Jobs, signal: AbortSignal, onLook?: () => void): Promise<void> {
  let misses = 0;
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(GROWTH * pause, LONGEST_PAUSE_MS)) {
    await setTimeout(pause, undefined, { signal });
    try {
      const isLive = await liveArray(jobs);
      misses = 0;
      onLook?.();
      if (!isLive) return;
    } catch (error) {
      if (++misses === MOST_MISSES) throw error;
    }
  }
}
