<script setup lang="ts">
import { Cpu, FolderOpen, Gpu } from '@lucide/vue';
import { computed } from 'vue';
import { runCommand } from '../commands';
import { main } from '../connection';
import { useExport } from '../stores/export';
import { useFiles } from '../stores/files';
import { useStatus } from '../stores/status';
import { counted, duration, sentence } from '../words';

const [files, exporting, status] = [useFiles(), useExport(), useStatus()];

const summary = computed(() => {
  const { done, failed, cancelled, share } = exporting.tally;
  if (exporting.running) {
    const elapsed = (Date.now() - exporting.began) / 1000;
    const left =
      share > 0 && share < 1 && elapsed > 2
        ? `, about ${duration((elapsed * (1 - share)) / share)} left`
        : '';
    return `Exporting: ${done + failed} of ${exporting.batch.length} finished${left}`;
  }
  if (exporting.batch.length === 0) return 'Ready';
  return `Exported ${counted(done, 'file')}${cancelled > 0 ? `, ${cancelled} cancelled` : ''}`;
});

function showNextFailure(): void {
  const failures = files.all.filter((file) => file.status?.state === 'failed');
  const next = failures[(failures.indexOf(files.selected!) + 1) % failures.length];
  if (next) files.select(next);
}
</script>

<template>
  <footer class="bar" aria-label="Queue">
    <progress
      v-if="exporting.running"
      aria-label="Export progress"
      :value="exporting.tally.share"
    />
    <span role="status">{{ summary }}</span>
    <button
      v-if="exporting.tally.failed > 0"
      class="quiet problem"
      title="Show why"
      @click="showNextFailure"
    >
      {{ exporting.tally.failed }} failed
    </button>
    <button v-if="exporting.running" @click="exporting.cancel">Cancel</button>
    <button
      v-else-if="exporting.tally.done > 0"
      class="quiet"
      @click="main.showOutput(exporting.folder)"
    >
      <FolderOpen /> Show folder
    </button>
    <span class="grow line muted" aria-live="polite" :title="status.notice">{{
      status.notice && sentence(status.notice)
    }}</span>
    <button
      v-if="status.gpu"
      class="quiet muted"
      :aria-label="`Adapter: ${status.gpu.adapter}`"
      @click="runCommand('settings')"
      :title="
        status.gpu.software
          ? 'No GPU was found, so the processor computes: the same results, more slowly'
          : 'The GPU in use'
      "
    >
      <component :is="status.gpu.software ? Cpu : Gpu" />
      {{ status.gpu.adapter }}{{ status.gpu.software ? ' (software)' : '' }}
    </button>
    <span v-else-if="status.gpuError" class="problem" role="alert">{{
      sentence(status.gpuError)
    }}</span>
  </footer>
</template>

<style scoped>
footer {
  gap: 12px;
  min-height: 36px;
  border-top: 1px solid var(--line);
  white-space: nowrap;
}
progress {
  width: 216px;
}
button {
  height: 24px;
}
</style>
