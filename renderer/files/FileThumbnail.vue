<script setup lang="ts">
import { useTemplateRef, watchPostEffect } from 'vue';
import { lengthOf } from '../../core/array/info';
import type { Pixels } from '../../core/batch/display';
import type { Info } from '../stores/files';
import { paint } from '../viewer/paint';
import { viewingOf } from '../viewer/viewing';

/** The middle of the plane that the file opens on, the same way up. */
const { info, pixels } = defineProps<{ info: Info; pixels: Pixels }>();
const SIDE = 80;

const canvas = useTemplateRef('canvas');
watchPostEffect(() => {
  const context = canvas.value?.getContext('2d');
  if (!context) return;
  const { orientation, lookFor } = viewingOf(info);
  const { x, y } = orientation.stretch;
  const isTransposed = orientation.order[0] === 'Y';
  const [across, down] = isTransposed ? [y, x] : [x, y];
  const [width, height] = [lengthOf(info, 'X'), lengthOf(info, 'Y')];
  const zoom = SIDE / Math.min(Math.abs(width * across), Math.abs(height * down));
  context.reset();
  context.translate(SIDE / 2, SIDE / 2);
  context.scale(zoom * x, zoom * y);
  if (isTransposed) context.transform(0, 1, 1, 0, 0, 0);
  context.drawImage(paint(pixels, lookFor(info.ranges)), -width / 2, -height / 2, width, height);
});
</script>

<template>
  <canvas ref="canvas" :width="SIDE" :height="SIDE" />
</template>
