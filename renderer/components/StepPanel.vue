<script setup lang="ts">
import { Lock, RotateCcw, X } from '@lucide/vue';
import { computed, defineAsyncComponent } from 'vue';
import { operationOf } from '../../core/ops';
import { formatValue, parseValue } from '../../core/ops/parameters';
import type { Step } from '../../core/recipe/recipe';
import { useRecipe } from '../stores/recipe';
import IconButton from './IconButton.vue';
import ParameterField from './ParameterField.vue';

// The editor is large, and most recipes do without it.
const CalcFields = defineAsyncComponent(() => import('../calc/CalcFields.vue'));

const { step, index } = defineProps<{ step: Step; index: number }>();
const recipe = useRecipe();
const operation = computed(() => operationOf(step.op)!);
const used = computed(() => recipe.outcome?.used[index] ?? {});
const set = (values: Record<string, unknown>) =>
  recipe.setValues(index, values, (name) => operation.value.parameters[name]!.label);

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
      <h3 class="grow" :title="operation.summary">{{ operation.title }}</h3>
      <IconButton
        label="Reset to automatic"
        :icon="RotateCcw"
        @click="recipe.setSteps(recipe.steps.with(index, { op: step.op }))"
      />
      <IconButton
        label="Remove this step"
        :icon="X"
        @click="recipe.setSteps(recipe.steps.toSpliced(index, 1))"
      />
    </header>
    <CalcFields v-if="step.op === 'calc'" :index />
    <ParameterField
      v-for="(parameter, name) in operation.parameters"
      v-else
      :key="name"
      :parameter
      :value="step[name]"
      :used="used[name]"
      :set="(value) => set({ [name]: value })"
    />
    <button
      v-if="lockable.length > 0"
      title="Grey values are found anew for each file. This fixes them as they are now."
      @click="set(Object.fromEntries(lockable))"
    >
      <Lock /> Use these values for every file
    </button>
  </fieldset>
</template>

<style scoped>
fieldset {
  display: grid;
  gap: 6px;
  min-width: 0;
  margin: 0;
  padding: 4px 10px 10px;
  border: 1px solid var(--line);
  border-radius: 6px;
}
header {
  display: flex;
  align-items: center;
  margin-right: -6px;
}
</style>
