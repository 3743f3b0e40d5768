<script setup lang="ts">
import { watchDebounced } from '@vueuse/core';
import { computed, ref, watch } from 'vue';
import { describeArray } from '../../core/array/info';
import { type Chosen, parameters, withDefaults } from '../../core/ops/calc/parameters';
import { type FixedFile, fixedFileOf } from '../../core/ops/parameters';
import { recipeOf } from '../../core/recipe/recipe';
import { useAnswer } from '../answer';
import FileBinding from '../components/FileBinding.vue';
import { main } from '../connection';
import { refOf, useFiles } from '../stores/files';
import { useRecipe } from '../stores/recipe';
import { check } from './check';
import ExpressionEditor from './ExpressionEditor.vue';

const PAUSE_MS = 200;

const { index } = defineProps<{ index: number; explains: boolean }>();
const [files, recipe] = [useFiles(), useRecipe()];
const step = computed(() => withDefaults(recipe.steps[index] as Chosen));

const text = ref('');
// Other steps may take this place, with the expression that it had before the user's unfinished edit.
watch(
  () => recipe.steps[index],
  () => (text.value = step.value.expression.replaceAll(/\r\n?/g, '\n')),
  { immediate: true },
);

const { answer: operands } = useAnswer(
  () =>
    JSON.stringify([
      files.selected?.id,
      files.selected?.info,
      recipe.steps.slice(0, index),
      step.value.files,
    ]),
  (_, signal) =>
    main.operands(
      {
        file: files.selected?.info && refOf(files.selected),
        recipe: recipeOf(...recipe.steps.slice(0, index), {
          ...recipe.steps[index]!,
          disabled: false,
        }),
      },
      signal,
    ),
);
const inputs = computed(() => {
  const fixed = Object.keys(step.value.files).map(
    (name) => [name, operands.value?.files.get(name)?.info] as const,
  );
  return new Map([[step.value.input, operands.value?.own], ...fixed]);
});
const checked = computed(() => check(text.value, inputs.value));

/** Those of the last text that could be parsed. */
const names = computed<NonNullable<typeof checked.value.names>>(
  (earlier) => checked.value.names ?? earlier ?? { free: [], assigned: [] },
);
const completions = computed(() => [
  ...Array.from(inputs.value, ([label, info]) => ({
    label,
    detail: info && `  ${describeArray(info)}`,
  })),
  ...Array.from(new Set(names.value.assigned), (label) => ({ label })).filter(
    ({ label }) => !inputs.value.has(label),
  ),
]);
const fileOf = (name: string) =>
  Object.hasOwn(step.value.files, name) ? fixedFileOf(step.value.files[name]!) : undefined;

function commit(): void {
  if (recipe.steps[index]?.op === 'calc' && text.value !== step.value.expression)
    recipe.setValues(index, { expression: text.value });
}
const bind = (name: string, file?: FixedFile) =>
  recipe.setValues(index, { files: { ...step.value.files, [name]: file } });

// The preview keeps the last good result while the user types. On leaving, the recipe takes the text as it
// is, so that an export never runs anything but what is shown.
watchDebounced(text, () => checked.value.fault || commit(), { debounce: PAUSE_MS });
</script>

<template>
  <ExpressionEditor
    v-model="text"
    :label="parameters.expression.label"
    :names="completions"
    :fault="checked.fault"
    @focusout="commit"
  />
  <p v-if="explains" class="muted">
    Write as in NumPy. {{ step.input }} is each file, and any other name gets a file of your choice.
    Ctrl+Space lists the functions.
  </p>
  <p v-if="checked.fault" class="problem" role="alert">{{ checked.fault.message }}</p>
  <div class="names">
    <code>{{ step.input }}</code>
    <span class="muted">{{ operands?.own ? describeArray(operands.own) : 'each file' }}</span>
    <FileBinding
      v-for="name in names.free.filter((name) => name !== step.input)"
      :key="name"
      :name
      :array="operands?.files.get(name)"
      :model-value="fileOf(name)"
      @update:model-value="bind(name, $event)"
    />
    <template v-if="checked.result">
      <span class="muted">Result</span>
      <output aria-label="Result's shape">{{ describeArray(checked.result) }}</output>
    </template>
  </div>
</template>

<style scoped>
p {
  font-size: 12px;
}
.names {
  display: grid;
  grid-template-columns: 64px minmax(0, 1fr);
  align-items: center;
  gap: 4px 8px;
  font-size: 12px;
}
.names :deep(code) {
  font:
    12px ui-monospace,
    monospace;
}
</style>
