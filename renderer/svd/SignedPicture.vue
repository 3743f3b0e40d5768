<script setup lang="ts">
import { useTemplateRef, watchPostEffect } from 'vue';
import { toFloat64 } from '../../core/array/samples';
import { quantile } from '../../core/array/survey';
import type { Pixels } from '../../core/preview/display';
import type { Info } from '../stores/files';
import { RGB } from '../viewer/colours';
import { inksFor, paint, type Range } from '../viewer/paint';
import { showUpright } from '../viewer/upright';

/** Zero is mid grey, unless nothing is below it. */
const { pixels, info } = defineProps<{ pixels: Pixels; info: Info }>();
const CLIPPED = 0.002;

const canvas = useTemplateRef('canvas');
watchPostEffect(() => {
  if (!canvas.value) return;
  const sorted = toFloat64(pixels.samples).toSorted();
  const reachOf = (clipped: number) =>
    Math.max(-quantile(sorted, clipped), quantile(sorted, 1 - clipped));
  const reach = reachOf(CLIPPED) || reachOf(0) || 1;
  const range: Range = [sorted[0]! < 0 ? -reach : 0, reach];
  const picture = paint(pixels, {
    inks: inksFor(pixels.channels >= 3 ? RGB : ['Grey'], () => range),
  });
  showUpright(canvas.value, picture, info);
});
</script>

<template>
  <canvas ref="canvas" role="img" />
</template>

<style scoped>
canvas {
  object-fit: contain;
}
</style>
