<script setup lang="ts">
import { Columns2, Diff, FileImage, Sigma, SquareSplitHorizontal, Table2 } from '@lucide/vue';
import { computed, reactive, ref, useTemplateRef } from 'vue';
import { countOf } from '../../core/array/info';
import { PART_NAMES } from '../../core/array/parts';
import { isComplex } from '../../core/array/samples';
import { openingPlane, type View } from '../../core/array/view';
import { svd } from '../../core/ops/svd';
import type { FileEntry } from '../stores/files';
import { useRecipe } from '../stores/recipe';
import { type Mode, useView } from '../stores/view';
import SvdDrawer from '../svd/SvdDrawer.vue';
import ArrayFields from './ArrayFields.vue';
import NumberTable from './NumberTable.vue';
import PictureStage from './PictureStage.vue';
import PlaneSliders from './PlaneSliders.vue';
import ZoomButtons from './ZoomButtons.vue';

const MODES = {
  split: { label: 'Split', icon: SquareSplitHorizontal },
  pair: { label: 'Side by side', icon: Columns2 },
  difference: { label: 'Difference', icon: Diff },
  input: { label: 'Input', icon: FileImage },
  result: { label: 'Result', icon: Sigma },
  table: { label: 'Table', icon: Table2 },
};
/** A larger result that has rows and columns opens as a picture. */
const MOST_TABLED = 100;

/** The file must have its `info`. A new file, or new axes, gets a new viewer. */
const { file } = defineProps<{ file: FileEntry }>();
const info = file.info!;
const [recipe, view] = [useRecipe(), useView()];
const svdStep = computed(() => recipe.steps.findLastIndex(({ op }) => op === svd.id));

const result = computed(() => recipe.outcome?.result);
const layoutOf = ({ axes, shape, rgb }: typeof info | NonNullable<typeof result.value>) =>
  String([axes, shape, rgb]);
/** The result cannot be laid over the input. */
const isApart = computed(
  () => result.value !== undefined && layoutOf(result.value) !== layoutOf(info),
);

const offered = computed<Mode[]>(() => [
  ...(isApart.value ? (['input', 'result'] as const) : (['split', 'pair', 'difference'] as const)),
  ...(recipe.outcome?.numbers ? (['table'] as const) : []),
]);
const mode = computed(() => {
  const { shape } = recipe.outcome?.numbers ?? {};
  const isTable = shape && (shape.length < 2 || countOf(shape) <= MOST_TABLED);
  const usual = isTable ? 'table' : isApart.value ? 'result' : 'split';
  return (
    [chosen.value, ...(isTable || isApart.value ? [] : view.modes)].find((each) =>
      offered.value.includes(each!),
    ) ?? usual
  );
});
const chosen = ref<Mode>();
const choose = (next: Mode) => view.choose((chosen.value = next));

const shown = computed(() => (mode.value === 'result' ? { ...info, ...result.value } : info));
const planes = new Map<string, View['plane']>();
function planeFor(array: typeof info): View['plane'] {
  const key = layoutOf(array);
  return planes.get(key) ?? planes.set(key, reactive(openingPlane(array))).get(key)!;
}
const plane = computed(() => planeFor(shown.value));
const hasParts = computed(() => {
  const dtypes = [
    mode.value !== 'result' && info.dtype,
    mode.value !== 'input' && result.value?.dtype,
  ];
  return mode.value !== 'table' && dtypes.some((dtype) => dtype && isComplex(dtype));
});
const stage = useTemplateRef('stage');
</script>

<template>
  <header class="bar">
    <div class="modes" role="group" aria-label="View">
      <button
        v-for="id in offered"
        :key="id"
        :aria-pressed="mode === id"
        :aria-label="MODES[id].label"
        @click="choose(id)"
      >
        <component :is="MODES[id].icon" /> <span>{{ MODES[id].label }}</span>
      </button>
    </div>
    <span class="grow" />
    <select v-if="hasParts" v-model="view.part" aria-label="Part of complex values">
      <option v-for="part in PART_NAMES" :key="part">{{ part }}</option>
    </select>
    <ZoomButtons v-if="stage" :camera="stage.camera" />
  </header>

  <NumberTable v-if="mode === 'table'" :numbers="recipe.outcome!.numbers!" />
  <template v-else>
    <PictureStage ref="stage" :key="layoutOf(shown)" :file :info="shown" :mode :plane />
    <PlaneSliders
      :key="layoutOf(shown)"
      :info="shown"
      :plane
      @move="(axis, index) => (plane[axis] = index)"
    />
  </template>
  <SvdDrawer
    v-if="svdStep >= 0"
    :key="svdStep"
    :file
    :step="svdStep"
    :plane="planeFor(info)"
    :busy="stage?.busy ?? false"
  />
  <footer class="bar">
    <ArrayFields :file />
    <span class="grow" />
    <output class="readout" aria-label="Value under the cursor">{{ stage?.readout }}</output>
  </footer>
</template>

<style scoped>
header {
  border-bottom: 1px solid var(--line);
  container-type: inline-size;
}
footer {
  border-top: 1px solid var(--line);
}
.modes {
  display: flex;
  gap: 2px;
}
.modes button {
  border-color: transparent;
  background: none;
  color: var(--muted);
}
.modes button:hover,
.modes button[aria-pressed='true'] {
  background: var(--raised);
  color: var(--text);
}
@container (width < 690px) {
  .modes span {
    display: none;
  }
}
.readout {
  overflow: hidden;
  color: var(--muted);
  white-space: pre;
}
</style>
