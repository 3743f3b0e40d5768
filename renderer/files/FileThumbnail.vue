<script setup lang="ts">
import { useTemplateRef, watchPostEffect } from 'vue';
import type { Pixels } from '../../core/preview/display';
import type { Info } from '../stores/files';
import { paint } from '../viewer/paint';
import { showUpright } from '../viewer/upright';
import { viewingOf } from '../viewer/viewing';

const { info, pixels } = defineProps<{ info: Info; pixels: Pixels }>();
const canvas = useTemplateRef('canvas');
watchPostEffect(
  () =>
    canvas.value &&
    showUpright(canvas.value, paint(pixels, viewingOf(info).lookFor(info.ranges)), info),
);
</script>

<template>
  <canvas ref="canvas" />
</template>

<style scoped>
canvas {
  width: 100%;
  height: 100%;
  object-fit: cover;
}
</style>
