<script setup lang="ts">
import { LoaderCircle } from '@lucide/vue';
import { useDevicePixelRatio, useElementSize } from '@vueuse/core';
import { computed, ref, toRef, useTemplateRef, watchPostEffect } from 'vue';
import { clamp } from '../../core/clamp';
import { formatValue } from '../../core/ops/parameters';
import { offer } from '../commands';
import { main } from '../connection';
import type { FileEntry, Info } from '../stores/files';
import { usePreview } from '../stores/preview';
import { useStatus } from '../stores/status';
import type { Mode } from '../stores/view';
import { sentence } from '../words';
import { type Point, useCamera } from './camera';
import { draw, type Pane } from './draw';
import { type Patch, tilesInView } from './grid';
import type { Tile } from './layer';
import { drawMarks, type Line, scaleBarOf } from './marks';
import { painted } from './paint';
import { readoutAt } from './readout';
import { useScene } from './scene';
import SplitHandle from './SplitHandle.vue';
import type { Viewing } from './viewing';

/** In CSS pixels. */
const KEY_STEP = 60;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** `info` is the file's, or in the mode `result` the result's. Another layout or cut gets a new stage. */
const { file, info, mode, viewing } = defineProps<{
  file: FileEntry;
  info: Info;
  mode: Mode;
  viewing: Viewing;
}>();
/** While there is one, dragging draws it anew. */
const line = defineModel<Line>('line');
const { size, orientation } = viewing;
const [preview, status] = [usePreview(), useStatus()];

const canvas = useTemplateRef('canvas');
const box = useElementSize(useTemplateRef('stage'));
const { pixelRatio } = useDevicePixelRatio();
const screen = computed(() => ({
  width: Math.floor(box.width.value * pixelRatio.value),
  height: Math.floor(box.height.value * pixelRatio.value),
}));
const camera = useCamera(
  size,
  orientation.stretch,
  computed(() => ({ ...screen.value, width: screen.value.width / (mode === 'pair' ? 2 : 1) })),
);
const wanted = computed(() => tilesInView(size, camera, status.gpu?.software ?? false));
const split = ref(0.5);
const edge = computed(() => Math.round(screen.value.width * (mode === 'pair' ? 0.5 : split.value)));
const isCovered = ({ left, width }: Patch) =>
  mode === 'split' && [left, left + width].every((x) => camera.toPane({ x, y: 0 }).x <= edge.value);
const scene = useScene(
  file,
  viewing,
  toRef(() => mode),
  wanted,
  isCovered,
);

const panes = computed<Pane[]>(() => {
  const shown = (tiles: Tile[], isDim = (tile: Tile) => scene.isOutdated(tile)) =>
    tiles.map((tile) => ({
      ...{ view: tile.view, dim: isDim(tile) },
      paint: () =>
        painted(tile.pixels, viewing.lookFor(scene.usualOf(tile), mode === 'difference')),
    }));
  const hasGaps = (tiles: Tile[]) => tiles.length < wanted.value.length;
  const before = (dim = false) =>
    shown([...(hasGaps(scene.before) ? scene.backdrop : []), ...scene.before], () => dim);
  const { width } = screen.value;
  const alone = (tiles: Pane['tiles']): Pane[] => [{ origin: 0, columns: [0, width], tiles }];
  if (mode === 'difference') return alone(shown(scene.difference));
  if (mode === 'result') return alone(shown(scene.after));
  if (mode === 'input') return alone(before());
  return [
    { origin: 0, columns: [0, edge.value], tiles: before() },
    {
      origin: mode === 'pair' ? edge.value : 0,
      columns: [edge.value, width],
      tiles: [...(hasGaps(scene.after) ? before(true) : []), ...shown(scene.after)],
    },
  ];
});
const bar = computed(() =>
  scaleBarOf(orientation, info.metadata.spacingUnit, camera.zoom / pixelRatio.value),
);
watchPostEffect(() => {
  const context = canvas.value?.getContext('2d');
  if (!context) return;
  draw(context, panes.value, camera);
  const marks = { bar: bar.value, sides: orientation.sides, line: line.value };
  drawMarks(context, marks, panes.value, camera, pixelRatio.value);
});

const description = computed(() =>
  [
    bar.value && `Scale bar: ${bar.value.label}`,
    orientation.sides && `Left, right, top, bottom: ${[...orientation.sides].join(' ')}`,
  ]
    .filter(Boolean)
    .join('. '),
);
const afterLabel = computed(() => {
  const { ranges } = preview.outcome ?? {};
  return ranges ? `After, from ${viewing.rangeOf(ranges).map(formatValue).join(' to ')}` : 'After';
});

/** In the pane. */
const pointer = ref<Point>();
const readout = computed(
  () => pointer.value && readoutAt(camera.toImage(pointer.value), scene, orientation.order),
);
const pointOf = ({ offsetX, offsetY }: MouseEvent) => ({
  x: (offsetX * pixelRatio.value) % camera.pane.width,
  y: offsetY * pixelRatio.value,
});

