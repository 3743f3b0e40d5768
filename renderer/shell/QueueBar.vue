<script setup lang="ts">
import { Cpu, Eye, FolderOpen, Gpu, LoaderCircle, Pause, Play, RotateCw, Sheet } from '@lucide/vue';
import { computed } from 'vue';
import { describeOutcome, describePace, finishedOf } from '../../core/tally';
import { isEnabled, offer, runCommand } from '../commands';
import { main } from '../connection';
import { useFiles } from '../stores/files';
import { useQueue } from '../stores/queue';
import { useStatus } from '../stores/status';
import { sentence } from '../words';

const [files, queue, status] = [useFiles(), useQueue(), useStatus()];
const tally = computed(() => queue.news.tally);
const isPaused = computed(() => queue.news.phase === 'paused');
/** A watch is at rest between files. */
const isAtRest = computed(
  () => queue.news.watching && finishedOf(tally.value) === tally.value.total,
);

const summary = computed(() => {
  const { phase, watching } = queue.news;
  const { total, done, skipped } = tally.value;
  if (!queue.running) return total > 0 ? describeOutcome(tally.value) : 'Ready';
  if (phase === 'stopping') return 'Stopping';
  const doing = isPaused.value ? 'Paused' : watching ? `Watching ${watching}` : 'Exporting';
  if (isAtRest.value) return `${doing}: ${done + skipped} exported`;
  return phase === 'idle' || total === 0
    ? doing
    : `${doing}: ${finishedOf(tally.value)} of ${total} finished`;
});

function showNextFailure(): void {
  const failures = files.all.filter((file) => file.status?.state === 'failed');
  const next = failures[(failures.indexOf(files.selected!) + 1) % failures.length];
  if (next) files.select(next);
}

offer('watchFolder', queue.watch, () => !queue.running);
offer(
  'retry',
  () => queue.start(files.all, true),
  () => !queue.running && tally.value.failed + tally.value.cancelled > 0,
);
offer(
  'saveReport',
  async () => (await main.saveReport()) && (status.notice = 'saved the report'),
  () => tally.value.total > 0,
);
</script>

<template>
  <footer class="bar" aria-label="Queue">
    <template v-if="queue.running">
      <button class="pause" @click="main.steerExport(isPaused ? 'resume' : 'pause')">
        <component :is="isPaused ? Play : Pause" /> {{ isPaused ? 'Resume' : 'Pause' }}
      </button>
      <button @click="main.steerExport('cancel')">
        {{ queue.news.watching ? 'Stop watching' : 'Cancel' }}
      </button>
      <progress v-if="!isAtRest" aria-label="Export progress" :value="tally.total && tally.share" />
    </template>
    <span class="line summary" role="status">{{ summary }}</span>
    <button v-if="tally.failed > 0" class="quiet problem" title="Show why" @click="showNextFailure">
      {{ tally.failed }} failed
    </button>
    <template v-if="queue.running && !isPaused && !isAtRest">
      <span v-if="tally.pace" class="muted">{{ describePace(tally) }}</span>
      <!-- A picture of one tile shows no progress until it is done. -->
      <LoaderCircle v-else class="spin muted" role="img" aria-label="At work" />
    </template>
    <button
      v-if="isEnabled('retry')"
      title="Exports the failed and cancelled files again, with the settings as they are now"
      @click="runCommand('retry')"
    >
      <RotateCw /> Retry
    </button>
    <button
      v-if="tally.done + tally.skipped > 0 && (isAtRest || !queue.running)"
      class="quiet"
      @click="main.showOutput(queue.news.folder)"
    >
      <FolderOpen /> Show folder
    </button>
    <template v-if="!queue.running">
      <button v-if="tally.total > 0" class="quiet" @click="runCommand('saveReport')">
        <Sheet /> Save report
      </button>
      <button
        class="quiet"
        title="Exports each file that comes into a folder, once it is complete"
        @click="runCommand('watchFolder')"
      >
        <Eye /> Watch a folder
      </button>
    </template>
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
          ? 'The processor stands in for a GPU: the same results, more slowly'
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
  font-variant-numeric: tabular-nums;
  white-space: nowrap;
}
progress {
  flex: none;
  width: 160px;
}
button {
  flex: none;
  height: 24px;
}
.pause {
  width: 92px;
}
.summary {
  flex: 0 1 auto;
}
</style>
