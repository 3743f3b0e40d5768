<script setup lang="ts">
import { RotateCcw, WandSparkles } from '@lucide/vue';
import { watchDebounced } from '@vueuse/core';
import { SliderRoot, SliderThumb } from 'reka-ui';
import { computed, ref, shallowRef } from 'vue';
import { quantile } from '../../core/array/survey';
import { clamp } from '../../core/clamp';
import { offer } from '../commands';
import CommandButton from '../components/CommandButton.vue';
import EntryField from '../components/EntryField.vue';
import IconButton from '../components/IconButton.vue';
import type { Info } from '../stores/files';
import { useView } from '../stores/view';
import type { Camera } from './camera';
import { COLOUR_MAPS, MIXED, RGB } from './colours';
import { histogramOf, visibleSamples } from './histogram';
import type { Range } from './paint';
import type { Scene } from './scene';
import type { Viewing } from './viewing';

const STEPS = 500;
const CLIPPED = 0.001;
const PAUSE_MS = 150;
const ENDS = ['Black', 'White'];

const { info, viewing, scene, camera } = defineProps<{
  info: Info;
  viewing: Viewing;
  scene: Scene;
  camera: Camera;
}>();
const view = useView();
const { position } = viewing;

const usual = computed(() => scene.usualOf(scene.foremost[0]));
const range = computed(() => viewing.rangeOf(usual.value));
const samplesOf = (channel: number) =>
  visibleSamples(scene.foremost, camera.visible, viewing.placesOf(channel));
const samples = shallowRef<Float64Array>(new Float64Array());
watchDebounced(
  () => [position.C, scene.foremost, camera.visible, viewing.mixed],
  () => (samples.value = samplesOf(position.C)),
  { debounce: PAUSE_MS, maxWait: PAUSE_MS, immediate: true },
);

/** The scale stays still while a handle moves along it. */
const held = ref<Range>();
const span = computed<Range>(() => {
  const ends = [
    ...range.value,
    ...(usual.value[position.C] ?? []),
    ...samples.value.slice(0, 1),
    ...samples.value.slice(-1),
  ];
  return held.value ?? [Math.min(...ends), Math.max(...ends)];
});
const outline = computed(() => {
  const { heights, bins } = histogramOf(samples.value, span.value);
  const steps = heights.map((height, i) => `V${1 - height}H${Math.min(1, (i + 0.5) / bins)}`);
  return `M0 1${steps.join('')}V1Z`;
});

const stepOf = (value: number) =>
  Math.round((STEPS * (value - span.value[0])) / (span.value[1] - span.value[0]));
const steps = computed(() => range.value.map(stepOf));
/** With as many digits as tell the steps apart. */
function rounded(value: number): number {
  const step = (range.value[1] - range.value[0]) / STEPS;
  const digits = Math.floor(Math.log10(Math.abs(value) || step)) - Math.floor(Math.log10(step));
  return Number(value.toPrecision(clamp(digits + 1, 1, 17)));
}

const isRange = ([black, white]: Range) => black < white && Number.isFinite(white - black);
function set(next: Range, channel?: number): void {
  if (isRange(next)) viewing.adjust(usual.value, next, channel);
}

function slide(next: number[] = []): void {
  const [low, high] = span.value;
  set(
    range.value.map((end, i) =>
      next[i] === steps.value[i] ? end : low + ((high - low) * next[i]!) / STEPS,
    ) as Range,
  );
}

const enter = (end: number, text: string) =>
  set(range.value.with(end, Number(text || NaN)) as Range);

const shownChannels = () => (viewing.mixed ? [...Array(viewing.channels).keys()] : [position.C]);
offer('autoContrast', () => {
  for (const channel of shownChannels()) {
    const sorted = samplesOf(channel);
    set([quantile(sorted, CLIPPED), quantile(sorted, 1 - CLIPPED)], channel);
  }
});
const reset = () =>
  shownChannels().forEach((channel) => viewing.adjust(usual.value, undefined, channel));

const ramp = computed(() => {
  const map = COLOUR_MAPS[!viewing.mixed ? view.colourMap : info.rgb ? 'Grey' : MIXED[position.C]!];
  const [from, to] = steps.value.map((step) => (100 * step) / STEPS) as Range;
  const stops = Array.from(
    { length: 9 },
    (_, i) => `${map(i / 8)} ${from + ((to - from) * i) / 8}%`,
  );
  return `linear-gradient(to right, ${stops})`;
});

const colour = computed({
  get: () => (viewing.mixed ? -1 : position.C),
  set(channel) {
    viewing.mix(channel < 0);
    position.C = Math.max(channel, 0);
  },
});
</script>

<template>
  <div class="bar" role="group" aria-label="Contrast">
    <EntryField
      aria-label="Black level"
      title="Black level"
      :value="rounded(range[0])"
      @enter="enter(0, $event)"
    />
    <SliderRoot
      class="histogram grow"
      thumb-alignment="overflow"
      :model-value="steps"
      :max="STEPS"
      :min-steps-between-thumbs="1"
      @update:model-value="slide"
      @pointerdown.capture="held = span"
      @pointerup.capture="held = undefined"
    >
      <svg
        viewBox="0 0 1 1"
        preserveAspectRatio="none"
        role="img"
        aria-label="Histogram of what is in view"
      >
        <path :d="outline" />
      </svg>
      <span class="ramp" :style="{ background: ramp }" />
      <SliderThumb
        v-for="(end, i) in ENDS"
        :key="end"
        class="handle"
        :aria-label="`${end} handle`"
        :aria-valuetext="rounded(range[i]!)"
      />
    </SliderRoot>
    <EntryField
      aria-label="White level"
      title="White level"
      :value="rounded(range[1])"
      @enter="enter(1, $event)"
    />
    <div class="buttons">
      <CommandButton command="autoContrast" :icon="WandSparkles" />
      <IconButton label="Reset the contrast" :icon="RotateCcw" @click="reset" />
    </div>
    <select v-if="info.rgb" v-model="colour" aria-label="Channel">
      <option :value="-1">Colour</option>
      <option v-for="(name, channel) in RGB" :key="name" :value="channel">{{ name }}</option>
    </select>
    <select
      v-if="!viewing.mixed"
      v-model="view.colourMap"
      aria-label="Colour map"
      title="Colour map"
    >
      <option v-for="(_, name) in COLOUR_MAPS" :key="name">{{ name }}</option>
    </select>
  </div>
</template>

<style scoped>
.bar {
  min-height: 50px;
}
input {
  flex: none;
  width: 66px;
  padding: 0 4px;
  font-size: 12px;
  text-align: center;
}
select {
  flex: none;
}
.buttons {
  display: flex;
}
.histogram {
  position: relative;
  height: 38px;
  margin: 0 4px;
  touch-action: none;
}
.histogram svg {
  display: block;
  width: 100%;
  height: 32px;
  fill: var(--muted);
  opacity: 0.6;
}
.ramp {
  display: block;
  height: 6px;
  border-radius: 1px;
  box-shadow: 0 0 0 1px var(--line);
}
.histogram :deep(.handle) {
  top: 0;
  width: 12px;
  height: 42px;
  border-radius: 3px;
  background:
    radial-gradient(circle at 6px 35px, var(--accent) 5px, transparent 6px),
    linear-gradient(var(--accent) 0 0) top / 1.5px 32px no-repeat;
  cursor: ew-resize;
}
</style>
