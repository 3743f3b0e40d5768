// Spreads a thread's heavy work over helper threads, which start when needed and stop when idle.

import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { methodsOf, type Remote } from '../rpc';
import { startThread, type Thread } from './thread';

/** About what it costs to start a helper. Until this much work is done, the thread does it itself. */
const WORTH_HELP_MS = 40;
const IDLE_MS = 10_000;
/** One at work and one on its way, so that a helper never waits. */
const TASKS_PER_HELPER = 2;

type Tasks = Record<string, (request: never) => unknown>;

interface Helper {
  thread: Thread<Record<string, (request: unknown) => unknown>>;
  running: number;
}

export class Pool<Service extends Tasks> {
  /** A worker script that serves the same tasks. With none, they all run on this thread. */
  script?: URL;
  /** How many cores this thread may keep busy. */
  cores = availableParallelism();
  private helpers: Helper[] = [];
  private readonly waiting: (() => void)[] = [];
  private readonly inTurn = pLimit(1);
  private spentMs = 0;
  private idle?: NodeJS.Timeout;

  constructor(private readonly tasks: Service) {}

  readonly run = methodsOf<Remote<Service>>(
    (name) => (request: unknown) => this.dispatch(name, request),
  );

  private async dispatch(name: string, request: unknown): Promise<unknown> {
    clearTimeout(this.idle);
    try {
      const own = await this.inTurn(() => this.runHere(name, request));
      return own ? own.result : await this.delegate(name, request);
    } finally {
      clearTimeout(this.idle);
      this.idle = setTimeout(() => this.rest(), IDLE_MS).unref();
    }
  }

  private async runHere(name: string, request: unknown): Promise<{ result: unknown } | undefined> {
    if (this.script && this.cores > 1 && this.spentMs > WORTH_HELP_MS) return undefined;
    const began = performance.now();
    const result = await this.tasks[name]!(request as never);
    this.spentMs += performance.now() - began;
    return { result };
  }

  private async delegate(name: string, request: unknown): Promise<unknown> {
    let helper: Helper | undefined;
    while (!(helper = this.freeHelper())) await new Promise<void>((go) => this.waiting.push(go));
    helper.running++;
    try {
      return await helper.thread.remote[name]!(request as never);
    } finally {
      helper.running--;
      this.waiting.shift()?.();
    }
  }

  private freeHelper(): Helper | undefined {
    this.helpers = this.helpers.filter(({ thread }) => thread.alive);
    const [least] = this.helpers.sort((a, b) => a.running - b.running);
    if (least?.running !== 0 && this.helpers.length < this.cores) {
      this.helpers.push({ thread: startThread(this.script!, {}), running: 0 });
      return this.helpers.at(-1);
    }
    return least!.running < TASKS_PER_HELPER ? least : undefined;
  }

  private rest(): void {
    if (this.helpers.some(({ running }) => running > 0)) return;
    for (const { thread } of this.helpers.splice(0)) void thread.stop();
    this.spentMs = 0;
  }
}
