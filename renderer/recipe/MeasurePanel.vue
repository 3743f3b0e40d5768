<script setup lang="ts">
import { X } from '@lucide/vue';
import { watchDebounced } from '@vueuse/core';
import { computed, shallowRef } from 'vue';
import { describePsnr } from '../../core/array/quality';
import { causeOf } from '../../core/errors';
import { formatValue } from '../../core/ops/parameters';
import type { Score } from '../../core/preview/score';
import type { Tuning } from '../../core/preview/service';
import { useAnswer } from '../answer';
import FileBinding from '../components/FileBinding.vue';
import IconButton from '../components/IconButton.vue';
import { main } from '../connection';
import { type FileEntry, refOf, useFiles } from '../stores/files';
import { usePreview } from '../stores/preview';
import { sentence } from '../words';

/** The picture comes first. */
const PAUSE_MS = 300;

const { file } = defineProps<{ file: FileEntry }>();
const [files, preview] = [useFiles(), usePreview()];

const { answer: noise } = useAnswer(
  () => file.info,
  (_, signal) => main.noise(refOf(file), signal),
);
const levels = computed(() =>
  noise.value?.map((level) => formatValue(Number(level.toPrecision(3)))).join(', '),
);
const { answer: array } = useAnswer(
  () => file.reference,
  async (reference) => reference && main.describeFixed(reference),
);

const useScore = (tuning: () => Tuning | undefined) =>
  useAnswer(
    () => [array.value, file.info, tuning()] as const,
    async ([array, , tuning], signal): Promise<(Partial<Score> & { error?: string }) | undefined> =>
      array?.info &&
      main
        .score({ ...refOf(file), reference: file.reference!, tuning }, signal)
        .catch((error) => ({ error: causeOf(error) })),
  );
const tuning = shallowRef(preview.tuning);
watchDebounced(
  () => preview.tuning,
  (next) => (tuning.value = next),
  { debounce: PAUSE_MS },
);
const [before, after] = [useScore(() => undefined), useScore(() => tuning.value)];
const isBehind = computed(() => after.waiting.value || tuning.value !== preview.tuning);
const scores = computed(() => [before.answer.value, after.answer.value]);

const ROWS = {
  PSNR: ({ psnr }: Partial<Score>) =>
    psnr === Infinity ? 'equal' : Number.isFinite(psnr) && describePsnr(psnr!),
  SSIM: ({ ssim }: Partial<Score>) => Number.isFinite(ssim) && ssim!.toFixed(4),
};
</script>

<template>
  <section aria-label="Measures">
    <span
      class="muted"
      title="The estimated standard deviation of each channel's noise, before the recipe"
      >Noise</span
    >
    <output class="line" aria-label="Estimated noise" :title="levels">{{
      levels ? `σ ≈ ${levels}` : '…'
    }}</output>
    <FileBinding
      name="the reference"
      :array
      :model-value="file.reference"
      @update:model-value="files.setReference(file, $event)"
    >
      <span class="muted" title="A clean copy to measure PSNR and SSIM against">Reference</span>
    </FileBinding>
    <template v-if="file.reference">
      <IconButton
        class="clear"
        label="Use no reference"
        :icon="X"
        @click="files.setReference(file, undefined)"
      />
      <p v-if="scores.every((score) => score?.error)" class="problem" role="alert">
        {{ sentence(scores[1]!.error!) }}
      </p>
      <template v-else-if="array?.info">
        <template v-for="(format, name) in ROWS" :key="name">
          <span class="muted">{{ name }}</span>
          <output
            :aria-label="`${name} before and after`"
            :aria-busy="isBehind"
            :class="{ muted: isBehind }"
          >
            {{ scores.map((score) => (score ? format(score) || '–' : '…')).join(' → ') }}
          </output>
        </template>
        <p v-if="scores.some((score) => score?.isWhole === false)" class="muted">
          In the middle of one plane.
        </p>
      </template>
    </template>
  </section>
</template>

<style scoped>
section {
  display: grid;
  grid-template-columns: 76px minmax(0, 1fr) auto;
  align-items: center;
  gap: 4px 0;
  padding: 8px 12px;
  border-top: 1px solid var(--line);
}
span {
  grid-column: 1;
}
output,
p {
  grid-column: 2 / -1;
}
.clear {
  grid-area: 2 / 3;
}
section :deep(button.needed) {
  border-color: var(--edge);
}
</style>
