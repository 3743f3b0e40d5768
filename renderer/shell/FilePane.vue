<script setup lang="ts">
import { CircleAlert, FileQuestionMark, LoaderCircle } from '@lucide/vue';
import ChoicePane from '../files/ChoicePane.vue';
import { type FileEntry, isMissing, useFiles } from '../stores/files';
import ViewerPane from '../viewer/ViewerPane.vue';
import { sentence } from '../words';

defineProps<{ file: FileEntry }>();
const files = useFiles();
</script>

<template>
  <div v-if="isMissing(file)" class="message" role="alert">
    <FileQuestionMark class="problem" />
    <h3>{{ file.name }} is missing</h3>
    <p class="muted">
      It was at {{ file.path }}<br />Show where it is now, and the files that moved with it are
      found too.
    </p>
    <button class="primary" @click="files.relink(file)">Find it…</button>
  </div>
  <template v-else-if="file.info">
    <ViewerPane :key="JSON.stringify([file.id, file.shown, file.info])" :file />
    <p v-for="note in file.info.notes" :key="note" class="remark muted">{{ sentence(note) }}</p>
    <p v-if="file.status?.state === 'failed'" class="remark problem" role="alert">
      {{ file.name }} was not exported. {{ sentence(file.status.error) }}
    </p>
  </template>
  <div v-else-if="file.error" class="message" role="alert">
    <CircleAlert class="problem" />
    <h3>{{ file.name }} cannot be opened</h3>
    <p class="muted">{{ sentence(file.error) }}</p>
    <button v-if="file.choices?.length" @click="files.selected!.error = undefined">
      Choose another array
    </button>
  </div>
  <ChoicePane v-else-if="file.choices?.length" :file />
  <div v-else class="message muted"><LoaderCircle class="spin" /> Opening {{ file.name }}…</div>
</template>

<style scoped>
.message {
  display: grid;
  flex: 1;
  place-content: center;
  justify-items: center;
  gap: 10px;
  padding: 40px;
  text-align: center;
  overflow-wrap: anywhere;
}
.message svg {
  width: 28px;
  height: 28px;
}
.remark {
  padding: 8px 12px;
  border-top: 1px solid var(--line);
}
</style>
