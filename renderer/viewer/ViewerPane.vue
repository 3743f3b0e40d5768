<script setup lang="ts">
import {
  Camera,
  ChartSpline,
  Columns2,
  Diff,
  FileImage,
  Maximize,
  Sigma,
  SquareSplitHorizontal,
  Table2,
  ZoomIn,
  ZoomOut,
} from '@lucide/vue';
import { computed, ref, shallowRef, useTemplateRef, watch } from 'vue';
import { countOf, lengthOf } from '../../core/array/info';
import { CUTS } from '../../core/array/orientation';
import { PART_NAMES } from '../../core/array/parts';
import { isComplex } from '../../core/array/samples';
import { svd } from '../../core/ops/svd';
import { offer, runCommand } from '../commands';
import CommandButton from '../components/CommandButton.vue';
import type { FileEntry, Info } from '../stores/files';
import { usePreview } from '../stores/preview';
import { useRecipe } from '../stores/recipe';
import { type Mode, useView } from '../stores/view';
import SvdDrawer from '../svd/SvdDrawer.vue';
import ContrastBar from './ContrastBar.vue';
import type { Line } from './marks';
import NumberTable from './NumberTable.vue';
import PictureStage from './PictureStage.vue';
import PlaneSliders from './PlaneSliders.vue';
import ProfilePane from './ProfilePane.vue';
import { type Viewing, viewingOf } from './viewing';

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
const [recipe, preview, view] = [useRecipe(), usePreview(), useView()];
const svdStep = computed(() =>
  recipe.steps.findLastIndex(({ op, disabled }) => op === svd.id && !disabled),
);

const result = computed(() => preview.outcome?.result && { ...info, ...preview.outcome.result });
const layoutOf = ({ axes, shape, rgb }: Info) => String([axes, shape, rgb]);
/** The result cannot be laid over the input. */
const isApart = computed(
  () => result.value !== undefined && layoutOf(result.value) !== layoutOf(info),
);

const offered = computed<Mode[]>(() => [
  ...(isApart.value ? (['input', 'result'] as const) : (['split', 'pair', 'difference'] as const)),
  ...(preview.outcome?.numbers ? (['table'] as const) : []),
]);
const mode = computed(() => {
  const { shape } = preview.outcome?.numbers ?? {};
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

for (const [i, id] of (['firstMode', 'secondMode', 'thirdMode'] as const).entries())
  offer(
    id,
    () => choose(offered.value[i]!),
    () => offered.value[i],
  );

const shown = computed(() => (mode.value === 'result' ? result.value! : info));
/** A result that is shown apart keeps its own place for as long as its layout and calibration stay. */
const own = viewingOf(info);
const identity = computed(() =>
  isApart.value ? layoutOf(result.value!) + JSON.stringify(result.value!.metadata) : '',
);
const apart = shallowRef<Viewing>();
watch(identity, () => (apart.value = isApart.value ? viewingOf(result.value!) : undefined), {
  immediate: true,
});
const viewing = computed(() => (mode.value === 'result' && apart.value) || own);
const stageKey = computed(
  () => (mode.value === 'result' ? identity.value : '') + viewing.value.cut,
);
const hasCuts = computed(
  () =>
    mode.value !== 'table' &&
    (['X', 'Y', 'Z'] as const).every((axis) => lengthOf(shown.value, axis) > 1),
);
const ownPlane = computed(() => ({ T: own.position.T, Z: own.position.Z, C: own.position.C }));
const hasParts = computed(() => {
  const dtypes = [
    mode.value !== 'result' && info.dtype,
    mode.value !== 'input' && result.value?.dtype,
  ];
  return mode.value !== 'table' && dtypes.some((dtype) => dtype && isComplex(dtype));
});
const stage = useTemplateRef('stage');

const line = shallowRef<Line>();
watch(stageKey, () => (line.value = undefined));
/** It starts across the middle of what is in view. */
function toggleProfile(): void {
  const { visible, centre } = stage.value!.camera;
  const reach = 0.4 * Math.min(visible.width, viewing.value.size.width);
  const ends = [-reach, reach].map((by) => ({
    x: Math.floor(centre.x + by),
    y: Math.floor(centre.y),
  }));
  line.value = line.value ? undefined : (ends as Line);
}
offer('profile', toggleProfile, () => stage.value);
</script>

<template>
  <header class="bar">
    <div class="choices" role="group" aria-label="View">
      <button
        v-for="id in offered"
        :key="id"
        class="quiet"
        :aria-pressed="mode === id"
        :aria-label="MODES[id].label"
        :title="MODES[id].label"
        @click="choose(id)"
      >
        <component :is="MODES[id].icon" /> <span>{{ MODES[id].label }}</span>
      </button>
    </div>
    <div v-if="hasCuts" class="choices cuts" role="group" aria-label="Plane">
      <button
        v-for="cut in CUTS"
        :key="cut"
        class="quiet"
        :aria-pressed="viewing.cut === cut"
        @click="viewing.cut = cut"
      >
        {{ cut }}
      </button>
    </div>
    <span class="grow" />
    <select v-if="hasParts" v-model="view.part" aria-label="Part of complex values">
      <option v-for="part in PART_NAMES" :key="part">{{ part }}</option>
    </select>
    <div v-if="stage" class="choices">
      <CommandButton command="profile" :icon="ChartSpline" :aria-pressed="line !== undefined" />
      <CommandButton command="savePicture" :icon="Camera" />
      <CommandButton command="zoomOut" :icon="ZoomOut" />
      <button class="quiet zoom" title="Actual size" @click="runCommand('actualSize')">
        {{ Math.round(100 * stage.camera.zoom) }}%
      </button>
      <CommandButton command="zoomIn" :icon="ZoomIn" />
      <CommandButton command="fit" :icon="Maximize" />
    </div>
  </header>

  <NumberTable v-if="mode === 'table'" :numbers="preview.outcome!.numbers!" />
  <template v-else>
    <PictureStage
      ref="stage"
      :key="stageKey"
      v-model:line="line"
      :file
      :info="shown"
      :mode
      :viewing
    />
    <div :key="`${stageKey} controls`" class="controls">
      <PlaneSliders :info="shown" :viewing :busy="stage?.scene.busy ?? true" />
      <ContrastBar
        v-if="stage"
        :info="shown"
        :viewing
        :scene="stage.scene"
        :camera="stage.camera"
      />
    </div>
    <ProfilePane v-if="line && stage" v-model="line" :info="shown" :viewing :scene="stage.scene" />
  </template>
  <SvdDrawer
    v-if="svdStep >= 0"
    :key="svdStep"
    :file
    :step="svdStep"
    :plane="ownPlane"
    :busy="stage?.scene.busy ?? false"
  />
</template>

<style scoped>
header {
  border-bottom: 1px solid var(--line);
  container-type: inline-size;
}
.choices {
  display: flex;
  gap: 2px;
}
.choices > [aria-pressed] {
  padding: 0 7px;
}
.cuts {
  padding-left: 8px;
  border-left: 1px solid var(--line);
}
@container (width < 860px) {
  .choices:has(~ select) span {
    display: none;
  }
}
@container (width < 680px) {
  .choices span {
    display: none;
  }
}
.zoom {
  flex: none;
  width: 48px;
  padding: 0;
}
.controls {
  display: grid;
  align-content: end;
  grid-template-columns: minmax(0, 1fr);
  min-height: 51px;
  border-top: 1px solid var(--line);
}
</style>
