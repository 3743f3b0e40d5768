<script setup lang="ts">
import { LoaderCircle } from '@lucide/vue';
import { watch } from 'vue';
import { describeBytes, describePsnr, describeRatio } from '../../core/array/quality';
import type { View } from '../../core/array/view';
import { useAnswer } from '../answer';
import { main } from '../connection';
import { type FileEntry, refOf } from '../stores/files';
import { usePreview } from '../stores/preview';
import { useRecipe } from '../stores/recipe';
import { useStatus } from '../stores/status';
import ComponentPane from './ComponentPane.vue';
import SpectrumPlot from './SpectrumPlot.vue';

/** `step` is the index of an SVD in the recipe. */
const { file, step } = defineProps<{
  file: FileEntry;
  step: number;
  plane: View['plane'];
  busy: boolean;
}>();

const [recipe, preview, status] = [useRecipe(), usePreview(), useStatus()];
// The viewer meets any failure too, and shows it.
const { answer: summary, waiting } = useAnswer(
  () => preview.tuning,
  (tuning, signal) => main.summary({ ...refOf(file), tuning, step: recipe.placeOf(step) }, signal),
);

watch(waiting, () => (status.previewShare = 0), { immediate: true });

/** A rank alone would go back to unfolding planes, so the unfolding that is shown stays. */
function setRank(rank: number): void {
  const { unfold, block } = preview.usedBy(step);
  recipe.setValues(step, { rank, unfold, block });
}
</script>

<template>
  <div class="drawer" role="group" aria-label="Decomposition" :aria-busy="waiting">
    <progress
      v-if="waiting && status.previewShare > 0"
      aria-label="Decomposing"
      :value="status.previewShare"
    />
    <template v-if="summary">
      <section aria-label="Singular values">
        <header>
          <h3 class="grow">Singular values</h3>
          <span role="group" aria-label="Rank kept"
            >Rank {{ summary.rank }} <span class="muted">of {{ summary.fullRank }}</span></span
          >
        </header>
        <SpectrumPlot :summary :busy="busy || waiting" @rank="setRank" />
        <dl>
          <template v-if="summary.skip === 0">
            <dt>PSNR</dt>
            <dd aria-label="PSNR of the result">{{ describePsnr(summary.psnr) }}</dd>
          </template>
          <template v-else>
            <dt>Energy left</dt>
            <dd>{{ Number((100 * summary.energy).toPrecision(3)) }}%</dd>
          </template>
          <template v-if="summary.size">
            <dt title="About what an export in the format Compressed (NPZ) takes">As NPZ</dt>
            <dd aria-label="Compressed size">
              {{ describeBytes(summary.size.bytes) }}, {{ describeRatio(summary.size.ratio) }}
            </dd>
          </template>
        </dl>
      </section>
      <ComponentPane :file :step="recipe.placeOf(step)" :plane :values="summary.values" />
    </template>
    <p v-else-if="waiting" class="muted"><LoaderCircle class="spin" /> Decomposing…</p>
    <p v-else class="muted">There are no singular values to show.</p>
  </div>
</template>

<style scoped>
progress {
  position: absolute;
  top: -2px;
  width: 100%;
  height: 3px;
}
.drawer {
  position: relative;
  display: grid;
  flex: none;
  grid-template-columns: minmax(0, 5fr) minmax(0, 6fr);
  height: 184px;
  border-top: 1px solid var(--line);
}
section {
  display: flex;
  flex-direction: column;
  min-height: 0;
  padding: 2px 12px 8px;
  white-space: nowrap;
}
section + section {
  border-left: 1px solid var(--line);
}
:deep(header) {
  display: flex;
  flex: none;
  align-items: center;
  height: 30px;
}
dl {
  display: flex;
  gap: 6px;
  overflow: hidden;
}
dt {
  color: var(--muted);
}

dd + dt {
  margin-left: auto;
}
p {
  display: flex;
  grid-column: 1 / -1;
  place-self: center;
  align-items: center;
  gap: 8px;
}
</style>
