<script setup lang="ts">
import { ArrowDown, ArrowUp, CircleHelp, Lock, RotateCcw, X } from '@lucide/vue';
import { computed, defineAsyncComponent, ref } from 'vue';
import { operationOf } from '../../core/ops';
import { formatValue, parseValue } from '../../core/ops/parameters';
import type { Step } from '../../core/recipe/recipe';
import IconButton from '../components/IconButton.vue';
import { usePreview } from '../stores/preview';
import { useRecipe } from '../stores/recipe';
import { sentence } from '../words';
import ParameterField from './ParameterField.vue';

// The editor is large, and most recipes do without it.
const CalcFields = defineAsyncComponent(() => import('../calc/CalcFields.vue'));

const { step, index } = defineProps<{ step: Step; index: number }>();
defineEmits<{ move: [by: number] }>();
const [recipe, preview] = [useRecipe(), usePreview()];
const explains = ref(false);
const operation = computed(() => operationOf(step.op)!);
const used = computed(() => preview.usedBy(index));
const set = (values: Record<string, unknown>) =>
  recipe.setValues(index, values, (name) => operation.value.parameters[name]!.label);

const folds = computed(() => {
  const { parameters } = operation.value;
  return Map.groupBy(Object.keys(parameters), (name) => parameters[name]!.fold);
});
const fieldFor = (name: string) => ({
  parameter: operation.value.parameters[name]!,
  explains: explains.value,
  value: step[name],
  used: used.value[name],
  set: (value: unknown) => set({ [name]: value }),
});

/** The automatic values that could be typed in as they are shown, and would not replace the user's target. */
const lockable = computed(() => {
  const { parameters, exclusive } = operation.value;
  return Object.entries(used.value)
    .filter(([name]) => name in parameters && !(name in step) && !exclusive?.includes(name))
    .filter(([name]) => parameters[name]!.default === undefined)
    .map(([name, value]) => [name, parseValue(formatValue(value), parameters[name]!)] as const)
    .filter(([name, value]) => parameters[name]!.schema.safeParse(value).success);
});
</script>

<template>
  <fieldset :aria-label="operation.title">
    <header>
      <label class="grow" :title="step.disabled ? 'It is left out' : 'Untick to leave it out'">
        <input
          type="checkbox"
          :checked="!step.disabled"
          @change="set({ disabled: step.disabled ? undefined : true })"
        />
        <h3 class="line" :class="{ muted: step.disabled }">{{ operation.title }}</h3>
      </label>
      <template v-if="recipe.steps.length > 1">
        <IconButton
          label="Move up"
          :icon="ArrowUp"
          :disabled="index === 0"
          @click="$emit('move', -1)"
        />
        <IconButton
          label="Move down"
          :icon="ArrowDown"
          :disabled="index === recipe.steps.length - 1"
          @click="$emit('move', 1)"
        />
      </template>
      <template v-if="!step.disabled">
        <IconButton
          label="Help"
          :icon="CircleHelp"
          :aria-pressed="explains"
          @click="explains = !explains"
        />
        <IconButton
          label="Reset to automatic"
          :icon="RotateCcw"
          @click="recipe.setSteps(recipe.steps.with(index, { op: step.op }))"
        />
      </template>
      <IconButton
        label="Remove this step"
        :icon="X"
        @click="recipe.setSteps(recipe.steps.toSpliced(index, 1))"
      />
    </header>
    <template v-if="!step.disabled">
      <p v-if="explains" class="muted">{{ sentence(operation.summary) }}</p>
      <CalcFields v-if="step.op === 'calc'" :index :explains />
      <template v-else>
        <ParameterField v-for="name in folds.get(undefined)" :key="name" v-bind="fieldFor(name)" />
        <template v-for="[title, names] in folds" :key="title">
          <details v-if="title" :open="names.some((name) => name in step) || undefined">
            <summary class="muted">{{ title }}</summary>
            <ParameterField v-for="name in names" :key="name" v-bind="fieldFor(name)" />
          </details>
        </template>
      </template>
      <button
        v-if="lockable.length > 0"
        title="Grey values are found anew for each file. This fixes them as they are now."
        @click="set(Object.fromEntries(lockable))"
      >
        <Lock /> Use these values for every file
      </button>
    </template>
  </fieldset>
</template>

<style scoped>
fieldset {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 4px;
  min-width: 0;
  margin: 0;
  padding: 3px 8px 8px;
  border: 1px solid var(--line);
  border-radius: 6px;
}
header {
  display: flex;
  align-items: center;
  margin-right: -4px;
}
header:only-child {
  margin-bottom: -5px;
}
header button {
  width: 22px;
}
header :deep(svg) {
  width: 14px;
}
label {
  display: flex;
  align-items: center;
  gap: 6px;
}
details > div {
  margin-top: 4px;
}
p {
  font-size: 12px;
}
</style>
