<script setup lang="ts">
import { nextTick, ref, watch } from 'vue';

/** It shows the value in force, so one that was refused is never taken for it. */
const { value } = defineProps<{ value: string | number }>();
const emit = defineEmits<{ enter: [text: string] }>();
const text = ref('');
const show = () => (text.value = String(value));
watch(() => value, show, { immediate: true });

async function enter(): Promise<void> {
  emit('enter', text.value.trim());
  await nextTick(show);
}
</script>

<template>
  <input v-model="text" type="text" @change="enter" />
</template>
