<script setup lang="ts">
import { FilePlus, FolderPlus, Layers, ListX } from '@lucide/vue';
import { useVirtualList } from '@vueuse/core';
import { toRef, watch } from 'vue';
import { main } from '../connection';
import { useExport } from '../stores/export';
import { useFiles } from '../stores/files';
import FileRow from './FileRow.vue';
import IconButton from './IconButton.vue';

const ROW_HEIGHT = 56;

const [files, exporting] = [useFiles(), useExport()];
const { list, containerProps, wrapperProps } = useVirtualList(toRef(files, 'all'), {
  itemHeight: ROW_HEIGHT,
  overscan: 2,
});

watch(
  () => files.selected,
  (selected) => {
    const box = containerProps.ref.value!;
    const top = files.all.indexOf(selected!) * ROW_HEIGHT;
    box.scrollTop = Math.min(Math.max(box.scrollTop, top + ROW_HEIGHT - box.clientHeight), top);
  },
  { flush: 'post' },
);
</script>

<template>
  <section aria-label="Files">
    <header class="bar">
      <h2 class="grow">
        Files <span class="muted">{{ files.all.length || '' }}</span>
      </h2>
      <IconButton label="Add files" :icon="FilePlus" @click="main.open('files')" />
      <IconButton label="Add a folder" :icon="FolderPlus" @click="main.open('folder')" />
      <IconButton label="Add a folder as one stack" :icon="Layers" @click="main.open('stack')" />
      <IconButton
        label="Clear the list"
        :icon="ListX"
        :disabled="files.all.length === 0 || exporting.running"
        @click="files.remove(files.all.map(({ id }) => id))"
      />
    </header>
    <div
      v-bind="containerProps"
      class="list"
      role="listbox"
      aria-label="Open files"
      tabindex="0"
      @keydown.up.prevent="files.selectNext(-1)"
      @keydown.down.prevent="files.selectNext(1)"
      @keydown.delete="files.selected && !exporting.running && files.remove([files.selected.id])"
    >
      <div v-bind="wrapperProps">
        <FileRow
          v-for="{ data: file } in list"
          :key="file.id"
          :file
          :style="{ height: `${ROW_HEIGHT}px` }"
        />
      </div>
    </div>
  </section>
</template>

<style scoped>
header {
  gap: 2px;
  border-bottom: 1px solid var(--line);
}
.list {
  flex: 1;
  outline: none;
}
</style>
