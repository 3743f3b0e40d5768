<script setup lang="ts">
import { FolderSearch } from '@lucide/vue';
import { computed, ref } from 'vue';
import { describeSpacing } from '../../core/array/calibration';
import { asListed } from '../../core/array/info';
import { describeBytes } from '../../core/array/quality';
import { useAnswer } from '../answer';
import { offer } from '../commands';
import CommandButton from '../components/CommandButton.vue';
import { main } from '../connection';
import { type FileEntry, isMissing, refOf, useFiles } from '../stores/files';

const READINGS: Record<number, string[]> = {
  2: ['YX', 'XY'],
  3: ['ZYX', 'TYX', 'CYX', 'YXC', 'YXZ', 'YXT', 'XYZ', 'XYT'],
  4: ['TZYX', 'TCYX', 'ZCYX', 'CZYX', 'TYXC', 'ZYXC', 'YXZT', 'YXCT', 'XYZT'],
  5: ['TZCYX', 'TCZYX', 'TZYXC'],
};

const { file } = defineProps<{ file: FileEntry }>();
const files = useFiles();
const listed = computed(() => file.info && asListed(file.info));
const readings = computed(
  () => new Set([listed.value!.axes, ...(READINGS[listed.value!.shape.length] ?? [])]),
);
const spacing = computed(() => file.info && describeSpacing(file.info.metadata));
const valueOf = ({ target }: Event) => (target as HTMLSelectElement).value;

const isOpen = ref(false);
const { answer: details } = useAnswer(
  () => isOpen.value && file.info,
  async (info, signal) => (info ? main.details(refOf(file), signal) : undefined),
);
offer(
  'reveal',
  () => main.reveal(file.id),
  () => !isMissing(file),
);
</script>

<template>
  <section aria-label="Inspector">
    <header class="bar tools">
      <h2 class="grow line" :title="file.path">
        {{ file.info?.format ?? 'File' }}
        <span class="muted">{{ file.bytes ? describeBytes(file.bytes) : '' }}</span>
      </h2>
      <CommandButton command="reveal" :icon="FolderSearch" />
    </header>
    <div v-if="file.info && listed" class="body">
      <dl>
        <template v-if="file.choices?.length">
          <dt>Array</dt>
          <dd>
            <select
              aria-label="Array"
              :value="file.shown"
              @change="files.setVariable(file, valueOf($event))"
            >
              <option
                v-for="{ name, summary } in file.choices"
                :key="name"
                :value="name"
                :title="summary"
              >
                {{ name }}
              </option>
            </select>
          </dd>
        </template>
        <dt>Shape</dt>
        <dd>{{ listed.shape.join('×') }}</dd>
        <dt>Axes</dt>
        <dd>
          <select
            aria-label="Axes"
            :class="{ needed: file.info.ambiguous }"
            :value="file.info.ambiguous ? '' : listed.axes"
            @change="files.setAxes(file, valueOf($event))"
          >
            <option v-if="file.info.ambiguous" value="" disabled>Name the axes…</option>
            <option v-for="reading in readings" :key="reading">{{ reading }}</option>
          </select>
        </dd>
        <dt>Samples</dt>
        <dd>{{ file.info.dtype }}</dd>
        <template v-if="spacing">
          <dt>Spacing</dt>
          <dd>{{ spacing }}</dd>
        </template>
      </dl>
      <details @toggle="isOpen = ($event.target as HTMLDetailsElement).open">
        <summary>Metadata</summary>
        <dl class="details">
          <template
            v-for="([label, text], i) in [['Path', file.path], ...(details ?? [])]"
            :key="i"
          >
            <dt>{{ label }}</dt>
            <dd>{{ text }}</dd>
          </template>
        </dl>
      </details>
    </div>
  </section>
</template>

<style scoped>
section {
  display: flex;
  flex: none;
  flex-direction: column;
  max-height: 56%;
  border-top: 1px solid var(--line);
}
.body {
  padding: 0 12px 10px;
  overflow-y: auto;
}
dl {
  display: grid;
  grid-template-columns: 56px minmax(0, 1fr);
  align-items: baseline;
  gap: 4px 8px;
  overflow-wrap: anywhere;
  user-select: text;
}
dt {
  color: var(--muted);
}
select {
  max-width: 100%;
  height: 22px;
  padding: 0 4px;
}
summary {
  margin-top: 6px;
  color: var(--muted);
}
.details {
  display: block;
  font-size: 12px;
}
.details dt {
  margin-top: 6px;
}
.details dd {
  white-space: pre-wrap;
}
</style>
