<script setup lang="ts">
import { FolderOpen, Save, Terminal } from '@lucide/vue';
import { nextTick, useTemplateRef } from 'vue';
import { OPERATIONS } from '../../core/ops';
import { presetOf, PRESETS } from '../../core/recipe/presets';
import { offer } from '../commands';
import CommandButton from '../components/CommandButton.vue';
import { main } from '../connection';
import { useExport } from '../stores/export';
import { refOf, useFiles } from '../stores/files';
import { usePreview } from '../stores/preview';
import { useRecipe } from '../stores/recipe';
import { useStatus } from '../stores/status';
import { sentence } from '../words';
import StepPanel from './StepPanel.vue';

const [recipe, preview, files, exporting, status] = [
  useRecipe(),
  usePreview(),
  useFiles(),
  useExport(),
  useStatus(),
];
const list = useTemplateRef('list');

/** Reads a menu made of a select, and turns it back to its title. */
function chosenFrom({ target }: Event): string {
  const menu = target as HTMLSelectElement;
  const { value } = menu;
  menu.selectedIndex = 0;
  return value;
}

/** The keyboard goes with the step. */
async function show(index: number): Promise<void> {
  await nextTick();
  const panel = list.value!.children[index] as HTMLElement;
  panel.querySelector('input')!.focus({ preventScroll: true });
  panel.scrollIntoView({ block: 'nearest' });
}

function add(op: string): Promise<void> {
  recipe.setSteps([...recipe.steps, { op }]);
  return show(recipe.steps.length - 1);
}

function move(from: number, to: number): Promise<void> {
  recipe.setSteps(recipe.steps.toSpliced(from, 1).toSpliced(to, 0, recipe.steps[from]!));
  return show(to);
}

offer('openRecipe', async () => recipe.setSteps((await main.openRecipe())?.steps ?? recipe.steps));
offer('saveRecipe', () => main.saveRecipe(recipe.recipe));
offer(
  'copyCommand',
  async () => {
    await main.copyCommand({
      file: refOf(files.selected!),
      recipe: recipe.running,
      settings: exporting.inForce,
    });
    status.notice = `the command for ${files.selected!.name} was copied`;
  },
  () => files.selected,
);
</script>

<template>
  <header class="bar heading">
    <h2 class="grow">Recipe</h2>
    <CommandButton command="copyCommand" :icon="Terminal" />
    <CommandButton command="openRecipe" :icon="FolderOpen" />
    <CommandButton command="saveRecipe" :icon="Save" />
  </header>
  <div class="bar menus">
    <select aria-label="Add a step" @change="add(chosenFrom($event))">
      <option hidden>Add a step</option>
      <option v-for="{ id, title } in OPERATIONS" :key="id" :value="id">{{ title }}</option>
    </select>
    <select
      aria-label="Presets"
      @change="recipe.setSteps(presetOf(chosenFrom($event))!.recipe.steps)"
    >
      <option hidden>Presets</option>
      <option v-for="{ id, title } in PRESETS" :key="id" :value="id">{{ title }}</option>
    </select>
  </div>
  <div ref="list" class="steps">
    <StepPanel
      v-for="(step, index) in recipe.steps"
      :key="`${index} ${step.op}`"
      :step
      :index
      @move="move(index, index + $event)"
    />
    <p v-if="recipe.running.steps.length === 0" class="muted">
      With no steps, an export only converts.
    </p>
    <p v-for="note in preview.outcome?.notes" :key="note" class="muted">{{ sentence(note) }}</p>
  </div>
</template>

<style scoped>
.steps {
  display: flex;
  flex: 1;
  flex-direction: column;
  gap: 8px;
  padding: 0 12px 8px;
  overflow-y: auto;
}
.menus {
  display: grid;
  grid-template-columns: repeat(2, minmax(0, 1fr));
  min-height: 42px;
}
</style>
