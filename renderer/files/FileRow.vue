<script setup lang="ts">
import { CircleAlert, CircleCheck, Info } from '@lucide/vue';
import { computed, onUnmounted, shallowRef, watchEffect } from 'vue';
import { asListed } from '../../core/array/info';
import {
  describeBytes,
  describePsnr,
  describeQuality,
  type Quality,
} from '../../core/array/quality';
import type { Pixels } from '../../core/preview/display';
import { type FileEntry, isMissing, thumbnails, useFiles } from '../stores/files';
import { sentence } from '../words';
import FileThumbnail from './FileThumbnail.vue';

/** A row that scrolls by faster than this asks for nothing. */
const LINGER_MS = 60;

const { file } = defineProps<{ file: FileEntry }>();
const files = useFiles();
const problem = computed(() =>
  isMissing(file) ? 'missing' : file.status?.state === 'failed' ? file.status.error : file.error,
);
const report = computed(() => (file.status && 'output' in file.status ? file.status : undefined));
const notes = computed(() => report.value?.notes.map(sentence).join(' '));
const quality = computed(() => report.value?.bytes && describeQuality(report.value as Quality));
/** The row has no room for the ratio. */
const brief = computed(
  () =>
    quality.value &&
    `${describeBytes(report.value!.bytes!)} · ${describePsnr(report.value!.psnr!)}`,
);
const summary = computed(() => {
  if (file.info) return `${asListed(file.info).shape.join('×')} ${file.info.dtype}`;
  return file.choices?.length ? `Choose one of ${file.choices.length} arrays` : '…';
});

// Only rows in view exist, so a long list reads only the files that the user scrolls to.
const thumbnail = shallowRef<Pixels>();
const show = () => (thumbnail.value = file.info && thumbnails.get(file.id));
watchEffect(show);
const inView = new AbortController();
onUnmounted(() => inView.abort());
setTimeout(async () => {
  const isDue = !inView.signal.aborted && !thumbnail.value && !file.error;
  if (isDue) await files.describe(file, inView.signal).then(show);
}, LINGER_MS);
</script>

<template>
  <div
    class="row"
    role="option"
    :class="{ current: file === files.selected }"
    :title="[file.name, quality, problem ? sentence(problem) : notes].filter(Boolean).join('\n')"
  >
    <div class="thumbnail">
      <FileThumbnail v-if="file.info && thumbnail" :info="file.info" :pixels="thumbnail" />
    </div>
    <div class="grow">
      <div class="line name">
        <bdi>{{ file.name }}</bdi>
      </div>
      <progress
        v-if="file.status?.state === 'running'"
        aria-label="Progress"
        :value="file.status.progress"
      />
      <div v-else-if="problem" class="line detail problem">{{ sentence(problem) }}</div>
      <div v-else-if="brief || notes" class="line detail muted">{{ brief || notes }}</div>
      <div v-else class="detail muted">
        <span class="line">{{ summary }}</span>
        <span class="size">{{ file.bytes ? describeBytes(file.bytes) : '' }}</span>
      </div>
    </div>
    <CircleAlert v-if="problem" class="problem" role="img" aria-label="Failed" />
    <component
      :is="notes ? Info : CircleCheck"
      v-else-if="report"
      class="accent"
      role="img"
      aria-label="Exported"
    />
  </div>
</template>

<style scoped>
.row {
  display: flex;
  align-items: center;
  gap: 8px;
  padding: 0 10px 0 12px;
}
.row:hover {
  background: color-mix(in srgb, var(--chosen) 50%, transparent);
}
.row[aria-selected='true'] {
  background: var(--chosen);
}
.current {
  box-shadow: inset 2px 0 var(--accent);
}
.thumbnail {
  flex: none;
  width: 40px;
  height: 40px;
  overflow: hidden;
  border-radius: 4px;
  background: var(--line);
}
/* Long names differ at their ends, so it is the start that gives way. */
.name {
  direction: rtl;
  text-align: left;
}
.detail {
  font-size: 11px;
}

/* The size drops out of sight where there is no room for it. */
.detail:has(.size) {
  display: flex;
  flex-wrap: wrap;
  height: 1lh;
  overflow: hidden;
  justify-content: space-between;
  gap: 6px;
  white-space: nowrap;
}
progress {
  width: 100%;
}
</style>
