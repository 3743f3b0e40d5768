import { defineStore } from 'pinia';
import { computed, reactive, ref, shallowRef } from 'vue';
import { main } from '../connection';
import { type FileEntry, refOf, useFiles } from './files';
import { useRecipe } from './recipe';
import { useStatus } from './status';

export const useExport = defineStore('export', () => {
  const [files, recipe] = [useFiles(), useRecipe()];
  const folder = ref('');
  const options = reactive({
    extension: undefined as string | undefined,
    mapRange: false,
    split: false,
    compress: undefined as boolean | undefined,
    stripMetadata: false,
    overwrite: false,
  });
  /** The files of the export that is running, or that ran last. */
  const batch = shallowRef<FileEntry[]>([]);
  const cancellation = shallowRef<AbortController>();
  const running = computed(() => cancellation.value !== undefined);
  const began = ref(0);

  const tally = computed(() => {
    const counts = { running: 0, done: 0, failed: 0, cancelled: 0, share: 0 };
    for (const { status } of batch.value) {
      if (!status) continue;
      counts[status.state]++;
      counts.share += (status.state === 'running' ? status.progress : 1) / batch.value.length;
    }
    return counts;
  });

  async function start(): Promise<void> {
    batch.value = files.all;
    for (const file of batch.value) file.status = undefined;
    useStatus().notice = '';
    began.value = Date.now();
    cancellation.value = new AbortController();
    try {
      const request = {
        ...options,
        recipe: recipe.recipe,
        files: batch.value.map(refOf),
      };
      await main.exportAll(request, cancellation.value.signal);
    } finally {
      cancellation.value = undefined;
    }
  }

  return {
    folder,
    options,
    batch,
    running,
    began,
    tally,
    start,
    cancel: () => cancellation.value?.abort(),
  };
});
