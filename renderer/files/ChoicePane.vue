<script setup lang="ts">
import { type FileEntry, useFiles } from '../stores/files';

const { file } = defineProps<{ file: FileEntry }>();
const files = useFiles();
</script>

<template>
  <div class="choices" role="group" aria-label="Arrays">
    <h3>Choose an array of {{ file.name }}</h3>
    <div class="list">
      <button
        v-for="{ name, summary } in file.choices"
        :key="name"
        @click="files.setVariable(file, name)"
      >
        <bdi>{{ name }}</bdi> <span class="muted">{{ summary }}</span>
      </button>
    </div>
  </div>
</template>

<style scoped>
.choices {
  display: flex;
  flex-direction: column;
  gap: 12px;
  width: min(480px, 90%);
  max-height: 90%;
  margin: auto;
  overflow-wrap: anywhere;
}
.list {
  display: grid;
  gap: 6px;
  overflow-y: auto;
}
button {
  justify-content: space-between;
  gap: 24px;
  height: auto;
  padding: 10px 12px;
  text-align: left;
  white-space: normal;
}
</style>
