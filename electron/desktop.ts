// What the desktop shows of an export.

import { type BrowserWindow, Notification, powerSaveBlocker } from 'electron';
import { describeOutcome, finishedOf } from '../core/tally';
import type { QueueNews } from './contract';

export class Desktop {
  private blocker?: number;

  constructor(private readonly window: BrowserWindow) {}

  /** Keeps the computer awake and the taskbar's bar in step. */
  show({ phase, tally }: QueueNews): void {
    if (phase === 'running') this.blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    else if (this.blocker !== undefined) {
      powerSaveBlocker.stop(this.blocker);
      this.blocker = undefined;
    }
    if (this.window.isDestroyed()) return;
    const mode = phase === 'paused' ? 'paused' : tally.failed > 0 ? 'error' : 'normal';
    if (finishedOf(tally) < tally.total) this.window.setProgressBar(tally.share, { mode });
    else this.window.setProgressBar(-1);
  }

  notify({ tally }: QueueNews): void {
    const { window } = this;
    if (window.isDestroyed() || (tally.total === 1 && window.isFocused())) return;
    const failed = tally.failed > 0 ? `, ${tally.failed} failed` : '';
    new Notification({
      title: tally.failed > 0 ? 'The export has ended with failures' : 'The export is complete',
      body: describeOutcome(tally) + failed,
      silent: window.isFocused(),
    })
      .on('click', () => window.isDestroyed() || window.show())
      .show();
  }
}
