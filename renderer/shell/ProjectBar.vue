<script setup lang="ts">
import { Redo2, Save, Undo2 } from '@lucide/vue';
import { watchEffect } from 'vue';
import { offer } from '../commands';
import CommandButton from '../components/CommandButton.vue';
import { main } from '../connection';
import { useQueue } from '../stores/queue';
import { useProject } from '../stores/project';
import { useStatus } from '../stores/status';

const [project, queue, status] = [useProject(), useQueue(), useStatus()];
const isIdle = () => !queue.running;

async function save(elsewhere: boolean): Promise<void> {
  if (await main.saveProject({ elsewhere }))
    status.notice = 'the project is saved, and further changes save themselves';
}

offer('newProject', () => main.newProject(), isIdle);
offer('openProject', () => main.openProject(undefined), isIdle);
offer('saveProject', () => save(false));
offer('saveProjectAs', () => save(true));
offer('undo', project.undo, () => project.canUndo);
offer('redo', project.redo, () => project.canRedo);
watchEffect(() => (document.title = `${project.news.name ?? 'Untitled'} – Stillgrain`));
</script>

<template>
  <header class="bar heading">
    <h1 class="grow line" :class="{ muted: !project.news.name }" :title="project.news.name">
      <bdi>{{ project.news.name ?? 'Untitled' }}</bdi>
    </h1>
    <CommandButton command="undo" :icon="Undo2" />
    <CommandButton command="redo" :icon="Redo2" />
    <CommandButton command="saveProject" :icon="Save" />
  </header>
</template>
