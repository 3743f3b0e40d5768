import { defineStore } from 'pinia';
import { computed, ref, shallowRef } from 'vue';
import { operationOf } from '../../core/ops';
import {
  checkStep,
  compresses,
  parseRecipe,
  type Recipe,
  recipeOf,
  type Step,
} from '../../core/recipe/recipe';
import automatic from '../../resources/presets/automatic.json';
import classic from '../../resources/presets/classic.json';
import clutter from '../../resources/presets/clutter.json';
import compress from '../../resources/presets/compress.json';
import gentle from '../../resources/presets/gentle.json';
import smooth from '../../resources/presets/smooth.json';
import volume from '../../resources/presets/volume.json';
import { useAnswer } from '../answer';
import { main } from '../connection';
import { refOf, useFiles } from './files';

export const PRESETS: Record<string, Recipe> = {
  Automatic: parseRecipe(automatic),
  Gentle: parseRecipe(gentle),
  'Denoise a volume': parseRecipe(volume),
  'Classic, for values in 0..1': parseRecipe(classic),
  'Smooth over 3 samples': parseRecipe(smooth),
  'Compress at 40 dB': parseRecipe(compress),
  'Remove clutter': parseRecipe(clutter),
};

export const useRecipe = defineStore('recipe', () => {
  const files = useFiles();
  /** Always valid, and replaced whole at each change. */
  const recipe = shallowRef(PRESETS.Automatic!);
  const steps = computed(() => recipe.value.steps);
  /** The export is to be the compressed form, whose rounding the preview then shows too. */
  const compressed = ref(false);
  const tuning = computed(() => ({
    recipe: recipe.value,
    compressed: compressed.value && compresses(recipe.value),
  }));

  const setSteps = (next: Step[]) => void (recipe.value = recipeOf(...next));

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

  // The viewer meets any failure too, and shows it.
  const { answer } = useAnswer(
    () => [files.selected?.info, tuning.value] as const,
    async ([info, tuning], signal) =>
      info && { info, ...(await main.resolve({ ...refOf(files.selected!), tuning }, signal)) },
  );
  /** What the recipe comes to for the selected file. */
  const outcome = computed(() =>
    answer.value?.info === files.selected?.info ? answer.value : undefined,
  );

  return { recipe, steps, compressed, tuning, outcome, setSteps, setValues };
});
