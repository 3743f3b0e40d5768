// The window's export. It belongs to the main process, so it goes on if the page crashes.

import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type FileStatus, Ledger } from '../core/batch/ledger';
import { planOutputs } from '../core/batch/outputs';
import { Queue } from '../core/batch/queue';
import { keepReport } from '../core/batch/report';
import { OUTPUT_FOLDER } from '../core/batch/scan';
import { watch } from '../core/batch/watch';
import { namer } from '../core/project/settings';
import { pathsOf } from '../core/recipe/recipe';
import type { Compute } from '../core/recipe/task';
import type { Remote } from '../core/rpc';
import type { QueueNews, Request, WindowService } from './contract';
import type { Desktop } from './desktop';
import { log } from './log';
import { WORKER, type Workspace } from './workspace';

const NEWS_MS = 100;

type Order = Request<'watchFolder'>;
type Planned = Parameters<typeof planOutputs>[0];

export class Exporter {
  ledger = this.newLedger();
  /** The app waits for it to clear up before it quits. */
  finished: Promise<void> = Promise.resolve();
  private state: Omit<QueueNews, 'tally' | 'changes'> = { phase: 'idle', folder: '' };
  private running?: { queue: Queue; cancellation: AbortController };
  private readonly changes = new Map<number, FileStatus>();

  constructor(
    private readonly page: Remote<WindowService>,
    private readonly compute: Compute,
    private readonly workspace: Workspace,
    private readonly desktop: Desktop,
  ) {}

  get isBusy(): boolean {
    return this.running !== undefined;
  }

  /** A retry takes the unfinished files of the last export, and keeps the others in its totals. */
  exportFiles({ files, retry, ...order }: Request<'exportFiles'>): void {
    const { folder } = order.settings;
    this.workspace.allowed(folder);
    const earlier = this.ledger;
    const stateOf = (id: number | string) => earlier.entries.get(id)?.status.state;
    this.begin(order, folder, retry ? earlier : this.newLedger(), async (queue) => {
      const inputs = files
        .filter(({ id }) => !retry || stateOf(id))
        .map((file) => ({ ...this.workspace.inputs.get(file.id), ...file }));
      const all = await this.targetsOf(inputs, order, folder);
      const isDue = (id: number | string) =>
        !retry || ['failed', 'cancelled'].includes(stateOf(id)!);
      await queue.run(
        all.filter(({ key }) => isDue(key)),
        all,
      );
    });
  }

  watchFolder(watched: string, order: Order): void {
    const folder = order.settings.folder ?? join(watched, OUTPUT_FOLDER);
    if (order.settings.folder) this.workspace.allowed(folder);
    else this.workspace.allow(folder);
    const work = async (queue: Queue, signal: AbortSignal) => {
      for await (const { due, inputs } of watch([watched], { outputFolder: folder, signal })) {
        const listed = await this.workspace.welcome(inputs.filter(({ path }) => due.has(path)));
        const planned = inputs.map((input) => ({ ...input, ...listed.get(input.path) }));
        const targets = await this.targetsOf(planned, order, folder);
        await queue.run(targets.filter(({ input }) => due.has(input.path)));
      }
    };
    this.begin(order, folder, this.newLedger(), work, basename(watched));
  }

  steer(how: Request<'steerExport'>): void {
    if (!this.running || this.state.phase === 'stopping') return;
    if (how === 'cancel') this.running.cancellation.abort();
    else this.running.queue.pause(how === 'pause');
    this.state.phase = ({ pause: 'paused', resume: 'running', cancel: 'stopping' } as const)[how];
    this.tell();
  }

  /** For a page that knows nothing yet. */
  retell(): void {
    for (const [id, { status }] of this.ledger.entries) this.changes.set(id as number, status);
    this.tell();
  }

  /** Another project has been opened. */
  forget(): void {
    this.ledger = this.newLedger();
    this.tell();
  }

  private begin(
    { recipe, settings, overwrite }: Order,
    folder: string,
    ledger: Ledger,
    work: (queue: Queue, signal: AbortSignal) => Promise<void>,
    watching?: string,
  ): void {
    if (this.running) throw new Error('finish or cancel the export first');
    this.workspace.allowed(...pathsOf(recipe));
    const { dtype, quality, compress, stripMetadata, mapRange } = settings;
    const window = mapRange ? ('auto' as const) : undefined;
    const cancellation = new AbortController();
    const { signal } = cancellation;
    const queue = new Queue(
      { recipe, options: { dtype, quality, compress, stripMetadata, window }, overwrite },
      { script: WORKER, compute: this.compute, signal, ledger },
    );
    [this.running, this.ledger] = [{ queue, cancellation }, ledger];
    this.state = { phase: 'running', folder, watching };
    log.info(`Exporting to ${folder}: ${JSON.stringify(recipe)}`);
    this.tell();

    const timer = setInterval(() => this.changes.size > 0 && this.tell(), NEWS_MS);
    this.finished = work(queue, signal)
      .catch((error) => this.workspace.complain(error))
      .then(async () => {
        await queue.close();
        if (ledger.entries.size > 0) await keepReport(folder, ledger);
        clearInterval(timer);
        [this.running, this.state] = [undefined, { phase: 'idle', folder }];
        log.info(signal.aborted ? 'The export was stopped' : 'The export has ended');
        const news = this.tell();
        if (!signal.aborted && news.tally.total > 0) this.desktop.notify(news);
      });
  }

  private async targetsOf(inputs: Planned, { recipe, settings }: Order, folder: string) {
    const { name, format, split } = settings;
    return planOutputs(
      inputs.map((input) => ({ ...input, sidecars: input.sidecars.filter(existsSync) })),
      { path: folder, isFile: false, extension: format, rename: namer(name, recipe), split },
      // The files that stay behind are inputs too.
      await this.workspace.pathsInUse(),
    );
  }

  private newLedger(): Ledger {
    return new Ledger(({ target, status }) => {
      if (status.state === 'failed') log.error(`${target.input.path}: ${status.error}`);
      this.changes.set(target.key as number, status);
    });
  }

  private tell(): QueueNews {
    const news = { ...this.state, tally: this.ledger.tally, changes: [...this.changes] };
    this.changes.clear();
    this.desktop.show(news);
    this.page.queueChanged(news).catch(() => {});
    return news;
  }
}
