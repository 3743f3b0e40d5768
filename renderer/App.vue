<script setup lang="ts">
import { CircleAlert, X } from '@lucide/vue';
import { useDropZone } from '@vueuse/core';
import { ref } from 'vue';
import { offer, useCommands } from './commands';
import IconButton from './components/IconButton.vue';
import { main } from './connection';
import FileInspector from './files/FileInspector.vue';
import FileList from './files/FileList.vue';
import ExportPanel from './recipe/ExportPanel.vue';
import MeasurePanel from './recipe/MeasurePanel.vue';
import RecipePanel from './recipe/RecipePanel.vue';
import FilePane from './shell/FilePane.vue';
import ProjectBar from './shell/ProjectBar.vue';
import QueueBar from './shell/QueueBar.vue';
import SettingsPage from './shell/SettingsPage.vue';
import ShortcutList from './shell/ShortcutList.vue';
import WelcomePane from './shell/WelcomePane.vue';
import { useFiles } from './stores/files';
import { useStatus } from './stores/status';
import { sentence } from './words';

const [files, status] = [useFiles(), useStatus()];
// The preload script takes the dropped paths; this allows the drop and shows that it will land.
const { isOverDropZone } = useDropZone(document.body);

const dialog = ref<'settings' | 'shortcuts'>();
offer('settings', () => (dialog.value = 'settings'));
offer('shortcuts', () => (dialog.value = 'shortcuts'));
offer('showLog', () => main.showLog());
useCommands();
</script>

<template>
  <div class="window" :class="{ dropping: isOverDropZone }">
    <section class="column files" aria-label="Project">
      <ProjectBar />
      <FileList />
      <FileInspector v-if="files.selected" :key="files.selected.id" :file="files.selected" />
    </section>
    <main class="column" aria-label="Viewer">
      <FilePane v-if="files.selected" :file="files.selected" />
      <WelcomePane v-else />
      <div v-if="status.problem" class="complaint" role="alert">
        <CircleAlert class="problem" />
        <p class="grow">{{ sentence(status.problem) }}</p>
        <IconButton label="Dismiss" :icon="X" @click="status.problem = ''" />
      </div>
    </main>
    <section class="column recipe" aria-label="Recipe">
      <RecipePanel />
      <MeasurePanel v-if="files.selected?.info" :key="files.selected.id" :file="files.selected" />
      <ExportPanel />
    </section>
    <QueueBar class="queue" />
    <SettingsPage
      v-if="dialog === 'settings' && status.setUp"
      :set-up="status.setUp"
      @close="dialog = undefined"
    />
    <ShortcutList v-if="dialog === 'shortcuts'" @close="dialog = undefined" />
  </div>
</template>

<style scoped>
.window {
  display: grid;
  grid-template: minmax(0, 1fr) auto / clamp(248px, 16vw, 310px) minmax(0, 1fr) clamp(
      312px,
      18vw,
      350px
    );
  height: 100vh;
}
.dropping::after {
  content: '';
  position: fixed;
  inset: 0;
  border: 2px solid var(--accent);
  background: color-mix(in srgb, var(--accent) 8%, transparent);
  pointer-events: none;
}
.column {
  position: relative;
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
.complaint {
  position: absolute;
  inset: 48px 24px auto;
  display: flex;
  align-items: center;
  gap: 10px;
  max-width: 680px;
  margin: auto;
  padding: 10px 8px 10px 14px;
  border: 1px solid var(--problem);
  border-radius: 8px;
  background: var(--raised);
  box-shadow: 0 6px 24px #0005;
  overflow-wrap: anywhere;
}
</style>
