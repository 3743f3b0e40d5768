import { defineStore } from 'pinia';
import { computed, ref, shallowRef } from 'vue';
import { operationOf } from '../../core/ops';
import {
  calculates,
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
import doppler from '../../resources/presets/doppler.json';
import flatField from '../../resources/presets/flat-field.json';
import gentle from '../../resources/presets/gentle.json';
import kSpace from '../../resources/presets/k-space.json';
import polar from '../../resources/presets/polar.json';
import smooth from '../../resources/presets/smooth.json';
import spectrum from '../../resources/presets/spectrum.json';
import template from '../../resources/presets/template.json';
import volume from '../../resources/presets/volume.json';
import { useAnswer } from '../answer';
import { main } from '../connection';
import { refOf, useFiles } from './files';
import { useView } from './view';

export const PRESETS: Record<string, Recipe> = {
  Automatic: parseRecipe(automatic),
  Gentle: parseRecipe(gentle),
  'Denoise a volume': parseRecipe(volume),
  'Classic, for values in 0..1': parseRecipe(classic),
  'Smooth over 3 samples': parseRecipe(smooth),
  'Compress at 40 dB': parseRecipe(compress),
  'Remove clutter': parseRecipe(clutter),
  'Power Doppler in dB': parseRecipe(doppler),
  'K-space to image': parseRecipe(kSpace),
  'Power spectrum': parseRecipe(spectrum),
  'Flat-field correction': parseRecipe(flatField),
  'Magnitude and phase to complex': parseRecipe(polar),
  'Locate a template': parseRecipe(template),
};

export const useRecipe = defineStore('recipe', () => {
  const [files, view] = [useFiles(), useView()];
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
    () => [files.selected?.info, tuning.value, view.part] as const,
    async ([info, tuning, part], signal) => {
      const request = info && main.resolve({ ...refOf(files.selected!), tuning, part }, signal);
      return { info, tuning, settled: await request?.catch(() => undefined) };
    },
  );
  const latest = computed(() =>
    answer.value?.info === files.selected?.info ? answer.value : undefined,
  );
  /** What the recipe comes to for the selected file. */
  const outcome = computed(() => latest.value?.settled);
  /** The result may be about to change its shape, so no part of it can be asked for yet. */
  const awaitsShape = computed(
    () =>
      latest.value?.tuning !== tuning.value &&
      (calculates(recipe.value) || Boolean(outcome.value?.result)),
  );

  return { recipe, steps, compressed, tuning, outcome, awaitsShape, setSteps, setValues };
});
