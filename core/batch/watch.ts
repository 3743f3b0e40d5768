// Exports files as an instrument writes them. It looks again and again, since a network share sends no events.

import { readdirSync, readFileSync, readlinkSync, realpathSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { clamp } from '../clamp';
import { stampOf } from './fingerprint';
import { filesOf, sourcesOf } from './outputs';
import { type Input, scan, type ScanOptions } from './scan';

export const USUAL_SETTLE_SECONDS = 3;
const [SHORTEST_PAUSE_MS, USUAL_PAUSE_MS] = [50, 500];
/** In a large folder, looking takes at most a tenth of the time. */
const PAUSE_PER_LOOK = 9;
/** What programs call a file until they have written it. */
const TEMPORARY = /(\.(part|partial|filepart|crdownload|tmp|temp)|~)$/i;

interface Watching extends ScanOptions {
  /** How long a file must stay the same. */
  settleSeconds?: number;
  signal: AbortSignal;
}

function orElse<T>(look: () => T, fallback: T): T {
  try {
    return look();
  } catch {
    return fallback;
  }
}

/** Which of these files a program on this computer has open for writing, as far as Linux tells this user. */
function beingWritten(paths: string[]): Set<string> {
  const byRealPath = new Map(paths.map((path) => [orElse(() => realpathSync(path), path), path]));
  const written = new Set<string>();
  const namesIn = (folder: string) => orElse(() => readdirSync(folder), []);
  for (const pid of namesIn('/proc').filter(Number)) {
    for (const fd of namesIn(`/proc/${pid}/fd`)) {
      const path = byRealPath.get(orElse(() => readlinkSync(`/proc/${pid}/fd/${fd}`), ''));
      if (!path) continue;
      // The flags are in octal, and end in the access mode: 0 is for reading only.
      const info = orElse(() => readFileSync(`/proc/${pid}/fdinfo/${fd}`, 'utf8'), '');
      if (/^flags:\s+\d*[12]$/m.test(info)) written.add(path);
    }
  }
  return written;
}

/**
 * Until it is cancelled, gives the inputs that have come to rest since they were last given, and all that there
 * are. One that changes again comes again.
 */
export async function* watch(
  paths: string[],
  { signal, settleSeconds = USUAL_SETTLE_SECONDS, ...options }: Watching,
): AsyncGenerator<{ due: Set<string>; inputs: Input[] }> {
  const settleMs = 1000 * settleSeconds;
  let seen = new Map<string, { stamp: string; since: number; isGiven?: boolean }>();
  while (!signal.aborted) {
    const began = performance.now();
    const found = (await scan(paths, options)).inputs;
    const inputs = found.filter(({ path }) => !TEMPORARY.test(path));
    const earlier = seen;
    seen = new Map(
      inputs.map((input) => {
        const stamp = orElse(() => stampOf(sourcesOf(input)), '');
        const known = earlier.get(input.path);
        return [input.path, known?.stamp === stamp ? known : { stamp, since: performance.now() }];
      }),
    );
    const still = inputs.filter(({ path }) => {
      const { since, isGiven } = seen.get(path)!;
      return !isGiven && began - since >= settleMs;
    });
    const open = still.length > 0 ? beingWritten(still.flatMap(filesOf)) : new Set();
    const due = still.filter((input) => !filesOf(input).some((path) => open.has(path)));
    const pause = Math.max(
      clamp(settleMs, SHORTEST_PAUSE_MS, USUAL_PAUSE_MS),
      PAUSE_PER_LOOK * (performance.now() - began),
    );

    for (const { path } of due) seen.get(path)!.isGiven = true;
    if (due.length > 0) yield { due: new Set(due.map(({ path }) => path)), inputs };
    await setTimeout(pause, undefined, { signal }).catch(() => {});
  }
}
