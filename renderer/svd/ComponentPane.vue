<script setup lang="ts">
import { ChevronLeft, ChevronRight } from '@lucide/vue';
import { computed, ref, useTemplateRef, watchPostEffect } from 'vue';
import { toFloat64 } from '../../core/array/samples';
import { quantile } from '../../core/array/survey';
import type { View } from '../../core/array/view';
import { clamp } from '../../core/clamp';
import { formatValue } from '../../core/ops/parameters';
import { useAnswer } from '../answer';
import IconButton from '../components/IconButton.vue';
import { main } from '../connection';
import { type FileEntry, refOf } from '../stores/files';
import { useRecipe } from '../stores/recipe';
import { paint } from '../viewer/paint';
import LinePlot from './LinePlot.vue';

const { file, step, plane, values } = defineProps<{
  file: FileEntry;
  step: number;
  plane: View['plane'];
  values: number[];
}>();

const recipe = useRecipe();
const wanted = ref(1);
const number = computed(() => clamp(Math.round(wanted.value) || 1, 1, values.length));
// A change of rank leaves the components as they are.
const identity = computed(() => JSON.stringify([number.value, plane, values[0], values.length]));
const { answer: component } = useAnswer(
  () => identity.value,
  (_, signal) =>
    main.component(
      { ...refOf(file), tuning: recipe.tuning, step, index: number.value - 1, plane: { ...plane } },
      signal,
    ),
);
const courseName = computed(() => {
  const along = component.value?.along;
  return along === 'T'
    ? 'Time course'
    : along === 'block'
      ? 'Pattern in a block'
      : `Profile along ${along}`;
});

const canvas = useTemplateRef('canvas');
watchPostEffect(() => {
  if (!component.value || !canvas.value) return;
  const { map } = component.value;
  const sorted = toFloat64(map.samples).toSorted();
  const reach =
    Math.max(-quantile(sorted, 0.002), quantile(sorted, 0.998)) ||
    Math.max(-sorted[0]!, sorted.at(-1)!) ||
    1;
  Object.assign(canvas.value, { width: map.width, height: map.height });
  const picture = paint(map, {
    range: [sorted[0]! < 0 ? -reach : 0, reach],
    dtype: 'float64',
    alpha: false,
  });
  canvas.value.getContext('2d')!.drawImage(picture, 0, 0);
});
</script>

<template>
  <section aria-label="Component">
    <header>
      <h3>Component</h3>
      <IconButton
        label="Previous component"
        :icon="ChevronLeft"
        :disabled="number === 1"
        @click="wanted = number - 1"
      />
      <input
        type="text"
        aria-label="Component number"
        :value="number"
        @change="wanted = Number(($event.target as HTMLInputElement).value)"
      />
      <IconButton
        label="Next component"
        :icon="ChevronRight"
        :disabled="number === values.length"
        @click="wanted = number + 1"
      />
      <span class="grow muted">σ {{ formatValue(values[number - 1]) }}</span>
    </header>
    <div v-if="component" class="factors">
      <canvas ref="canvas" role="img" :aria-label="`Map of component ${number}`" title="Its map" />
      <figure>
        <LinePlot :values="component.course" />
        <figcaption class="muted">{{ courseName }}</figcaption>
      </figure>
    </div>
  </section>
</template>

<style scoped>
header h3 {
  margin-right: 4px;
}
input {
  width: 40px;
  height: 22px;
  padding: 0;
  text-align: center;
}
span {
  text-align: right;
}
.factors {
  display: flex;
  flex: 1;
  min-height: 0;
}
canvas {
  width: min(140px, 38%);
  border-radius: 4px;
  background: var(--well);
  object-fit: contain;
}
figure {
  display: flex;
  flex: 1;
  flex-direction: column;
  min-width: 0;
  margin: 0;
}
figcaption {
  padding-left: 32px;
  font-size: 11.5px;
  text-align: center;
}
</style>
