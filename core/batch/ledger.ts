// The latest status of every file in a batch, and running totals that cost the same however many there are.

import type { Tally } from '../tally';
import type { Made } from './export-file';
import type { Target } from './outputs';

/** A file takes some time however small it is. */
const BYTES_PER_FILE = 2 ** 16;
const FIRST_PACE_MS = 1500;

export type FileStatus =
  | { state: 'waiting' }
  | { state: 'running'; progress: number }
  | ({ state: 'done' | 'skipped'; output: string } & Made)
  | { state: 'failed'; error: string }
  | { state: 'cancelled' };

export interface Entry {
  target: Target;
  status: FileStatus;
}

export const isOver = ({ state }: FileStatus): boolean => !['waiting', 'running'].includes(state);

const shareOf = (status?: FileStatus): number =>
  status?.state === 'running' ? status.progress : Number(status?.state === 'done');

export class Ledger {
  readonly entries = new Map<Target['key'], Entry>();
  private readonly counts = {
    waiting: 0,
    running: 0,
    done: 0,
    skipped: 0,
    failed: 0,
    cancelled: 0,
  };
  /** Since the ledger was last at rest. A file that is skipped or fails says nothing of the pace. */
  private worked = { files: 0, bytes: 0 };
  private left = 0;
  private clock: { ms: number; since?: number } = { ms: 0 };

  constructor(private readonly onChange: (entry: Entry) => void) {}

  set(target: Target, status: FileStatus): void {
    if (this.counts.waiting + this.counts.running === 0)
      [this.worked, this.left, this.clock] = [{ files: 0, bytes: 0 }, 0, { ms: 0 }];
    const earlier = this.entries.get(target.key);
    const entry = { target, status };
    this.entries.set(target.key, entry);
    if (earlier) this.count(earlier, -1);
    this.count(entry, 1);
    if (['running', 'done'].includes(status.state)) {
      const gain = shareOf(status) - shareOf(earlier?.status);
      this.worked.files += gain;
      this.worked.bytes += gain * target.bytes;
    }
    this.onChange(entry);
  }

  isDue({ key }: Target): boolean {
    return !isOver(this.entries.get(key)!.status);
  }

  /** The pace goes by the time for which the clock has run. */
  runClock(runs: boolean): void {
    this.clock = { ms: this.elapsedMs, since: runs ? performance.now() : undefined };
  }

  get tally(): Tally {
    const { waiting, running, ...counts } = this.counts;
    const { files, bytes } = this.worked;
    const [worked, seconds] = [bytes + files * BYTES_PER_FILE, this.elapsedMs / 1000];
    const isBusy = waiting + running > 0;
    const pace = {
      ...{ filesPerSecond: files / seconds, bytesPerSecond: bytes / seconds },
      secondsLeft: (seconds * this.left) / worked,
    };
    return {
      ...{ total: this.entries.size, ...counts },
      share: isBusy ? worked / (worked + this.left) : 1,
      pace: isBusy && worked > 0 && this.elapsedMs > FIRST_PACE_MS ? pace : undefined,
    };
  }

  private get elapsedMs(): number {
    const { ms, since } = this.clock;
    return since === undefined ? ms : ms + performance.now() - since;
  }

  private count({ target, status }: Entry, sign: number): void {
    this.counts[status.state] += sign;
    if (!isOver(status))
      this.left += sign * (1 - shareOf(status)) * (target.bytes + BYTES_PER_FILE);
  }
}
