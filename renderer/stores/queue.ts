import { defineStore } from 'pinia';
import { computed, ref, shallowRef } from 'vue';
import type { QueueNews } from '../../electron/contract';
import { main } from '../connection';
import { useExport } from './export';
import { type FileEntry, refOf, useFiles } from './files';
import { useStatus } from './status';

/** The export that is running or that ran last, as the main process tells of it. */
export const useQueue = defineStore('queue', () => {
  const [files, exporting, status] = [useFiles(), useExport(), useStatus()];
  const news = shallowRef<Omit<QueueNews, 'changes'>>({
    phase: 'idle',
    folder: '',
    tally: { total: 0, done: 0, skipped: 0, failed: 0, cancelled: 0, share: 0 },
  });
  const isStarting = ref(false);
  const running = computed(() => isStarting.value || news.value.phase !== 'idle');

  function take({ changes, ...rest }: QueueNews): void {
    for (const [id, status] of changes) files.setStatus(id, status);
    news.value = rest;
  }

  async function start(chosen: FileEntry[], retry = false): Promise<void> {
    [status.notice, isStarting.value] = ['', true];
    await main
      .exportFiles({ ...exporting.order, files: chosen.map(refOf), retry })
      .finally(() => (isStarting.value = false));
  }

  function watch(): Promise<void> {
    const { settings, ...order } = exporting.order;
    if (settings.mapRange)
      throw new Error('the range of files to come cannot be known; turn off Map the range');
    return main.watchFolder({
      ...order,
      settings: { ...settings, folder: settings.folder || undefined },
    });
  }

  return { news, running, take, start, watch };
});
