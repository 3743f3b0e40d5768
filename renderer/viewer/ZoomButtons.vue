<script setup lang="ts">
import { Maximize, ZoomIn, ZoomOut } from '@lucide/vue';
import { computed } from 'vue';
import IconButton from '../components/IconButton.vue';
import type { useCamera } from './camera';

const { camera } = defineProps<{ camera: ReturnType<typeof useCamera> }>();
const doublings = computed(() => Math.log2(camera.zoom.value));
</script>

<template>
  <IconButton
    label="Zoom out"
    :icon="ZoomOut"
    @click="camera.zoomTo(2 ** (Math.ceil(doublings) - 1))"
  />
  <button class="quiet zoom" title="Actual size" @click="camera.zoomTo(1)">
    {{ Math.round(100 * camera.zoom.value) }}%
  </button>
  <IconButton
    label="Zoom in"
    :icon="ZoomIn"
    @click="camera.zoomTo(2 ** (Math.floor(doublings) + 1))"
  />
  <IconButton label="Fit to window" :icon="Maximize" @click="camera.fit" />
</template>

<style scoped>
.zoom {
  flex: none;
  width: 56px;
  padding: 0;
}
</style>
