<script setup lang="ts">
import { FilePlus, FolderPlus, Layers, ListX } from '@lucide/vue';
import { useVirtualList } from '@vueuse/core';
import { toRef, useTemplateRef, watch } from 'vue';
import { offer } from '../commands';
import CommandButton from '../components/CommandButton.vue';
import { main } from '../connection';
import { type FileEntry, useFiles } from '../stores/files';
import { SORTS, useList } from '../stores/list';
import { useQueue } from '../stores/queue';
import FileRow from './FileRow.vue';

const ROW_HEIGHT = 54;
const MOVES: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -8,
  PageDown: 8,
  Home: -Infinity,
  End: Infinity,
};

const [files, list, queue] = [useFiles(), useList(), useQueue()];
const {
  list: rows,
  containerProps,
  wrapperProps,
} = useVirtualList(toRef(list, 'shown'), { itemHeight: ROW_HEIGHT, overscan: 2 });
const search = useTemplateRef('search');

watch(
  () => [files.selected, list.search, list.sort],
  () => {
    const box = containerProps.ref.value!;
    const top = list.shown.indexOf(files.selected!) * ROW_HEIGHT;
    box.scrollTop = Math.min(Math.max(box.scrollTop, top + ROW_HEIGHT - box.clientHeight), top);
  },
  { flush: 'post' },
);

const mayRemove = () => list.marked.length > 0 && !queue.running;
offer('addFiles', () => main.open('files'));
offer('addFolder', () => main.open('folder'));
offer('addStack', () => main.open('stack'));
offer(
  'find',
  () => search.value!.select(),
  () => files.all.length,
);
offer('remove', list.removeMarked, mayRemove);
offer(
  'nextFile',
  () => list.move(1),
  () => list.shown.length,
);
offer(
  'previousFile',
  () => list.move(-1),
  () => list.shown.length,
);

const onClick = (file: FileEntry, { shiftKey, ctrlKey, metaKey }: MouseEvent) =>
  list.pick(file, shiftKey ? 'range' : ctrlKey || metaKey ? 'toggle' : undefined);

function onKey(event: KeyboardEvent): void {
  const { key, code, shiftKey, ctrlKey, metaKey } = event;
  if (key in MOVES)
    list.move(
      ctrlKey || metaKey ? Math.sign(MOVES[key]!) : MOVES[key]!,
      shiftKey ? 'range' : undefined,
    );
  else if ((ctrlKey || metaKey) && !shiftKey && (key === 'a' || code === 'KeyA')) list.markAll();
  else if (['Delete', 'Backspace'].includes(key) && mayRemove()) list.removeMarked();
  else return;
  event.preventDefault();
}
</script>

<template>
  <header class="bar tools">
    <h2 class="grow line">
      Files
      <span class="muted"
        >{{ list.search ? `${list.shown.length} of ` : '' }}{{ files.all.length || '' }}</span
      >
    </h2>
    <CommandButton command="addFiles" :icon="FilePlus" />
    <CommandButton command="addFolder" :icon="FolderPlus" />
    <CommandButton command="addStack" :icon="Layers" />
    <CommandButton command="remove" :icon="ListX" />
  </header>
  <div v-if="files.all.length > 0" class="bar finding">
    <input
      ref="search"
      v-model="list.search"
      class="grow"
      type="search"
      aria-label="Find files"
      placeholder="Find by name"
    />
    <select v-model="list.sort" aria-label="Sort by" title="Sort by">
      <option v-for="(_, name) in SORTS" :key="name">{{ name }}</option>
    </select>
  </div>
  <p v-if="list.shown.length === 0" class="empty muted">
    {{ files.all.length > 0 ? 'No name matches.' : 'The files that you add are listed here.' }}
  </p>
  <div
    v-bind="containerProps"
    class="list"
    role="listbox"
    aria-label="Open files"
    aria-multiselectable="true"
    :aria-activedescendant="
      rows.some(({ data }) => data === files.selected) ? `file-${files.selected!.id}` : undefined
    "
    tabindex="0"
    @keydown="onKey"
  >
    <div v-bind="wrapperProps">
      <FileRow
        v-for="{ data: file, index } in rows"
        :id="`file-${file.id}`"
        :key="file.id"
        :file
        :aria-selected="list.marks.has(file)"
        :aria-posinset="index + 1"
        :aria-setsize="list.shown.length"
        :style="{ height: `${ROW_HEIGHT}px` }"
        @click="onClick(file, $event)"
      />
    </div>
  </div>
</template>

<style scoped>
.finding {
  min-height: 0;
  gap: 6px;
  padding-bottom: 8px;
}
.empty {
  padding: 4px 12px;
}
.list {
  flex: 1;
  outline-offset: -2px;
}
</style>
