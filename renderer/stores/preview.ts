import { defineStore } from 'pinia';
import { computed } from 'vue';
import type { Tuning } from '../../core/preview/service';
import { calculates } from '../../core/recipe/recipe';
import { useAnswer } from '../answer';
import { main } from '../connection';
import { COMPRESSED, useExport } from './export';
import { refOf, useFiles } from './files';
import { useRecipe } from './recipe';
import { useView } from './view';

/** What the recipe comes to for the selected file. */
export const usePreview = defineStore('preview', () => {
  const [files, recipe, exporting, view] = [useFiles(), useRecipe(), useExport(), useView()];
  /** The preview shows the rounding of the export's type, or of the compressed form. */
  const tuning = computed<Tuning>((earlier) => {
    const { format, dtype, mapRange } = exporting.inForce;
    const next = {
      recipe: recipe.running,
      compressed: format === COMPRESSED,
      dtype: mapRange ? undefined : dtype,
    };
    return JSON.stringify(next) === JSON.stringify(earlier) ? earlier! : next;
  });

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
  const outcome = computed(() => latest.value?.settled);
  /** The result may be about to change its shape, so no part of it can be asked for yet. */
  const awaitsShape = computed(
    () =>
      latest.value?.tuning !== tuning.value &&
      (calculates(recipe.running) || Boolean(outcome.value?.result)),
  );

  /** What a step's values came to. */
  const usedBy = (index: number) => outcome.value?.used[recipe.placeOf(index)] ?? {};

  return { tuning, outcome, awaitsShape, usedBy };
});
