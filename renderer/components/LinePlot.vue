<script setup lang="ts">
import { useElementSize, usePreferredDark } from '@vueuse/core';
import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { shallowRef, useTemplateRef, watchPostEffect } from 'vue';

/** Plots values against `at`, or else 1, 2, 3 … The slot lies over the area that they span. */
const {
  values,
  behind = undefined,
  at = undefined,
  log,
} = defineProps<{ values: number[]; behind?: number[]; at?: number[]; log?: boolean }>();

/** A logarithmic axis shows this much of the range, as float32 resolves no more. */
const LEAST_SHARE = 1e-7;
const WHOLE_STEPS = [0, 1, 2, 3, 4, 5, 6].flatMap((power) =>
  [1, 2, 5].map((step) => step * 10 ** power),
);

const frame = useTemplateRef('frame');
const { width, height } = useElementSize(frame);
const isDark = usePreferredDark();
const area = shallowRef<Record<string, string>>();

const tick = (value: number | null): string =>
  value === null
    ? ''
    : value === 0 || Math.abs(Math.log10(Math.abs(value))) < 3.5
      ? String(value)
      : value.toExponential().replace('+', '');

const withGaps = (series: number[]) =>
  series.map((value) => (Number.isFinite(value) ? value : null));

watchPostEffect((onCleanup) => {
  if (!frame.value || width.value === 0) return;
  void isDark.value; // the colours follow it
  const colour = (name: string) => getComputedStyle(frame.value!).getPropertyValue(name);
  const axis = {
    stroke: colour('--muted'),
    font: '11px system-ui',
    gap: 2,
    ticks: { show: false },
    grid: { stroke: colour('--line'), width: 1 },
  };
  const least = (values[0] || 1) * LEAST_SHARE;
  const plot = new uPlot(
    {
      ...{ width: width.value, height: height.value, padding: [8, 12, 0, 0] },
      ...{ legend: { show: false }, cursor: { show: false } },
      scales: {
        x: { time: false, range: at ? [0, at.at(-1) || 1] : [1, Math.max(values.length, 2)] },
        y: { distr: log ? 3 : 1 },
      },
      axes: [
        {
          ...axis,
          size: 20,
          ...(!at && { incrs: WHOLE_STEPS }),
          values: (_, ticks) => ticks.map(String),
        },
        {
          ...{ ...axis, size: 44, space: 22, values: (_, ticks) => ticks.map(tick) },
          ...(log && {
            splits: (_, __, low, high) => decades(low, high),
            filter: (_, ticks) => ticks,
          }),
        },
      ],
      series: [
        {},
        { stroke: colour('--muted'), width: 1, points: { show: false } },
        { stroke: colour('--accent'), width: 1.5, points: { size: 4, fill: colour('--accent') } },
      ],
      hooks: {
        ready: [
          ({ over }) =>
            void (area.value = {
              left: over.style.left,
              top: over.style.top,
              width: over.style.width,
              height: over.style.height,
            }),
        ],
      },
    },
    [
      at ?? values.map((_, i) => i + 1),
      withGaps(behind ?? values.map(() => NaN)),
      withGaps(log ? values.map((value) => Math.max(value, least)) : values),
    ],
    frame.value,
  );
  onCleanup(() => plot.destroy());
});

function decades(low: number, high: number): number[] {
  const [first, last] = [Math.ceil(Math.log10(low)), Math.floor(Math.log10(high))];
  const step = Math.ceil((last - first + 1) / 5);
  return Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, i) =>
    Number(`1e${last - i * step}`),
  );
}
</script>

<template>
  <div class="plot">
    <div ref="frame" class="frame" />
    <div v-if="area" class="area" :style="area"><slot /></div>
  </div>
</template>

<style scoped>
.plot {
  position: relative;
  flex: 1;
  min-width: 0;
}
.frame,
.area {
  position: absolute;
}
.frame {
  inset: 0;
  overflow: hidden;
}
</style>
