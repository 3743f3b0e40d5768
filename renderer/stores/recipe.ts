import { defineStore } from 'pinia';
import { computed, ref, shallowRef, watch } from 'vue';
import type { Used } from '../../core/ops/operation';
import { checkStep, parseRecipe, type Recipe, recipeOf, type Step } from '../../core/recipe/recipe';
import automatic from '../../resources/presets/automatic.json';
import classic from '../../resources/presets/classic.json';
import gentle from '../../resources/presets/gentle.json';
import { main } from '../connection';
import { refOf, useFiles } from './files';

export const PRESETS: Record<string, Recipe> = {
  Automatic: parseRecipe(automatic),
  Gentle: parseRecipe(gentle),
  'Classic, for values in 0..1': parseRecipe(classic),
};

export const useRecipe = defineStore('recipe', () => {
  const files = useFiles();
  /** Always valid, and replaced whole at each change. */
  const recipe = shallowRef(PRESETS.Automatic!);
  /** What the recipe comes to for the selected file. */
  const outcome = ref<{ used?: Used[]; notes?: string[] }>({});
  const steps = computed(() => recipe.value.steps);

  const setSteps = (next: Step[]) => void (recipe.value = recipeOf(...next));

  /** An undefined value goes back to automatic. Throws if the step would be invalid. */
  function setValues(
    index: number,
    values: Record<string, unknown>,
    nameOf?: (name: string) => string,
  ): void {
    // JSON leaves out the undefined values.
    const step = JSON.parse(JSON.stringify({ ...steps.value[index], ...values }));
    setSteps(steps.value.with(index, checkStep(step, nameOf)));
  }

  watch([() => files.selected?.info, recipe], async ([info], [earlierInfo], onCleanup) => {
    if (info !== earlierInfo) outcome.value = {};
    if (!info) return;
    const request = new AbortController();
    onCleanup(() => request.abort());

    const result = await main
      .resolve({ ...refOf(files.selected!), recipe: recipe.value }, request.signal)
      .catch(() => ({})); // The viewer meets the same failure, and shows it.
    if (!request.signal.aborted) outcome.value = result;
  });

  return { recipe, steps, outcome, setSteps, setValues };
});
