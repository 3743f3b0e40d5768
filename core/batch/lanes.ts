// Each lane is a worker thread that takes one file at a time, so one file's decoding and another's encoding
// overlap a third's time on the GPU.

import { availableParallelism } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { clamp } from '../clamp';
import { inParallel } from '../parallel';
import { type Compute, computeService } from '../recipe/task';
import type { Remote } from '../rpc';
import { startThread, type Thread } from '../threads/thread';
import type { BatchHost, BatchService } from './service';

const [FEWEST_LANES, MOST_LANES] = [2, 12];
/** The samples of all files in progress. A larger file runs alone. */
const BYTES_IN_PROGRESS = 2 ** 28;

export class Lanes {
  private readonly all: Lane[];
  private readonly room = new Room();

  /** `script` serves `batchService`. */
  constructor(script: URL, compute: Compute) {
    // V8 takes each buffer that a thread receives for growth of its heap, and would be marking it nearly all the time.
    // This is not set at the start, because Node's own modules then load more slowly.
    setFlagsFromString('--no-incremental-marking');
    const length = clamp(availableParallelism(), FEWEST_LANES, MOST_LANES);
    this.all = Array.from({ length }, () => new Lane(script, compute, this.room));
  }

  /** Starts the threads that so many files need. */
  prepare(files: number): void {
    for (const lane of this.all.slice(0, files)) lane.start();
  }

  /** In order, each on the next free lane. */
  forEach<T>(items: T[], work: (item: T, lane: Lane) => Promise<void>): Promise<void> {
    const free = this.all.slice(0, items.length);
    this.room.lanes = free.length;
    return inParallel(items, free.length, async (item) => {
      const lane = free.pop()!;
      await work(item, lane).finally(() => free.push(lane));
    });
  }

  stop(): Promise<unknown> {
    return Promise.all(this.all.map((lane) => lane.stop()));
  }
}

interface Conditions {
  progress?(share: number): void;
  /** No other file takes memory meanwhile. */
  alone?: boolean;
}

export class Lane {
  private thread?: Thread<BatchService>;
  private conditions: Conditions = {};

  constructor(
    private readonly script: URL,
    private readonly compute: Compute,
    private readonly room: Room,
  ) {}

  start(): Thread<BatchService> {
    if (this.thread?.alive) return this.thread;
    return (this.thread = startThread(this.script, {
      ...computeService(this.compute),
      reserve: (bytes) => this.room.enter(this, this.conditions.alone ? Infinity : bytes),
      progress: (share) => this.conditions.progress?.(share),
    } satisfies BatchHost));
  }

  async run<T>(
    work: (worker: Remote<BatchService>) => Promise<T>,
    conditions: Conditions = {},
  ): Promise<T> {
    this.conditions = conditions;
    try {
      return await work(this.start().remote);
    } finally {
      this.conditions = {};
      this.room.leave(this);
    }
  }

  /** Its next work starts a new thread. */
  async stop(): Promise<void> {
    const { thread } = this;
    this.thread = undefined;
    await thread?.stop();
  }
}

/** Admits lanes in order while their bytes fit together. */
class Room {
  lanes = 1;
  private readonly claims = new Map<Lane, { bytes: number; admit: () => void }>();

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
