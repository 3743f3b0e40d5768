<script setup lang="ts">
import { type FileEntry, useFiles } from '../stores/files';

const READINGS: Record<number, string[]> = {
  2: ['YX', 'XY'],
  3: ['ZYX', 'TYX', 'CYX', 'YXC', 'YXZ', 'YXT', 'XYZ'],
  4: ['TZYX', 'TCYX', 'ZCYX', 'CZYX', 'TYXC', 'ZYXC', 'YXZT', 'XYZT'],
  5: ['TZCYX', 'TCZYX', 'TZYXC'],
};

const { file } = defineProps<{ file: FileEntry }>();
const { shape, axes, dtype, ambiguous } = file.info!;
const files = useFiles();
</script>

<template>
  <span class="muted">{{ shape.join(' × ') }}</span>
  <select
    aria-label="Axes"
    :class="{ needed: ambiguous }"
    :value="ambiguous ? '' : axes"
    @change="files.setAxes(file, ($event.target as HTMLSelectElement).value)"
  >
    <option v-if="ambiguous" value="" disabled>Name the axes…</option>
    <option v-for="reading in READINGS[shape.length] ?? [axes]" :key="reading">
      {{ reading }}
    </option>
  </select>
  <span class="muted">{{ dtype }}</span>
</template>

<style scoped>
span {
  white-space: nowrap;
}
.needed {
  border-color: var(--accent);
}
</style>
