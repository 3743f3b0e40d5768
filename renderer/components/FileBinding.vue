<script setup lang="ts">
import { FolderOpen } from '@lucide/vue';
import { computed } from 'vue';
import { describeArray } from '../../core/array/info';
import type { FixedFile } from '../../core/ops/parameters';
import type { FixedArray } from '../../core/preview/operands';
import { main } from '../connection';
import { sentence } from '../words';

const { name, array = undefined } = defineProps<{ name: string; array?: FixedArray }>();
const file = defineModel<FixedFile>();
const shown = computed(() => file.value?.path.split(/[/\\]/).at(-1));

async function choose(): Promise<void> {
  const path = await main.chooseFile(`A file for ${name}`);
  if (path) file.value = { path };
}
</script>

<template>
  <slot
    ><code :title="name">{{ name }}</code></slot
  >
  <button
    :class="{ needed: !file }"
    :aria-label="`Choose a file for ${name}${file ? `: ${shown}` : ''}`"
    :title="file && [file.path, array?.info && describeArray(array.info)].join('\n')"
    @click="choose"
  >
    <FolderOpen /> <span>{{ shown ?? 'Choose a file…' }}</span>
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
select,
p {
  grid-column: 2;
}
</style>
