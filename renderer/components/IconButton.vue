<script setup lang="ts">
import type { Component } from 'vue';

defineProps<{ label: string; icon: Component }>();
</script>

<template>
  <button class="quiet" :title="label" :aria-label="label"><component :is="icon" /></button>
</template>

<style scoped>
button {
  flex: none;
  width: 28px;
  padding: 0;
}
</style>
