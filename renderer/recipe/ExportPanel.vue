<script setup lang="ts">
import { Download, Folder } from '@lucide/vue';
import { computed, reactive } from 'vue';
import {
  type ExportSettings,
  exportSettings,
  NAME_RULE,
  USUAL_NAME,
} from '../../core/project/settings';
import { compresses } from '../../core/recipe/recipe';
import { counted } from '../../core/words';
import { isEnabled, offer, runCommand } from '../commands';
import EntryField from '../components/EntryField.vue';
import { main } from '../connection';
import { COMPRESSED, PICTURES, TIFFS, useExport } from '../stores/export';
import { useFiles } from '../stores/files';
import { useList } from '../stores/list';
import { useQueue } from '../stores/queue';
import { useRecipe } from '../stores/recipe';
import { useStatus } from '../stores/status';

const FORMATS = {
  ...TIFFS,
  ...{ NIfTI: '.nii', 'NIfTI, gzipped': '.nii.gz', MATLAB: '.mat', NPY: '.npy' },
  ...PICTURES,
  CSV: '.csv',
};

const [files, list, recipe, exporting, queue, status] = [
  useFiles(),
  useList(),
  useRecipe(),
  useExport(),
  useQueue(),
  useStatus(),
];

const bound = <Name extends keyof ExportSettings>(name: Name) =>
  computed({
    get: () => exporting.inForce[name],
    set: (value) => exporting.set({ [name]: value }),
  });
const form = reactive({
  ...{ format: bound('format'), dtype: bound('dtype'), mapRange: bound('mapRange') },
  ...{ compress: bound('compress'), split: bound('split'), stripMetadata: bound('stripMetadata') },
});

function enter(name: 'name' | 'quality', rule: string, text: string): void {
  const typed = text ? { name: text, quality: Number(text) }[name] : undefined;
  const { data } = exportSettings.shape[name].safeParse(typed);
  if (data) exporting.set({ [name]: data });
  else status.complain(`the ${name} must be ${rule}`);
}

const folder = computed(() => exporting.inForce.folder || 'Next to the first input');
async function chooseFolder(): Promise<void> {
  const chosen = await main.chooseOutput();
  if (chosen) exporting.set({ folder: chosen });
}

offer(
  'exportAll',
  () => queue.start(files.all),
  () => files.all.length > 0 && !queue.running,
);
offer(
  'exportSelected',
  () => queue.start(list.marked),
  () => list.marked.length > 0 && !queue.running,
);
</script>

<template>
  <section aria-label="Export">
    <span class="muted">Folder</span>
    <button
      class="folder"
      :aria-label="`Output folder: ${folder}`"
      :title="exporting.inForce.folder"
      @click="chooseFolder"
    >
      <Folder /><span class="line"
        ><bdi>{{ folder }}</bdi></span
      >
    </button>

    <label class="muted" for="format">Format</label>
    <div class="row">
      <select id="format" v-model="form.format" class="grow">
        <option :value="undefined" :disabled="exporting.needsFloats">Same as input</option>
        <option v-for="(extension, name) in FORMATS" :key="name" :value="extension">
          {{ name }}
        </option>
        <option v-if="compresses(recipe.running)" :value="COMPRESSED">Compressed (NPZ)</option>
      </select>
      <select
        v-if="exporting.offered.dtypes.length > 0"
        v-model="form.dtype"
        class="type"
        aria-label="Sample type"
        title="Sample type"
      >
        <option :value="undefined">Own type</option>
        <option v-for="dtype in exporting.offered.dtypes" :key="dtype">{{ dtype }}</option>
      </select>
    </div>

    <span class="muted">Name</span>
    <div class="row">
      <EntryField
        class="grow"
        aria-label="Name pattern"
        title="{name} is the input's name, {steps} the recipe's operations, and {date} today"
        :placeholder="USUAL_NAME"
        :value="exporting.inForce.name"
        @enter="enter('name', NAME_RULE, $event)"
      />
      <label v-if="exporting.offered.quality" class="row" title="Of a JPEG, from 1 to 100">
        <span class="muted">Quality</span>
        <EntryField
          class="quality"
          :value="exporting.inForce.quality"
          @enter="enter('quality', 'a whole number from 1 to 100', $event)"
        />
      </label>
    </div>

    <div class="switches">
      <label
        v-if="exporting.offered.mapRange"
        title="Stretches the lowest to highest value of all the files over the type's levels"
      >
        <input v-model="form.mapRange" type="checkbox" /> Map the range
      </label>
      <label v-if="exporting.offered.compress" title="Deflate, which loses nothing">
        <input v-model="form.compress" type="checkbox" /> Compress
      </label>
      <label v-if="exporting.offered.split" title="Each input becomes a folder of numbered files">
        <input v-model="form.split" type="checkbox" /> A file for each plane
      </label>
      <label title="EXIF, XMP and text. Calibration and the colour profile are kept">
        <input v-model="form.stripMetadata" type="checkbox" /> Remove metadata
      </label>
      <label
        title="Replaces files that are in the way, such as exports of another recipe. Inputs are never replaced"
      >
        <input v-model="exporting.overwrite" type="checkbox" /> Replace earlier
      </label>
      <p v-if="files.located > 0 && !form.stripMetadata" class="muted">
        The metadata of {{ counted(files.located, 'file') }} holds a location.
      </p>
    </div>

    <div class="row actions">
      <button
        class="primary grow"
        :disabled="!isEnabled('exportAll')"
        @click="runCommand('exportAll')"
      >
        <Download /> Export all
      </button>
      <button
        v-if="files.all.length > 1"
        :disabled="!isEnabled('exportSelected')"
        @click="runCommand('exportSelected')"
      >
        Export {{ list.marked.length }} selected
      </button>
    </div>
  </section>
</template>

<style scoped>
section {
  display: grid;
  grid-template-columns: 52px minmax(0, 1fr);
  align-items: center;
  gap: 6px 0;
  padding: 10px 12px 12px;
  border-top: 1px solid var(--line);
}
.row,
.switches label {
  display: flex;
  align-items: center;
  gap: 6px;
}
select {
  padding: 0 4px;
}
.type {
  width: 92px;
}
.quality {
  width: 40px;
  padding: 0 6px;
  text-align: right;
}
.folder {
  justify-content: start;
  padding: 0 8px;
}
/* A long path loses its start, not its end. */
.folder span {
  direction: rtl;
}
.switches {
  display: grid;
  grid-template-columns: auto auto;
  gap: 4px 8px;
  font-size: 12px;
  white-space: nowrap;
}
.switches,
.actions,
p {
  grid-column: 1 / -1;
}
.actions button {
  height: 32px;
  margin-top: 2px;
}
</style>
