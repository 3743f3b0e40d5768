<script setup lang="ts">
import { FolderOpen, Save } from '@lucide/vue';
import { OPERATIONS } from '../../core/ops';
import { main } from '../connection';
import { PRESETS, useRecipe } from '../stores/recipe';
import { sentence } from '../words';
import IconButton from './IconButton.vue';
import StepPanel from './StepPanel.vue';

const recipe = useRecipe();

/** Reads a menu made of a select, and turns it back to its title. */
function chosenFrom({ target }: Event): string {
  const menu = target as HTMLSelectElement;
  const { value } = menu;
  menu.selectedIndex = 0;
  return value;
}

async function open(): Promise<void> {
  const opened = await main.openRecipe();
  if (opened) recipe.setSteps(opened.steps);
}
</script>

<template>
  <header class="bar">
    <h2 class="grow">Recipe</h2>
    <IconButton label="Open a recipe" :icon="FolderOpen" @click="open" />
    <IconButton label="Save this recipe" :icon="Save" @click="main.saveRecipe(recipe.recipe)" />
  </header>
  <div class="steps">
    <StepPanel v-for="(step, index) in recipe.steps" :key="index" :step :index />
    <p v-if="recipe.steps.length === 0" class="muted">With no steps, an export only converts.</p>
    <p v-for="note in recipe.outcome?.notes" :key="note" class="muted">{{ sentence(note) }}</p>
    <div class="menus">
      <select
        aria-label="Add a step"
        @change="recipe.setSteps([...recipe.steps, { op: chosenFrom($event) }])"
      >
        <option hidden>Add a step</option>
        <option v-for="{ id, title } in OPERATIONS" :key="id" :value="id">{{ title }}</option>
      </select>
      <select aria-label="Presets" @change="recipe.setSteps(PRESETS[chosenFrom($event)]!.steps)">
        <option hidden>Presets</option>
        <option v-for="(_, name) in PRESETS" :key="name">{{ name }}</option>
      </select>
    </div>
  </div>
</template>

<style scoped>
header {
  gap: 2px;
  border-bottom: 1px solid var(--line);
}
.steps {
  display: flex;
  flex: 1;
  flex-direction: column;
  gap: 8px;
  padding: 10px 12px;
  overflow-y: auto;
}
.menus {
  display: grid;
  grid-template-columns: repeat(2, minmax(0, 1fr));
  gap: 8px;
}
</style>
