// Runs a batch, for the window, the command line and a cluster's tasks alike.

import { setTimeout } from 'node:timers/promises';
import { blame, causeOf, isMishap } from '../errors';
import { breathe, untilAborted } from '../parallel';
import { pathsOf, type Recipe } from '../recipe/recipe';
import type { Compute } from '../recipe/task';
import type { ExportOptions } from './conversion';
import type { FileJob, Treatment } from './export-file';
import { digestOf } from './fingerprint';
import { type Lane, Lanes } from './lanes';
import type { Ledger } from './ledger';
import { clearAbandoned, clearBegun } from './leftovers';
import { filesOf, guarded, type Target } from './outputs';
import { preflight } from './preflight';
import { review } from './resume';
import { scan } from './scan';

/** Before the second try of a file, and before the third and last. */
const RETRY_PAUSES_MS = [100, 1000];

export interface Batch {
  recipe: Recipe;
  options: Omit<ExportOptions, 'window'> & { window?: ExportOptions['window'] | 'auto' };
  overwrite: boolean;
}

interface QueueHost {
  /** A worker script that serves `batchService`. */
  script: URL;
  compute: Compute;
  signal: AbortSignal;
  ledger: Ledger;
}

export class Queue {
  /** With `auto` settled, once there are files to go by. */
  treatment!: Treatment;
  private readonly lanes: Lanes;
  /** The outputs that it has written or found complete. It keeps them in step with inputs that go on growing. */
  private readonly own = new Set<string>();
  private pausing?: PromiseWithResolvers<void>;

  constructor(
    private readonly batch: Batch,
    private readonly host: QueueHost,
  ) {
    const { compute } = host;
    this.lanes = new Lanes(host.script, {
      gpuInfo: () => compute.gpuInfo(),
      run: (task, signal) => this.unpaused(signal).then(() => compute.run(task, signal)),
      perform: (call, signal, callbacks) =>
        this.unpaused(signal).then(() => compute.perform(call, signal, callbacks)),
    });
  }

  /** While it is paused no file begins, and those under way get no more of the GPU. */
  pause(paused: boolean): void {
    this.pausing?.resolve();
    this.pausing = paused ? Promise.withResolvers<void>() : undefined;
    this.host.ledger.runClock(!paused);
  }

  /** Leaves each target done, skipped, failed or cancelled. An automatic window spans `all`. */
  async run(targets: Target[], all = targets): Promise<void> {
    const { ledger, compute } = this.host;
    const pending = await this.plan(targets, all, (count) => {
      this.lanes.prepare(count);
      // If the GPU cannot be opened, each file says so.
      if (this.batch.recipe.steps.length > 0) compute.gpuInfo().catch(() => {});
    });
    ledger.runClock(!this.pausing);
    await this.lanes.forEach(pending, (target, lane) => this.export(target, lane));
    await clearBegun(targets.filter(({ output }) => this.own.has(output)).flatMap(writtenFor));
  }

  /** Settles each target that needs no work or cannot have it, and gives the others. */
  async plan(targets: Target[], all = targets, onWork?: (count: number) => void) {
    const { ledger, signal } = this.host;
    const waiting = (target: Target) => ledger.isDue(target);
    const failMarked = (marked: Target[]) => {
      for (const target of marked)
        if (target.error) ledger.set(target, { state: 'failed', error: target.error });
      return marked.filter(waiting);
    };
    for (const target of targets) ledger.set(target, { state: 'waiting' });
    try {
      const sound = failMarked(targets);
      this.treatment = await this.settle(all);
      for (const target of sound) {
        await breathe(signal);
        guarded(target, () => this.jobFor(target));
      }
      await clearAbandoned(sound.map(({ output }) => output));
      const due = failMarked(sound);
      if (due.length > 0) onWork?.(due.length);
      await preflight(due, (group) => this.forecast(group));
      signal.throwIfAborted();
      return failMarked(due);
    } catch (error) {
      for (const target of targets.filter(waiting)) this.giveUp(target, error);
      return [];
    }
  }

  async close(): Promise<void> {
    const stopped = this.lanes.stop();
    // A cancelled lane may still be freeing the space of a large unfinished file.
    if (!this.host.signal.aborted) await stopped;
  }

