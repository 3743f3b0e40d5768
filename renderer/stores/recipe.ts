import { defineStore } from 'pinia';
import { computed, shallowRef } from 'vue';
import { operationOf } from '../../core/ops';
import { checkStep, recipeOf, type Step, withoutDisabled } from '../../core/recipe/recipe';
import { FIRST_RECIPE } from '../../core/recipe/presets';

export const useRecipe = defineStore('recipe', () => {
  /** Always valid, and replaced whole at each change. */
  const recipe = shallowRef(FIRST_RECIPE);
  const steps = computed(() => recipe.value.steps);
  const running = computed(() => withoutDisabled(recipe.value));
  /** A step's place among those that run, or -1. */
  const placeOf = (index: number): number =>
    steps.value[index]?.disabled
      ? -1
      : steps.value.slice(0, index).filter(({ disabled }) => !disabled).length;

  function setSteps(next: Step[]): void {
    if (JSON.stringify(next) !== JSON.stringify(steps.value)) recipe.value = recipeOf(...next);
  }

  /** An undefined value goes back to automatic, and a target replaces another. Throws if the step would be invalid. */
  function setValues(
    index: number,
    values: Record<string, unknown>,
    nameOf?: (name: string) => string,
  ): void {
    const earlier = { ...steps.value[index]! };
    const { exclusive = [] } = operationOf(earlier.op)!;
    if (exclusive.some((name) => values[name] !== undefined))
      for (const name of exclusive) delete earlier[name];
    // JSON leaves out the undefined values.
    const step = JSON.parse(JSON.stringify({ ...earlier, ...values }));
    setSteps(steps.value.with(index, checkStep(step, nameOf)));
  }

  return { recipe, steps, running, placeOf, setSteps, setValues };
});
