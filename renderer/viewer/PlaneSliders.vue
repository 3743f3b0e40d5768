<script setup lang="ts">
import { isPicture, lengthOf } from '../../core/array/info';
import type { View } from '../../core/array/view';
import type { Description } from '../../core/batch/display';

const { info } = defineProps<{ info: Omit<Description, 'thumbnail'>; plane: View['plane'] }>();
defineEmits<{ move: [axis: keyof View['plane'], index: number] }>();
const axes = (['T', 'Z', 'C'] as const).filter(
  (axis) => lengthOf(info, axis) > 1 && !(axis === 'C' && isPicture(info)),
);
</script>

<template>
  <div v-for="axis in axes" :key="axis" class="bar">
    <b>{{ axis }}</b>
    <input
      class="grow"
      type="range"
      :aria-label="axis"
      :max="lengthOf(info, axis) - 1"
      :value="plane[axis]"
      @input="$emit('move', axis, ($event.target as HTMLInputElement).valueAsNumber)"
    />
    <span class="muted">{{ plane[axis] + 1 }} / {{ lengthOf(info, axis) }}</span>
  </div>
</template>

<style scoped>
.bar {
  min-height: 30px;
  gap: 10px;
}
span {
  min-width: 64px;
  text-align: right;
}
</style>
