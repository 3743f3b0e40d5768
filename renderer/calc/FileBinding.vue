<script setup lang="ts">
import { FolderOpen } from '@lucide/vue';
import { describeArray } from '../../core/array/info';
import type { FixedArray } from '../../core/batch/operands';
import type { FixedFile } from '../../core/ops/parameters';
import { main } from '../connection';
import { sentence } from '../words';

const { name, array = undefined } = defineProps<{ name: string; array?: FixedArray }>();
const file = defineModel<FixedFile>();

async function choose(): Promise<void> {
  const path = await main.chooseFile(name);
  if (path) file.value = { path };
}
</script>

<template>
  <code :title="name">{{ name }}</code>
  <button
    :class="{ needed: !file }"
    :aria-label="`Choose a file for ${name}`"
    :title="file && [file.path, array?.info && describeArray(array.info)].join('\n')"
    @click="choose"
  >
    <FolderOpen /> <span>{{ file?.path.split(/[/\\]/).at(-1) ?? 'Choose a file…' }}</span>
  </button>
  <select
    v-if="file && array?.choices.length"
    :class="{ needed: !array.info }"
    :aria-label="`Array for ${name}`"
    :value="file.variable ?? ''"
    @change="file = { path: file.path, variable: ($event.target as HTMLSelectElement).value }"
  >
    <option value="" disabled>Choose an array…</option>
    <option
      v-for="choice in array.choices"
      :key="choice.name"
      :value="choice.name"
      :title="choice.summary"
    >
      {{ choice.name }}
    </option>
  </select>
  <p v-if="array?.error" class="problem" role="alert">{{ sentence(array.error) }}</p>
</template>

<style scoped>
button {
  justify-content: start;
}
code,
span {
  overflow: hidden;
  text-overflow: ellipsis;
}
.needed {
  border-color: var(--accent);
}
select,
p {
  grid-column: 2;
}
</style>
