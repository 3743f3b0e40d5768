<script setup lang="ts">
import { ChevronLeft, ChevronRight } from '@lucide/vue';
import { computed, ref } from 'vue';
import type { View } from '../../core/array/view';
import { clamp } from '../../core/clamp';
import { formatValue } from '../../core/ops/parameters';
import { useAnswer } from '../answer';
import EntryField from '../components/EntryField.vue';
import IconButton from '../components/IconButton.vue';
import LinePlot from '../components/LinePlot.vue';
import { main } from '../connection';
import { type FileEntry, refOf } from '../stores/files';
import { usePreview } from '../stores/preview';
import SignedPicture from './SignedPicture.vue';

const { file, step, plane, values } = defineProps<{
  file: FileEntry;
  step: number;
  plane: View['plane'];
  values: number[];
}>();

const preview = usePreview();
const wanted = ref(1);
const number = computed(() => clamp(Math.round(wanted.value) || 1, 1, values.length));
// A change of rank leaves the components as they are.
const identity = computed(() => JSON.stringify([number.value, plane, values[0], values.length]));
const { answer: component } = useAnswer(
  () => identity.value,
  (_, signal) =>
    main.component(
      {
        ...refOf(file),
        tuning: preview.tuning,
        step,
        index: number.value - 1,
        plane: { ...plane },
      },
      signal,
    ),
);
const partner = computed(() => component.value?.partner);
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
      <EntryField aria-label="Component number" :value="number" @enter="wanted = Number($event)" />
      <IconButton
        label="Next component"
        :icon="ChevronRight"
        :disabled="number === values.length"
        @click="wanted = number + 1"
      />
      <span class="grow muted">σ {{ formatValue(values[number - 1]) }}</span>
    </header>
    <div v-if="component && partner" class="factors">
      <SignedPicture
        class="map"
        :pixels="component.map"
        :info="file.info!"
        :aria-label="`Map of component ${number}`"
        title="Its map"
      />
      <figure v-if="'block' in partner">
        <SignedPicture
          class="block"
          :pixels="partner.block"
          :info="file.info!"
          aria-label="Its pattern"
        />
        <figcaption class="muted">Pattern in a block</figcaption>
      </figure>
      <figure v-else>
        <LinePlot :values="partner.values" />
        <figcaption class="muted">
          {{ partner.along === 'T' ? 'Time course' : `Profile along ${partner.along}` }}
        </figcaption>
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
.map {
  width: min(140px, 38%);
  border-radius: 4px;
  background: var(--well);
}
.block {
  flex: 1;
  min-height: 0;
  margin-bottom: 4px;
  image-rendering: pixelated;
}
figure {
  display: flex;
  flex: 1;
  flex-direction: column;
  min-width: 0;
  margin: 0;
}
figcaption {
  font-size: 11.5px;
  text-align: center;
}
</style>
