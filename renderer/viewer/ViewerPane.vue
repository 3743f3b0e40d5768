<script setup lang="ts">
import {
  Columns2,
  Diff,
  LoaderCircle,
  Maximize,
  SquareSplitHorizontal,
  ZoomIn,
  ZoomOut,
} from '@lucide/vue';
import { useDevicePixelRatio, useElementSize } from '@vueuse/core';
import { computed, reactive, ref, toRef, useTemplateRef, watchEffect } from 'vue';
import { lengthOf } from '../../core/array/info';
import { openingPlane, overviewOf } from '../../core/array/view';
import { formatValue } from '../../core/ops/parameters';
import { svd } from '../../core/ops/svd';
import IconButton from '../components/IconButton.vue';
import type { FileEntry } from '../stores/files';
import { useRecipe } from '../stores/recipe';
import { useStatus } from '../stores/status';
import SvdDrawer from '../svd/SvdDrawer.vue';
import { sentence } from '../words';
import ArrayFields from './ArrayFields.vue';
import { useCamera } from './camera';
import { draw, type Pane } from './draw';
import { tilesInView } from './grid';
import { differenceReach } from './paint';
import PlaneSliders from './PlaneSliders.vue';
import { usePreview } from './preview';
import SplitHandle from './SplitHandle.vue';

/** The size of the coarse picture that stands in until finer tiles come. */
const BACKDROP_SIDE = 1024;
const MODES = [
  { id: 'split', label: 'Split', icon: SquareSplitHorizontal },
  { id: 'pair', label: 'Side by side', icon: Columns2 },
  { id: 'difference', label: 'Difference', icon: Diff },
];

/** The file must have its `info`. A new file, or new axes, gets a new viewer. */
const { file } = defineProps<{ file: FileEntry }>();
const mode = defineModel<string>('mode', { required: true });
const info = file.info!;
const image = { width: lengthOf(info, 'X'), height: lengthOf(info, 'Y') };
const [recipe, status] = [useRecipe(), useStatus()];
const svdStep = computed(() => recipe.steps.findLastIndex(({ op }) => op === svd.id));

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
  width: screen.value.width / (mode.value === 'pair' ? 2 : 1),
}));
const { zoom, visible, panBy, zoomTo, fit } = useCamera(image, pane);

const plane = reactive(openingPlane(info));
const split = ref(0.5);
const { beforeTiles, afterTiles, differenceTiles, readout, error, busy } = usePreview(
  file,
  toRef(recipe, 'tuning'),
  computed(() => overviewOf(info, { ...plane }, BACKDROP_SIDE)),
  computed(() =>
    pane.value.width > 0
      ? tilesInView(image, { ...plane }, visible.value, zoom.value, status.gpu?.software ?? false)
      : [],
  ),
);

const panes = computed<Pane[]>(() => {
  const { width } = screen.value;
  if (mode.value === 'difference')
    return [{ origin: 0, columns: [0, width], tiles: differenceTiles.value }];
  const edge = Math.round(width * (mode.value === 'pair' ? 0.5 : split.value));
  return [
    { origin: 0, columns: [0, edge], tiles: beforeTiles.value },
    { origin: mode.value === 'pair' ? edge : 0, columns: [edge, width], tiles: afterTiles.value },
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
</script>

<template>
  <header class="bar">
    <div class="modes" role="group" aria-label="View">
      <button
        v-for="{ id, label, icon } in MODES"
        :key="id"
        :aria-pressed="mode === id"
        :aria-label="label"
        @click="mode = id"
      >
        <component :is="icon" /> <span>{{ label }}</span>
      </button>
    </div>
    <span class="grow" />
    <IconButton
      label="Zoom out"
      :icon="ZoomOut"
      @click="zoomTo(2 ** (Math.ceil(Math.log2(zoom)) - 1))"
    />
    <button class="quiet zoom" title="Actual size" @click="zoomTo(1)">
      {{ Math.round(100 * zoom) }}%
    </button>
    <IconButton
      label="Zoom in"
      :icon="ZoomIn"
      @click="zoomTo(2 ** (Math.floor(Math.log2(zoom)) + 1))"
    />
    <IconButton label="Fit to window" :icon="Maximize" @click="fit" />
  </header>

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
    <span v-else class="tag">Before</span>
    <span v-if="mode !== 'difference' || busy" class="tag right"
      ><LoaderCircle v-if="busy" class="spin" />{{ mode === 'difference' ? '' : afterLabel }}</span
    >
    <p v-if="error" class="problem" role="alert">{{ sentence(error) }}</p>
  </div>

  <PlaneSliders :info :plane @move="(axis, index) => (plane[axis] = index)" />
  <SvdDrawer v-if="svdStep >= 0" :key="svdStep" :file :step="svdStep" :plane :busy />
  <footer class="bar">
    <ArrayFields :file />
    <span class="grow" />
    <output class="readout" aria-label="Value under the cursor">{{
      pointer && readout(pointer.x, pointer.y)
    }}</output>
  </footer>
</template>

<style scoped>
header {
  border-bottom: 1px solid var(--line);
}
footer {
  border-top: 1px solid var(--line);
}
.modes {
  display: flex;
  gap: 2px;
}
.modes button {
  border-color: transparent;
  background: none;
  color: var(--muted);
}
.modes button:hover,
.modes button[aria-pressed='true'] {
  background: var(--raised);
  color: var(--text);
}
@media (width < 1100px) {
  .modes span {
    display: none;
  }
}
.zoom {
  width: 56px;
  padding: 0;
}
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
.readout {
  overflow: hidden;
  color: var(--muted);
  white-space: pre;
}
</style>
