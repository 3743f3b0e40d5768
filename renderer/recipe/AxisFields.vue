<script setup lang="ts">
import { computed } from 'vue';
import type { PerAxis } from '../../core/array/region';
import { perAxisOf } from '../../core/ops/parameters';

const { given, used, set } = defineProps<{
  label: string;
  /** The user's value, if it is by axis. */
  given: unknown;
  /** What it came to for each axis of the selected file. */
  used: unknown;
  /** Says whether the value was taken. */
  set: (value: unknown) => boolean;
}>();

/** An axis that the user has named shows even if the file lacks it, so that it can be taken back. */
const sides = computed<PerAxis<number>>(() => ({
  ...(typeof used === 'string' && perAxisOf(used)),
  ...(given !== undefined && perAxisOf(given as string)),
}));

function change(axis: keyof PerAxis<number>, { target }: Event): void {
  const field = target as HTMLInputElement;
  if (!set({ ...sides.value, [axis]: Number(field.value || 1) }))
    field.value = String(sides.value[axis]);
}
</script>

<template>
  <div class="axes">
    <!-- Without the memo, each new preview would put the old side back over what is being typed. -->
    <label v-for="(side, axis) in sides" :key="axis" v-memo="[side]">
      <span class="muted">{{ axis }}</span>
      <input
        type="number"
        min="1"
        step="2"
        :aria-label="`${label} along ${axis}`"
        :value="side"
        @change="change(axis, $event)"
      />
    </label>
  </div>
</template>

<style scoped>
.axes {
  display: grid;
  grid-column: 1 / -1;
  grid-template-columns: repeat(4, minmax(0, 1fr));
  gap: 4px 8px;
}
label {
  display: flex;
  align-items: center;
  gap: 4px;
}
input {
  width: 100%;
  min-width: 0;
  padding: 0 6px;
  text-align: right;
}
</style>
