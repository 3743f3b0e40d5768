<script setup lang="ts">
import { LoaderCircle } from '@lucide/vue';
import { useDevicePixelRatio, useElementSize } from '@vueuse/core';
import { computed, ref, useTemplateRef, watchEffect } from 'vue';
import { lengthOf } from '../../core/array/info';
import { overviewOf, type View } from '../../core/array/view';
import { formatValue } from '../../core/ops/parameters';
import type { FileEntry } from '../stores/files';
import { useRecipe } from '../stores/recipe';
import { useStatus } from '../stores/status';
import type { Mode } from '../stores/view';
import { sentence } from '../words';
import { useCamera } from './camera';
import { draw, type Pane } from './draw';
import { tilesInView } from './grid';
import { differenceReach } from './paint';
import { usePreview } from './preview';
import SplitHandle from './SplitHandle.vue';

/** The size of the coarse picture that stands in until finer tiles come. */
const BACKDROP_SIDE = 1024;

/** `info` is the file's, or in the mode `result` the result's. Another layout gets a new stage. */
const { file, info, mode, plane } = defineProps<{
  file: FileEntry;
  info: NonNullable<FileEntry['info']>;
  mode: Mode;
  plane: View['plane'];
}>();
const image = { width: lengthOf(info, 'X'), height: lengthOf(info, 'Y') };
const [recipe, status] = [useRecipe(), useStatus()];

const afterLabel = computed(() => {
  const range = recipe.outcome?.range;
  return range ? `After, from ${formatValue(range[0])} to ${formatValue(range[1])}` : 'After';
});

const canvas = useTemplateRef('canvas');
const box = useElementSize(useTemplateRef('stage'));
const { pixelRatio } = useDevicePixelRatio();
const screen = computed(() => ({
  width: Math.floor(box.width.value * pixelRatio.value),
  height: Math.floor(box.height.value * pixelRatio.value),
}));
const pane = computed(() => ({
  ...screen.value,
  width: screen.value.width / (mode === 'pair' ? 2 : 1),
}));
const camera = useCamera(image, pane);
const { zoom, visible, panBy, zoomTo } = camera;

const split = ref(0.5);
const { beforeTiles, afterTiles, differenceTiles, readout, error, busy } = usePreview(
  file,
  info,
  computed(() => ({ before: mode !== 'result', after: mode !== 'input' })),
  computed(() => overviewOf(info, { ...plane }, BACKDROP_SIDE)),
  computed(() =>
    pane.value.width > 0
      ? tilesInView(image, { ...plane }, visible.value, zoom.value, status.gpu?.software ?? false)
      : [],
  ),
);

const panes = computed<Pane[]>(() => {
  const { width } = screen.value;
  const alone = { difference: differenceTiles, input: beforeTiles, result: afterTiles }[
    mode as string
  ];
  if (alone) return [{ origin: 0, columns: [0, width], tiles: alone.value }];
  const edge = Math.round(width * (mode === 'pair' ? 0.5 : split.value));
  return [
    { origin: 0, columns: [0, edge], tiles: beforeTiles.value },
    { origin: mode === 'pair' ? edge : 0, columns: [edge, width], tiles: afterTiles.value },
  ];
});
watchEffect(
  () =>
    canvas.value && draw(canvas.value.getContext('2d')!, panes.value, visible.value, zoom.value),
  { flush: 'post' },
);

const pointer = ref<{ x: number; y: number }>();
const pointOf = ({ offsetX, offsetY }: MouseEvent) => ({
  x: visible.value.left + ((offsetX * pixelRatio.value) % pane.value.width) / zoom.value,
  y: visible.value.top + (offsetY * pixelRatio.value) / zoom.value,
});

function onMove(event: PointerEvent): void {
  if (canvas.value!.hasPointerCapture(event.pointerId))
    panBy(event.movementX * pixelRatio.value, event.movementY * pixelRatio.value);
  pointer.value = pointOf(event);
}

defineExpose({
  camera,
  busy,
  readout: computed(() => pointer.value && readout(pointer.value.x, pointer.value.y)),
});
</script>

<template>
  <div ref="stage" class="stage">
    <canvas
      ref="canvas"
      role="img"
      :aria-label="`Preview of ${file.name}`"
      :aria-busy="busy"
      :width="screen.width"
      :height="screen.height"
      :style="{ width: `${screen.width / pixelRatio}px` }"
      @pointerdown="canvas!.setPointerCapture($event.pointerId)"
      @pointermove="onMove"
      @pointerleave="pointer = undefined"
      @wheel.prevent="zoomTo(zoom * 2 ** (-$event.deltaY / 400), pointOf($event))"
    />
    <SplitHandle v-if="mode === 'split'" v-model="split" />
    <div v-if="mode === 'pair'" class="gutter" />
    <span v-if="mode === 'difference'" class="tag"
      >Removed, from −{{ formatValue(differenceReach(info)) }} to +{{
        formatValue(differenceReach(info))
      }}</span
    >
    <span v-else-if="mode !== 'result'" class="tag">Before</span>
    <span v-if="(mode !== 'difference' && mode !== 'input') || busy" class="tag right"
      ><LoaderCircle v-if="busy" class="spin" />{{ mode === 'difference' ? '' : afterLabel }}</span
    >
    <p v-if="error" class="problem" role="alert">{{ sentence(error) }}</p>
  </div>
</template>

<style scoped>
.stage {
  position: relative;
  flex: 1;
  overflow: hidden;
  background: var(--well);
}
canvas {
  position: absolute;
  cursor: grab;
}
canvas:active {
  cursor: grabbing;
}
.gutter {
  position: absolute;
  inset: 0 auto 0 calc(50% - 1px);
  width: 2px;
  background: var(--panel);
}
.tag {
  position: absolute;
  top: 10px;
  left: 10px;
  display: flex;
  align-items: center;
  gap: 6px;
  padding: 3px 8px;
  border-radius: 4px;
  background: #000a;
  font-size: 12px;
  pointer-events: none;
}
.tag.right {
  left: auto;
  right: 10px;
}
.stage .problem {
  position: absolute;
  inset: auto 16px 16px;
  padding: 10px 12px;
  border-radius: 6px;
  background: var(--panel);
}
</style>
