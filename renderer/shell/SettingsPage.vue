<script setup lang="ts">
import { computed, reactive, watch } from 'vue';
import type { SetUp } from '../../electron/contract';
import ModalDialog from '../components/ModalDialog.vue';
import { main } from '../connection';
import { useStatus } from '../stores/status';
import { sentence } from '../words';

const THEMES = { system: 'Follow the system', light: 'Light', dark: 'Dark' };
const ADAPTERS = {
  'high-performance': 'The fastest GPU',
  'low-power': 'The GPU that saves power',
  software: 'The processor (slow)',
};
const MEMORIES = [27, 28, 29, 30, 31, 32, 33, 34].map((power) => 2 ** power);

const { setUp } = defineProps<{ setUp: SetUp }>();
const status = useStatus();
const chosen = reactive({ ...(status.preferences ?? setUp.preferences) });
watch(chosen, () => main.setPreferences((status.preferences = { ...chosen })));
const needsRestart = computed(
  () =>
    chosen.adapter !== setUp.preferences.adapter ||
    chosen.gpuMemory !== setUp.preferences.gpuMemory,
);

/** As `--gpu-memory` counts. */
const sizeOf = (bytes: number): string =>
  bytes >= 2 ** 30 - 2 ** 10
    ? `${Math.round(bytes / 2 ** 30)} GB`
    : bytes >= 2 ** 20
      ? `${Math.round(bytes / 2 ** 20)} MB`
      : `${bytes / 2 ** 10} KB`;
</script>

<template>
  <ModalDialog title="Settings">
    <div class="settings">
      <h3>Appearance</h3>
      <label for="theme">Theme</label>
      <select id="theme" v-model="chosen.theme">
        <option v-for="(name, value) in THEMES" :key="value" :value>{{ name }}</option>
      </select>

      <h3>GPU</h3>
      <template v-if="status.gpu">
        <span>In use</span>
        <p>
          {{ status.gpu.adapter }}<br />
          <small class="muted">
            Buffers of {{ sizeOf(status.gpu.limits.maxStorageBufferBindingSize) }}; workgroups of
            {{ status.gpu.limits.maxComputeInvocationsPerWorkgroup }}, with
            {{ sizeOf(status.gpu.limits.maxComputeWorkgroupStorageSize) }}.
            <template v-if="status.gpu.software"
              >The processor stands in for a GPU: the same results, more slowly.</template
            >
          </small>
        </p>
      </template>
      <p v-else-if="status.gpuError" class="problem wide">{{ sentence(status.gpuError) }}</p>
      <label for="adapter">Compute on</label>
      <select id="adapter" v-model="chosen.adapter">
        <option v-for="(name, value) in ADAPTERS" :key="value" :value>{{ name }}</option>
      </select>
      <label for="memory">Memory to use</label>
      <select id="memory" v-model="chosen.gpuMemory">
        <option v-for="value in MEMORIES" :key="value" :value>{{ sizeOf(value) }}</option>
      </select>
      <small class="muted second"
        >Larger data is worked on in tiles. Leave room for other programs.</small
      >
      <button v-if="needsRestart" class="primary second" @click="main.restart()">
        Restart to apply
      </button>

      <h3>Log</h3>
      <span>File</span>
      <p class="path">{{ setUp.log }}</p>
      <button class="second" @click="main.showLog()">Show the log file</button>
      <small class="muted wide">Stillgrain {{ setUp.version }}</small>
    </div>
  </ModalDialog>
</template>

<style scoped>
.settings {
  display: grid;
  grid-template-columns: 120px 320px;
  align-items: baseline;
  gap: 8px 12px;
}
h3,
.wide {
  grid-column: 1 / -1;
}
h3:not(:first-child) {
  padding-top: 12px;
  margin-top: 6px;
  border-top: 1px solid var(--line);
}
.second {
  grid-column: 2;
  justify-self: start;
}
.path {
  overflow-wrap: anywhere;
  user-select: text;
}
</style>
