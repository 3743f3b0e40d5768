<script setup lang="ts">
import type { Component } from 'vue';
import { type CommandId, COMMANDS, isEnabled, runCommand, shownKeys } from '../commands';
import IconButton from './IconButton.vue';

const { command } = defineProps<{ command: CommandId; icon: Component }>();
const { keys } = COMMANDS[command];
const label = COMMANDS[command].label.replace('…', '');
</script>

<template>
  <IconButton
    :label
    :icon
    :title="keys ? `${label} (${shownKeys(keys)})` : label"
    :disabled="!isEnabled(command)"
    @click="runCommand(command)"
  />
</template>
