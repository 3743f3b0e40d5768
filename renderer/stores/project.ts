import { defineStore } from 'pinia';
import { computed, shallowRef, watch } from 'vue';
import { exportSettings } from '../../core/project/settings';
import { FIRST_RECIPE } from '../../core/recipe/presets';
import type { ProjectNews, WindowService } from '../../electron/contract';
import { main } from '../connection';
import { useHistory } from '../history';
import { useExport } from './export';
import { useFiles } from './files';
import { useList } from './list';
import { useRecipe } from './recipe';
import { useStatus } from './status';

/** All that the user can edit. The main process saves it. */
export const useProject = defineStore('project', () => {
  const [files, recipe, exporting] = [useFiles(), useRecipe(), useExport()];
  const news = shallowRef<ProjectNews>({ recent: [] });

  const state = computed(() => ({
    files: files.state,
    recipe: recipe.recipe,
    export: exporting.settings,
  }));
  const { forget, ...history } = useHistory(
    () => state.value,
    (earlier) => {
      files.restore(earlier.files);
      [recipe.recipe, exporting.settings] = [earlier.recipe, earlier.export];
    },
  );

  let loaded: unknown;
  watch(state, (now) => now !== loaded && main.edited());

  const work: WindowService['work'] = () => ({
    ...state.value,
    files: state.value.files.map(({ file, ...choices }) => ({ id: file.id, ...choices })),
  });

  const load: WindowService['load'] = (work) => {
    files.replace(work?.files ?? []);
    recipe.recipe = work?.recipe ?? FIRST_RECIPE;
    exporting.reset(work?.export ?? exportSettings.parse({}));
    Object.assign(useStatus(), { notice: '', problem: '' });
    useList().search = '';
    loaded = state.value;
    forget();
  };

  return { news, work, load, ...history };
});
