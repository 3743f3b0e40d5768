// Runs a batch, for the window and the command line alike. Each lane is a worker thread that takes one
// file at a time, so one file's decoding and another's encoding overlap a third's time on the GPU.

import { availableParallelism } from 'node:os';
import { causeOf } from '../errors';
import type { Recipe } from '../recipe/recipe';
import { type Compute, computeService } from '../recipe/task';
import type { Remote } from '../rpc';
import { startThread, type Thread } from '../threads/thread';
import type { ExportOptions } from './conversion';
import type { FileReport } from './export-file';
import type { Target } from './outputs';
import type { BatchHost, BatchService } from './service';

const MOST_LANES = 8;
/** The samples of all files in progress. A larger file runs alone. */
const BYTES_IN_PROGRESS = 2 ** 28;

export type FileStatus =
  | { state: 'running'; progress: number }
  | ({ state: 'done'; output: string } & FileReport)
  | { state: 'failed'; error: string }
  | { state: 'cancelled' };

export interface Batch {
  targets: Target[];
  recipe: Recipe;
  options: Omit<ExportOptions, 'window'> & { window?: ExportOptions['window'] | 'auto' };
}

export interface Scheduling {
  /** A worker script that serves `batchService`. */
  script: URL;
  compute: Compute;
  signal: AbortSignal;
  onStatus(index: number, status: FileStatus): void;
}

/** Gives each target a last status of done, failed or cancelled. Returns the window that was used. */
export async function runBatch(
  { targets, recipe, options }: Batch,
  scheduling: Scheduling,
): Promise<ExportOptions['window']> {
  const { signal, onStatus } = scheduling;
  const count = Math.min(targets.length, Math.max(2, availableParallelism()), MOST_LANES);
  const room = new Room(count);
  const lanes = Array.from({ length: count }, () => new Lane(scheduling, room));
  const forEachTarget = (work: (target: Target, index: number, lane: Lane) => Promise<void>) => {
    const queue = targets.entries();
    return Promise.all(
      lanes.map(async (lane) => {
        for (const [index, target] of queue) await work(target, index, lane);
      }),
    );
  };

  const rangeOfAll = async (): Promise<[number, number]> => {
    let [low, high] = [Infinity, -Infinity];
    await forEachTarget(async (target, index, lane) => {
      if (target.error) return;
      // A file that cannot be read is reported when its turn to be exported comes.
      const found = await lane
        .run(index, (worker) => worker.statistics({ input: target.input, recipe }, signal))
        .catch(() => undefined);
      [low, high] = [Math.min(low, found?.min ?? low), Math.max(high, found?.max ?? high)];
    });
    if (low < high) return [low, high];
    return low === high && low !== 0 ? [Math.min(low, 0), Math.max(high, 0)] : [0, 1];
  };

  try {
    const window = options.window === 'auto' ? await rangeOfAll() : options.window;
    await forEachTarget(async ({ error, ...target }, index, lane) => {
      if (error) return onStatus(index, { state: 'failed', error });
      try {
        signal.throwIfAborted();
        onStatus(index, { state: 'running', progress: 0 });
        const job = { ...target, recipe, options: { ...options, window } };
        const report = await lane.run(index, (worker) => worker.exportFile(job, signal));
        onStatus(index, { state: 'done', output: target.output, ...report });
      } catch (error) {
        onStatus(
          index,
          signal.aborted ? { state: 'cancelled' } : { state: 'failed', error: causeOf(error) },
        );
      }
    });
    return window;
  } finally {
    const stopped = Promise.all(lanes.map((lane) => lane.stop()));
    // A cancelled lane may still be freeing the space of a large unfinished file.
    if (!signal.aborted) await stopped;
  }
}

class Lane {
  private thread?: Thread<BatchService>;
  private index = 0;

  constructor(
    private readonly scheduling: Scheduling,
    private readonly room: Room,
  ) {}

  async run<T>(index: number, work: (worker: Remote<BatchService>) => Promise<T>): Promise<T> {
    const { script, compute, onStatus } = this.scheduling;
    this.index = index;
    if (!this.thread?.alive) {
      this.thread = startThread(script, {
        ...computeService(compute),
        reserve: (bytes) => this.room.enter(this, bytes),
        progress: (progress) => onStatus(this.index, { state: 'running', progress }),
      } satisfies BatchHost);
    }
    try {
      return await work(this.thread.remote);
    } finally {
      this.room.leave(this);
    }
  }

  stop(): Promise<unknown> | undefined {
    return this.thread?.stop();
  }
}

/** Admits lanes in order while their bytes fit together. */
class Room {
  private readonly claims = new Map<Lane, { bytes: number; admit: () => void }>();

  constructor(private readonly lanes: number) {}

  /** Gives the lane's share of the cores: an equal one, or more if its file leaves less room for others. */
  async enter(lane: Lane, wanted: number): Promise<number> {
    const bytes = Math.min(wanted, BYTES_IN_PROGRESS);
    await new Promise<void>((admit) => {
      this.claims.set(lane, { bytes, admit });
      this.admitAll();
    });
    return Math.ceil(availableParallelism() * Math.max(1 / this.lanes, bytes / BYTES_IN_PROGRESS));
  }

  leave(lane: Lane): void {
    this.claims.delete(lane);
    this.admitAll();
  }

  private admitAll(): void {
    let total = 0;
    for (const { bytes, admit } of this.claims.values())
      if ((total += bytes) <= BYTES_IN_PROGRESS) admit();
  }
}
