<script setup lang="ts">
import { CircleAlert, LoaderCircle } from '@lucide/vue';
import { useDropZone, useEventListener } from '@vueuse/core';
import ChoicePane from './components/ChoicePane.vue';
import ExportPanel from './components/ExportPanel.vue';
import FileList from './components/FileList.vue';
import QueueBar from './components/QueueBar.vue';
import RecipePanel from './components/RecipePanel.vue';
import WelcomePane from './components/WelcomePane.vue';
import { main } from './connection';
import { useFiles } from './stores/files';
import ViewerPane from './viewer/ViewerPane.vue';
import { sentence } from './words';

const files = useFiles();
// The preload script takes the dropped paths; this allows the drop and shows that it will land.
const { isOverDropZone } = useDropZone(document.body);
useEventListener('keydown', ({ ctrlKey, metaKey, shiftKey, code }) => {
  if ((ctrlKey || metaKey) && code === 'KeyO') void main.open(shiftKey ? 'folder' : 'files');
});
</script>

<template>
  <div class="window" :class="{ dropping: isOverDropZone }">
    <FileList class="column files" />
    <main class="column" aria-label="Viewer">
      <WelcomePane v-if="!files.selected" />
      <template v-else-if="files.selected.info">
        <ViewerPane
          :key="JSON.stringify([files.selected.id, files.selected.shown, files.selected.info])"
          :file="files.selected"
        />
        <p v-for="note in files.selected.info.notes" :key="note" class="remark muted">
          {{ sentence(note) }}
        </p>
        <p v-if="files.selected.status?.state === 'failed'" class="remark problem" role="alert">
          {{ files.selected.name }} was not exported. {{ sentence(files.selected.status.error) }}
        </p>
      </template>
      <div v-else-if="files.selected.error" class="message" role="alert">
        <CircleAlert class="problem" />
        <h3>{{ files.selected.name }} cannot be opened</h3>
        <p class="muted">{{ sentence(files.selected.error) }}</p>
        <button v-if="files.selected.choices?.length" @click="files.selected.error = undefined">
          Choose another array
        </button>
      </div>
      <ChoicePane v-else-if="files.selected.choices?.length" :file="files.selected" />
      <div v-else class="message muted">
        <LoaderCircle class="spin" /> Opening {{ files.selected.name }}…
      </div>
    </main>
    <section class="column recipe" aria-label="Recipe">
      <RecipePanel />
      <ExportPanel />
    </section>
    <QueueBar class="queue" />
  </div>
</template>

<style scoped>
.window {
  display: grid;
  grid-template: minmax(0, 1fr) auto / 244px minmax(0, 1fr) 300px;
  height: 100vh;
}
.dropping::after {
  content: '';
  position: fixed;
  inset: 0;
  border: 2px solid var(--accent);
  background: #5cc8be14;
  pointer-events: none;
}
.column {
  display: flex;
  flex-direction: column;
}
.files {
  border-right: 1px solid var(--line);
}
.recipe {
  border-left: 1px solid var(--line);
}
.queue {
  grid-column: 1 / -1;
}
.message {
  display: grid;
  flex: 1;
  place-content: center;
  justify-items: center;
  gap: 8px;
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
