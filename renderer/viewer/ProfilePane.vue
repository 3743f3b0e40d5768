<script setup lang="ts">
import { computed } from 'vue';
import { shownUnit } from '../../core/array/calibration';
import { clamp } from '../../core/clamp';
import { formatValue } from '../../core/ops/parameters';
import EntryField from '../components/EntryField.vue';
import LinePlot from '../components/LinePlot.vue';
import type { Info } from '../stores/files';
import { valuesAt } from './grid';
import type { Tile } from './layer';
import type { Line } from './marks';
import type { Scene } from './scene';
import type { Viewing } from './viewing';

const MOST_POINTS = 2048;

const { info, viewing, scene } = defineProps<{ info: Info; viewing: Viewing; scene: Scene }>();
const line = defineModel<Line>({ required: true });

const profile = computed(() => {
  const [from, to] = line.value;
  const [across, down] = [to.x - from.x, to.y - from.y];
  const { stretch, pitch } = viewing.orientation;
  const length = pitch
    ? pitch * Math.hypot(across * stretch.x, down * stretch.y)
    : Math.hypot(across, down);
  const steps = clamp(Math.max(Math.abs(across), Math.abs(down)), 1, MOST_POINTS);
  const shares = Array.from({ length: steps + 1 }, (_, i) => i / steps);
  const channels = viewing.placesOf(viewing.position.C);
  const along = (tiles: Tile[]) =>
    shares.map((share) => {
      const values = valuesAt(tiles, {
        x: from.x + 0.5 + share * across,
        y: from.y + 0.5 + share * down,
      });
      return (
        channels.reduce((sum, channel) => sum + Number(values?.[channel]), 0) / channels.length
      );
    });
  return {
    ...{
      before: along(scene.before),
      after: along(scene.after),
      at: shares.map((share) => share * length),
    },
    length: `${formatValue(length)} ${pitch ? shownUnit(info.metadata.spacingUnit!) : 'px'}`,
  };
});

function move(end: number, axis: 'x' | 'y', text: string): void {
  const last = (axis === 'x' ? viewing.size.width : viewing.size.height) - 1;
  const at = clamp(Math.round(Number(text)) || 0, 0, last);
  line.value = line.value.with(end, { ...line.value[end]!, [axis]: at }) as Line;
}
</script>

<template>
  <section aria-label="Profile">
    <header class="bar">
      <h3>Line profile</h3>
      <output class="grow muted" aria-label="Length of the line" aria-live="off">{{
        profile.length
      }}</output>
      <span v-if="scene.before.length" class="key muted">Before</span>
      <span v-if="scene.after.length" class="key accent">After</span>
      <template v-for="(word, end) in ['From', 'To']" :key="word">
        <span class="muted">{{ word }}</span>
        <EntryField
          v-for="(axis, i) in ['x', 'y'] as const"
          :key="axis"
          :aria-label="`${word} ${viewing.orientation.order[i]!.toLowerCase()}`"
          :value="line[end]![axis]"
          @enter="move(end, axis, $event)"
        />
      </template>
    </header>
    <LinePlot :values="profile.after" :behind="profile.before" :at="profile.at" />
  </section>
</template>

<style scoped>
section {
  display: flex;
  flex: none;
  flex-direction: column;
  height: 140px;
  border-top: 1px solid var(--line);
}
header {
  min-height: 32px;
  gap: 6px;
  white-space: nowrap;
}
input {
  width: 44px;
  height: 22px;
  padding: 0 4px;
  font-size: 12px;
  text-align: right;
}
.key {
  margin-right: 6px;
}
.key::before {
  content: '';
  display: inline-block;
  width: 12px;
  margin: 0 4px 4px 0;
  border-top: 2px solid;
}
</style>
