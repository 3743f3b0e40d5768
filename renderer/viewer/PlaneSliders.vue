<script setup lang="ts">
import { Blend, Pause, Play } from '@lucide/vue';
import { computed, ref, watch } from 'vue';
import { type Axis, isPicture, lengthOf } from '../../core/array/info';
import { mayMix } from '../../core/array/view';
import IconButton from '../components/IconButton.vue';
import type { Info } from '../stores/files';
import type { Viewing } from './viewing';

const FRAMES_A_SECOND = 20;

/** Playing waits while the picture is `busy`, so every plane is seen. */
const { info, viewing, busy } = defineProps<{ info: Info; viewing: Viewing; busy: boolean }>();
const { position } = viewing;
const axes = computed(() =>
  (['T', viewing.through, 'C'] as const).filter(
    (axis) => lengthOf(info, axis) > 1 && !(axis === 'C' && isPicture(info)),
  ),
);

const playing = ref<Axis>();
watch(axes, () => (playing.value = undefined));
watch(playing, (axis, _, onCleanup) => {
  if (!axis) return;
  const advance = () => busy || (position[axis] = (position[axis] + 1) % lengthOf(info, axis));
  const timer = setInterval(advance, 1000 / FRAMES_A_SECOND);
  onCleanup(() => clearInterval(timer));
});
</script>

<template>
  <div v-for="axis in axes" :key="axis" class="bar">
    <b>{{ axis }}</b>
    <IconButton
      v-if="axis !== 'C'"
      :label="`${playing === axis ? 'Pause' : 'Play'} ${axis}`"
      :icon="playing === axis ? Pause : Play"
      @click="playing = playing === axis ? undefined : axis"
    />
    <IconButton
      v-else
      label="Composite"
      :icon="Blend"
      :aria-pressed="viewing.mixed"
      :disabled="!mayMix(info)"
      @click="viewing.mix(!viewing.mixed)"
    />
    <input
      v-model.number="position[axis]"
      class="grow"
      type="range"
      :aria-label="axis"
      :max="lengthOf(info, axis) - 1"
    />
    <span class="muted">{{ position[axis] + 1 }} / {{ lengthOf(info, axis) }}</span>
  </div>
</template>

<style scoped>
.bar {
  min-height: 28px;
}
b {
  width: 10px;
}
button {
  height: 24px;
}
span {
  min-width: 64px;
  text-align: right;
}
</style>
