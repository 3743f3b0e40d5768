<script setup lang="ts">
import { FilePlus, FolderPlus, Images } from '@lucide/vue';
import icon from '../../resources/icon.svg';
import { computed } from 'vue';
import { main } from '../connection';
import { useProject } from '../stores/project';

const MOST_NAMED = 4;

const project = useProject();
/** Of the untitled ones, only the last. The menu has them all. */
const recent = computed(() => {
  const all = project.news.recent;
  return [
    ...all.filter(({ isDraft }) => !isDraft).slice(0, MOST_NAMED),
    ...all.filter(({ isDraft }) => isDraft).slice(0, 1),
  ];
});
</script>

<template>
  <div class="welcome">
    <img :src="icon" alt="" width="64" height="64" />
    <h2>Drop images or folders here</h2>
    <p class="muted">
      TIFF, NIfTI, DICOM, MATLAB, HDF5, NumPy, PNG, JPEG, WebP and text.<br />Your originals are
      never changed.
    </p>
    <div>
      <button @click="main.open('files')"><FilePlus /> Open files…</button>
      <button @click="main.open('folder')"><FolderPlus /> Open a folder…</button>
      <button class="primary" @click="main.open('samples')"><Images /> Try the samples</button>
    </div>
    <nav v-if="recent.length > 0" aria-label="Recent projects">
      <h3 class="muted">Recent projects</h3>
      <button
        v-for="{ path, name, place } in recent"
        :key="path"
        class="quiet"
        :title="path"
        @click="main.openProject(path)"
      >
        <bdi class="line">{{ name }}</bdi>
        <span class="line muted"
          ><bdi>{{ place }}</bdi></span
        >
      </button>
    </nav>
  </div>
</template>

<style scoped>
.welcome {
  display: flex;
  flex: 1;
  flex-direction: column;
  align-items: center;
  justify-content: center;
  gap: 14px;
  margin: 20px;
  border: 1px dashed var(--edge);
  border-radius: 10px;
  text-align: center;
}
h2 {
  margin: 4px 0 0;
  font-size: 19px;
  font-weight: 500;
}
.welcome div {
  display: flex;
  flex-wrap: wrap;
  justify-content: center;
  gap: 8px;
  margin-top: 8px;
}
nav {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  width: min(440px, 90%);
  margin-top: 20px;
  text-align: left;
}
nav h3 {
  margin: 0 11px 4px;
}
nav button {
  justify-content: space-between;
  gap: 20px;
}
nav span {
  direction: rtl;
}
</style>
