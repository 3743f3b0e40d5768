<script setup lang="ts">
import { Ruler } from '@lucide/vue';
import { describeSpacing } from '../../core/array/calibration';
import { asListed } from '../../core/array/info';
import { type FileEntry, useFiles } from '../stores/files';

const READINGS: Record<number, string[]> = {
  2: ['YX', 'XY'],
  3: ['ZYX', 'TYX', 'CYX', 'YXC', 'YXZ', 'YXT', 'XYZ', 'XYT'],
  4: ['TZYX', 'TCYX', 'ZCYX', 'CZYX', 'TYXC', 'ZYXC', 'YXZT', 'YXCT', 'XYZT'],
  5: ['TZCYX', 'TCZYX', 'TZYXC'],
};

const { file } = defineProps<{ file: FileEntry }>();
const { dtype, ambiguous, metadata } = file.info!;
const { shape, axes } = asListed(file.info!);
const readings = new Set([axes, ...(READINGS[shape.length] ?? [])]);
const spacing = describeSpacing(metadata);
const files = useFiles();
</script>

<template>
  <select
    v-if="file.choices?.length"
    class="variable"
    aria-label="Array"
    :value="file.shown"
    @change="files.setVariable(file, ($event.target as HTMLSelectElement).value)"
  >
    <option v-for="{ name, summary } in file.choices" :key="name" :value="name" :title="summary">
      {{ name }}
    </option>
  </select>
  <span class="muted">{{ shape.join(' × ') }}</span>
  <select
    aria-label="Axes"
    :class="{ needed: ambiguous }"
    :value="ambiguous ? '' : axes"
    @change="files.setAxes(file, ($event.target as HTMLSelectElement).value)"
  >
    <option v-if="ambiguous" value="" disabled>Name the axes…</option>
    <option v-for="reading in readings" :key="reading">
      {{ reading }}
    </option>
  </select>
  <span class="muted">{{ dtype }}</span>
  <template v-if="spacing">
    <Ruler class="ruler muted" />
    <span class="spacing muted" aria-label="Spacing" :title="`Spacing: ${spacing}`">{{
      spacing
    }}</span>
  </template>
</template>

<style scoped>
span {
  white-space: nowrap;
}
.needed {
  border-color: var(--accent);
}
.variable {
  max-width: 140px;
}
.ruler {
  margin-left: 8px;
}
.spacing {
  min-width: 0;
  overflow: hidden;
  text-overflow: ellipsis;
}
</style>
