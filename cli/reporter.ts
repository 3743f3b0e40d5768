// What the command says of a batch: a line for each file, a bar below them on a terminal, and a summary.

import { describeQuality, type Quality } from '../core/array/quality';
import { type Entry, isOver, Ledger } from '../core/batch/ledger';
import { describeSteps, keepReport, writeReport } from '../core/batch/report';
import { describePace, finishedOf, type Tally } from '../core/tally';
import { type ExportFlags, namesFile } from './batch';
import { print, tell } from './output';

export const INTERRUPTED = 130;
const [BAR_CELLS, BAR_MS, JSON_MS] = [24, 100, 1000];
/** In a longer batch, failures have scrolled out of sight by its end. */
const [SCREENFUL, MOST_REPEATED] = [20, 10];

function barOf(tally: Tally): string {
  const filled = Math.floor(BAR_CELLS * tally.share);
  return [
    `${'█'.repeat(filled).padEnd(BAR_CELLS, '░')} ${Math.floor(100 * tally.share)}%`,
    `${finishedOf(tally)} of ${tally.total}${tally.failed > 0 ? `, ${tally.failed} failed` : ''}`,
    describePace(tally),
  ].join('  ');
}

function linesOf({ target, status }: Entry): string[] {
  const input = target.input.path;
  if (status.state === 'failed') return [`error: ${input}: ${status.error}`];
  if (status.state !== 'done') return [];
  const quality = status.bytes ? `  ${describeQuality(status as Quality)}` : '';
  const story = [status.array, ...describeSteps(status), status.result ?? []].flat();
  return [
    `${input} → ${status.output}  [${story.join('; ')}]${quality}`,
    ...status.notes.map((note) => `note: ${input}: ${note}`),
  ];
}

export class Reporter {
  readonly ledger = new Ledger((entry) => isOver(entry.status) && this.tellOf(entry));
  private readonly timers: NodeJS.Timeout[] = [];
  private bar = '';

  constructor(private readonly flags: Partial<ExportFlags>) {
    const whileBusy = (ms: number, show: (tally?: Tally) => void) =>
      this.timers.push(
        setInterval(() => {
          const { tally } = this.ledger;
          show(finishedOf(tally) < tally.total ? tally : undefined);
        }, ms),
      );
    if (process.stderr.isTTY) whileBusy(BAR_MS, (tally) => this.draw(tally ? barOf(tally) : ''));
    if (flags.json) whileBusy(JSON_MS, (tally) => tally && this.emit('progress', tally));
  }

  say(line: string): void {
    this.aboveBar(() => tell(line));
  }

  /** Sums up, writes the report and sets the exit status. */
  async finish(more: { passedOver?: number; window?: number[] }): Promise<void> {
    this.stop();
    const { ledger, flags } = this;
    const { total, done, skipped, failed, cancelled } = ledger.tally;
    const entries = [...ledger.entries.values()];
    const adapters = entries.flatMap(
      ({ status }) => (status.state === 'done' && status.adapter) || [],
    );
    const adapter = [...new Set(adapters)].join(' and ') || undefined;
    const isFolder = flags.output && !namesFile(flags.output);
    const kept = isFolder && total > 0 ? await keepReport(flags.output!, ledger) : undefined;

    const failures = entries.filter(({ status }) => status.state === 'failed');
    if (total > SCREENFUL && done > 0)
      for (const line of failures.slice(0, MOST_REPEATED).flatMap(linesOf)) tell(line);
    const summary = [
      `${done} done`,
      skipped && `${skipped} skipped as already complete`,
      failed && `${failed} failed`,
      cancelled && `${cancelled} cancelled`,
      more.passedOver && `${more.passedOver} passed over`,
      adapter && `on ${adapter}`,
      more.window && `window ${more.window.join(':')}`,
    ];
    tell(summary.filter(Boolean).join(', '));
    const report = flags.report ?? kept;
    if (failed > 0 && total > 1 && report) tell(`every file is listed in ${report}`);
    this.emit('summary', { total, done, skipped, failed, cancelled, ...more, adapter, report });
    process.exitCode = cancelled > 0 ? INTERRUPTED : Number(failed > 0);
    if (flags.report) await writeReport(flags.report, ledger);
  }

  stop(): void {
    for (const timer of this.timers) clearInterval(timer);
    this.draw('');
  }

  private tellOf(entry: Entry): void {
    for (const line of linesOf(entry)) this.say(line);
    this.emit('file', { input: entry.target.input.path, ...entry.status });
  }

  private emit(event: string, fields: object): void {
    if (this.flags.json) this.aboveBar(() => print({ event, ...fields }, true));
  }

  private aboveBar(write: () => void): void {
    const { bar } = this;
    this.draw('');
    write();
    this.draw(bar);
  }

  /** A bar that wrapped could not be drawn over. */
  private draw(bar: string): void {
    if (bar !== this.bar)
      process.stderr.write(`\r${bar.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`);
    this.bar = bar;
  }
}
