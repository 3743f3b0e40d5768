<script setup lang="ts">
import { computed, ref, shallowRef, watch } from 'vue';
import type { Summary } from '../../core/ops/svd/insight';
import LinePlot from '../components/LinePlot.vue';

/** While the picture is `busy`, a drag moves only the marker. So each rank that is asked for gets shown. */
const { summary, busy } = defineProps<{ summary: Summary; busy: boolean }>();
const emit = defineEmits<{ rank: [rank: number] }>();

/** The scale stays still under the pointer. */
const held = shallowRef<number[]>();
const values = computed(() => held.value ?? summary.values);
const dragged = ref<number>();
const rank = computed(() => Math.min(dragged.value ?? summary.rank, values.value.length));
const placeOf = (index: number) => `${(100 * (index - 1)) / Math.max(values.value.length - 1, 1)}%`;

let asked: number | undefined;
watch([dragged, () => busy], () => {
  if (busy || dragged.value === undefined) return;
  if (dragged.value === asked) dragged.value = asked = undefined;
  else emit('rank', (asked = dragged.value));
});

function drag({ target }: Event): void {
  const slider = target as HTMLInputElement;
  dragged.value = slider.valueAsNumber = Math.max(slider.valueAsNumber, summary.skip + 1);
}
</script>

<template>
  <LinePlot :values log>
    <div
      v-if="summary.skip > 0"
      class="dropped"
      :style="{ left: '-4px', width: `calc(4px + ${placeOf(summary.skip + 0.5)})` }"
    />
    <div v-if="rank < values.length" class="dropped" :style="{ left: placeOf(rank), right: 0 }" />
    <input
      type="range"
      aria-label="Rank on the plot"
      title="Drag to choose the rank"
      min="1"
      :max="values.length"
      :value="rank"
      @input="drag"
      @pointerdown="held = values"
      @pointerup="held = undefined"
    />
  </LinePlot>
</template>

<style scoped>
.dropped {
  position: absolute;
  inset-block: 0;
  background: color-mix(in srgb, var(--panel) 62%, transparent);
}
input {
  position: absolute;
  left: -6px;
  width: calc(100% + 12px);
  height: 100%;
  background: none;
  cursor: ew-resize;
  appearance: none;
}
input::-webkit-slider-container,
input::-webkit-slider-runnable-track {
  height: 100%;
}
input::-webkit-slider-thumb {
  width: 12px;
  height: 100%;
  background:
    radial-gradient(circle at 6px 50%, var(--text) 5.5px, transparent 6px),
    linear-gradient(var(--text) 0 0) center / 2px 100% no-repeat;
  appearance: none;
}
</style>
