<script setup lang="ts">
import { CircleAlert, CircleCheck, Info, X } from '@lucide/vue';
import { computed, onUnmounted, useTemplateRef, watchPostEffect } from 'vue';
import { asListed } from '../../core/array/info';
import {
  describeBytes,
  describePsnr,
  describeQuality,
  type Quality,
} from '../../core/array/quality';
import { useExport } from '../stores/export';
import { type FileEntry, thumbnails, useFiles } from '../stores/files';
import { sentence } from '../words';
import IconButton from './IconButton.vue';

const { file } = defineProps<{ file: FileEntry }>();
const [files, exporting] = [useFiles(), useExport()];
const problem = computed(() => (file.status?.state === 'failed' ? file.status.error : file.error));
const report = computed(() => (file.status?.state === 'done' ? file.status : undefined));
const notes = computed(() => report.value?.notes.map(sentence).join(' '));
const quality = computed(() => report.value?.bytes && describeQuality(report.value as Quality));
/** The row has no room for the ratio. */
const brief = computed(
  () =>
    quality.value &&
    `${describeBytes(report.value!.bytes!)} · ${describePsnr(report.value!.psnr!)}`,
);
const summary = computed(() => {
  if (file.info) return `${asListed(file.info).shape.join(' × ')} · ${file.info.dtype}`;
  return file.choices?.length ? `Choose one of ${file.choices.length} arrays` : '…';
});

// Only rows in view exist, so a long list reads only the files that the user scrolls to.
const inView = new AbortController();
onUnmounted(() => inView.abort());
if (!file.info && !file.error && file !== files.selected) void files.describe(file, inView.signal);

const canvas = useTemplateRef('canvas');
watchPostEffect(() => {
  const thumbnail = file.info && thumbnails.get(file.id);
  if (!thumbnail || !canvas.value) return;
  Object.assign(canvas.value, { width: thumbnail.width, height: thumbnail.height });
  canvas.value.getContext('2d')!.drawImage(thumbnail, 0, 0);
});
</script>

<template>
  <div
    class="row"
    role="option"
    :aria-selected="file === files.selected"
    :title="[file.name, quality, problem ? sentence(problem) : notes].filter(Boolean).join('\n')"
    @click="files.select(file.id)"
  >
    <canvas ref="canvas" />
    <div class="grow">
      <div class="line name">
        <bdi>{{ file.name }}</bdi>
      </div>
      <progress v-if="file.status?.state === 'running'" :value="file.status.progress" />
      <div v-else-if="problem" class="line detail problem">{{ sentence(problem) }}</div>
      <div v-else class="line detail muted">
        {{ brief || notes || summary }}
      </div>
    </div>
    <IconButton
      v-if="!exporting.running"
      class="remove"
      label="Remove from the list"
      tabindex="-1"
      :icon="X"
      @click.stop="files.remove([file.id])"
    />
    <CircleAlert v-if="problem" class="problem" aria-label="Failed" />
    <component
      :is="notes ? Info : CircleCheck"
      v-else-if="file.status?.state === 'done'"
      class="done"
      aria-label="Exported"
    />
  </div>
</template>

<style scoped>
.row {
  display: flex;
  align-items: center;
  gap: 10px;
  padding: 0 10px 0 12px;
}
.row:hover {
  background: #ffffff08;
}
.row[aria-selected='true'] {
  background: var(--raised);
  box-shadow: inset 2px 0 var(--accent);
}
canvas {
  flex: none;
  width: 40px;
  height: 40px;
  border-radius: 4px;
  background: var(--well);
  object-fit: cover;
}
.line {
  overflow: hidden;
  text-overflow: ellipsis;
  white-space: nowrap;
}
/* Long names differ at their ends, so it is the start that gives way. */
.name {
  direction: rtl;
  text-align: left;
}
.detail {
  font-size: 11.5px;
}
.done {
  color: var(--accent);
}
.row:not(:hover) .remove {
  display: none;
}
progress {
  width: 100%;
}
</style>