  private async unpaused(signal: AbortSignal): Promise<void> {
    while (this.pausing) await untilAborted(this.pausing.promise, signal);
    signal.throwIfAborted();
  }

  private async settle(targets: Target[]): Promise<Treatment> {
    const { recipe, options } = this.batch;
    // One that cannot be read is reported by the step that needs it.
    const fixed = (await scan(pathsOf(recipe))).inputs.filter(({ error }) => !error);
    const window = options.window === 'auto' ? await this.rangeOf(targets) : options.window;
    return {
      ...{ recipe, options: { ...options, window } },
      fixedDigest: fixed.map((input) => digestOf(filesOf(input))).join() || undefined,
    };
  }

  private async rangeOf(targets: Target[]): Promise<[number, number]> {
    const [{ recipe }, { signal }] = [this.batch, this.host];
    let [low, high] = [Infinity, -Infinity];
    await this.lanes.forEach(targets, async ({ input, error }, lane) => {
      if (error) return;
      const found = await this.persist(lane, (alone) =>
        lane.run((worker) => worker.statistics({ input, recipe }, signal), { alone }),
      ).catch((error) => {
        // A file that cannot be read fails in its turn. Any other must count, or it would be clipped.
        if (signal.aborted || isMishap(error)) blame(`the range of ${input.path}`)(error);
      });
      [low, high] = [Math.min(low, found?.min ?? low), Math.max(high, found?.max ?? high)];
    });
    if (low < high) return [low, high];
    return low === high && low !== 0 ? [Math.min(low, 0), Math.max(high, 0)] : [0, 1];
  }

  private async forecast(targets: Target[]): Promise<number> {
    let sum = 0;
    await this.lanes.forEach(targets, async (target, lane) => {
      this.host.signal.throwIfAborted();
      const job = { ...target, ...this.treatment, replaces: false };
      const bytes = await lane.run((worker) => worker.forecast(job)).catch(() => 0);
      sum += bytes;
    });
    return sum;
  }

  /** Gives nothing, and marks the file as skipped, if its output is complete. */
  private jobFor(target: Target): FileJob | undefined {
    const { output } = target;
    const job = { ...target, ...this.treatment };
    const leave = this.batch.overwrite ? 'any' : this.own.has(output) ? 'outdated' : 'none';
    const { made, replaces } = review(job, leave);
    if (!made) return { ...job, replaces };
    this.own.add(output);
    this.host.ledger.set(target, { state: 'skipped', output, ...made });
    return undefined;
  }

  private async export(target: Target, lane: Lane): Promise<void> {
    const { ledger, signal } = this.host;
    const progress = (progress: number) => ledger.set(target, { state: 'running', progress });
    const attempt = async (alone: boolean) => {
      // Hours may have passed since the plan, and another run may share the folder.
      const job = this.jobFor(target);
      if (!job) return;
      progress(0);
      const made = await lane.run((worker) => worker.exportFile(job, signal), { progress, alone });
      this.own.add(target.output);
      ledger.set(target, { state: 'done', output: target.output, ...made });
    };
    await this.persist(lane, attempt).catch(async (error) => {
      this.giveUp(target, error);
      if (isMishap(error)) await clearBegun(writtenFor(target));
    });
  }

  /** After a mishap it tries again on a new thread, and alone, in case another file was the cause. */
  private async persist<T>(lane: Lane, attempt: (alone: boolean) => Promise<T>): Promise<T> {
    const { signal } = this.host;
    for (let tries = 0; ; tries++) {
      await this.unpaused(signal);
      try {
        return await attempt(tries > 0);
      } catch (error) {
        if (signal.aborted || !isMishap(error)) throw error;
        await lane.stop();
        if (tries === RETRY_PAUSES_MS.length) throw error;
        await setTimeout(RETRY_PAUSES_MS[tries], undefined, { signal });
      }
    }
  }

  private giveUp(target: Target, error: unknown): void {
    const { ledger, signal } = this.host;
    ledger.set(
      target,
      signal.aborted ? { state: 'cancelled' } : { state: 'failed', error: causeOf(error) },
    );
  }
}

const writtenFor = ({ output, sidecars }: Target): string[] => [
  output,
  ...sidecars.map(([, to]) => to),
];
