<script setup lang="ts">
import { X } from '@lucide/vue';
import { onMounted, useTemplateRef } from 'vue';
import IconButton from './IconButton.vue';

defineProps<{ title: string }>();
const dialog = useTemplateRef('dialog');
onMounted(() => dialog.value!.showModal());
</script>

<template>
  <dialog ref="dialog" :aria-label="title" closedby="any">
    <header class="bar">
      <h2 class="grow">{{ title }}</h2>
      <IconButton label="Close" :icon="X" @click="dialog!.close()" />
    </header>
    <div class="body"><slot /></div>
  </dialog>
</template>

<style scoped>
dialog {
  padding: 0;
  border: 1px solid var(--edge);
  border-radius: 10px;
  background: var(--panel);
  color: inherit;
  box-shadow: 0 12px 40px #0006;
}
dialog::backdrop {
  background: #0007;
}
header {
  min-height: 44px;
  padding-left: 20px;
  border-bottom: 1px solid var(--line);
}
h2 {
  font-size: 14px;
}
.body {
  padding: 16px 20px 20px;
}
</style>