/** Where a line starts, and the left edge of the pane that it starts in. */
let drawing: { from: Point; origin: number } | undefined;
function pixelAt({ offsetX, offsetY }: MouseEvent, origin: number): Point {
  const { x, y } = camera.toImage({
    x: offsetX * pixelRatio.value - origin,
    y: offsetY * pixelRatio.value,
  });
  return {
    x: clamp(Math.floor(x), 0, size.width - 1),
    y: clamp(Math.floor(y), 0, size.height - 1),
  };
}

function onDown(event: PointerEvent): void {
  canvas.value!.setPointerCapture(event.pointerId);
  const origin = event.offsetX * pixelRatio.value - pointOf(event).x;
  drawing =
    line.value && event.button === 0 && !event.shiftKey
      ? { from: pixelAt(event, origin), origin }
      : undefined;
}

function onMove(event: PointerEvent): void {
  pointer.value = pointOf(event);
  if (!canvas.value!.hasPointerCapture(event.pointerId)) return;
  if (drawing) line.value = [drawing.from, pixelAt(event, drawing.origin)];
  else camera.panBy(event.movementX * pixelRatio.value, event.movementY * pixelRatio.value);
}

/** The keyboard reads the pixel in the middle. */
function onKey(event: KeyboardEvent): void {
  const [x, y] = ARROWS[event.key] ?? [];
  if (x === undefined) return;
  event.preventDefault();
  const step = event.shiftKey ? camera.zoom : KEY_STEP * pixelRatio.value;
  camera.panBy(x * step, y! * step);
  pointer.value = { x: camera.pane.width / 2, y: camera.pane.height / 2 };
}

async function savePicture(): Promise<void> {
  const picture = new OffscreenCanvas(screen.value.width, screen.value.height);
  const context = picture.getContext('2d', { alpha: false })!;
  context.drawImage(canvas.value!, 0, 0);
  const png = new Uint8Array(await (await picture.convertToBlob()).arrayBuffer());
  if (await main.savePicture({ id: file.id, png })) status.notice = 'the view was saved';
}

offer('savePicture', savePicture);
offer('zoomIn', camera.zoomIn);
offer('zoomOut', camera.zoomOut);
offer('actualSize', () => camera.zoomTo(1));
offer('fit', camera.fit);
defineExpose({ camera, scene });
</script>

<template>
  <div ref="stage" class="stage">
    <canvas
      ref="canvas"
      role="img"
      tabindex="0"
      :class="{ drawing: line }"
      :aria-label="`Preview of ${file.name}`"
      :aria-description="description"
      :aria-busy="scene.looksUnfinished || wanted.length === 0"
      :width="screen.width"
      :height="screen.height"
      :style="{ width: `${screen.width / pixelRatio}px` }"
      @pointerdown="onDown"
      @pointermove="onMove"
      @pointerleave="pointer = undefined"
      @keydown="onKey"
      @wheel.prevent="
        camera.zoomTo(camera.zoom * 2 ** (-$event.deltaY / 400), camera.toImage(pointOf($event)))
      "
    />
    <SplitHandle v-if="mode === 'split'" v-model="split" />
    <div v-if="mode === 'pair'" class="gutter" />
    <span v-if="mode !== 'result'" class="tag">{{
      mode === 'difference' ? 'Removed: before − after' : 'Before'
    }}</span>
    <span v-if="(mode !== 'difference' && mode !== 'input') || scene.isSlow" class="tag right">
      <LoaderCircle
        v-if="scene.busy"
        class="spin"
        role="img"
        aria-label="The preview is under way"
      />
      <span>{{ scene.isSlow ? 'Computing…' : afterLabel }}</span>
    </span>
    <output class="tag readout" aria-label="Value under the cursor" aria-live="off">{{
      readout
    }}</output>
    <p v-if="scene.error" class="problem" role="alert">{{ sentence(scene.error) }}</p>
  </div>
</template>

<style scoped>
.stage {
  position: relative;
  flex: 1;
  overflow: hidden;
  background: var(--stage);
}
canvas {
  position: absolute;
  cursor: grab;
  outline-offset: -2px;
}
canvas:active {
  cursor: grabbing;
}
canvas.drawing {
  cursor: crosshair;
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
  background: #000b;
  color: #eee;
  font-size: 12px;
  pointer-events: none;
}
.tag.right {
  left: auto;
  right: 10px;
}
.readout {
  inset: auto auto 10px 10px;
  max-width: calc(100% - 190px);
  white-space: pre-wrap;
}
.readout:empty {
  opacity: 0;
}
.stage .problem {
  position: absolute;
  inset: auto 16px 16px;
  padding: 10px 12px;
  border-radius: 6px;
  background: var(--panel);
}
</style>
