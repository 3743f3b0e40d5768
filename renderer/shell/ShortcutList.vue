<script setup lang="ts">
import { COMMANDS, shownKeys } from '../commands';
import ModalDialog from '../components/ModalDialog.vue';

const ofMenus = (...menus: string[]) =>
  Object.values(COMMANDS).flatMap(({ menu, label, keys }) =>
    keys && menus.includes(menu) ? [[label.replace('…', ''), keys]] : [],
  );

const GROUPS = {
  File: ofMenus('File'),
  Edit: ofMenus('Edit', 'Help'),
  View: ofMenus('View'),
  'In the list': [
    ['Move', '↑ ↓ Home End'],
    ['Select a range', 'Shift+↑ ↓'],
    ['Select all', 'Ctrl+A'],
    ['Remove', 'Delete'],
  ],
  'In the picture': [
    ['Pan', '← ↑ ↓ →'],
    ['Pan by a pixel', 'Shift+← ↑ ↓ →'],
    ['Pan while drawing a profile', 'Shift+drag'],
  ],
};
</script>

<template>
  <ModalDialog title="Keyboard shortcuts">
    <div class="groups">
      <section v-for="(rows, name) in GROUPS" :key="name">
        <h3>{{ name }}</h3>
        <dl>
          <template v-for="[label, keys] in rows" :key="label">
            <dt>{{ label }}</dt>
            <dd>
              <kbd>{{ shownKeys(keys!) }}</kbd>
            </dd>
          </template>
        </dl>
      </section>
    </div>
  </ModalDialog>
</template>

<style scoped>
.groups {
  width: 920px;
  columns: 3;
  column-gap: 32px;
}
section {
  padding-bottom: 16px;
  break-inside: avoid;
}
dl {
  display: grid;
  grid-template-columns: 1fr auto;
  gap: 6px;
  margin-top: 8px;
}
dd {
  text-align: right;
}
kbd {
  padding: 1px 6px;
  border: 1px solid var(--line);
  border-radius: 4px;
  background: var(--raised);
  font: inherit;
  font-size: 11.5px;
  white-space: nowrap;
}
</style>
