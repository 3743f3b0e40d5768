<script setup lang="ts">
import { Download, Folder } from '@lucide/vue';
import { computed, watch, watchEffect } from 'vue';
import { calculates, compresses } from '../../core/recipe/recipe';
import { main } from '../connection';
import { useExport } from '../stores/export';
import { useFiles } from '../stores/files';
import { useRecipe } from '../stores/recipe';
import { counted } from '../words';

const PICTURES = { PNG: '.png', JPEG: '.jpg', WebP: '.webp' };
const TIFFS = { 'TIFF (ImageJ)': '.tif', 'OME-TIFF': '.ome.tif' };
const COMPRESSED = '.npz';
const FORMATS = {
  'Same as each input': undefined,
  ...TIFFS,
  ...{ NIfTI: '.nii', 'NIfTI, gzipped': '.nii.gz', MATLAB: '.mat', NPY: '.npy' },
  ...PICTURES,
  CSV: '.csv',
};

const [files, recipe, exporting] = [useFiles(), useRecipe(), useExport()];
const { options } = exporting;
const located = computed(() => files.all.filter((file) => file.hasLocation).length);
const toPicture = computed(() => Object.values(PICTURES).includes(options.extension!));
const toTiff = computed(() => Object.values(TIFFS).includes(options.extension!));
const maySplit = computed(() => toPicture.value || toTiff.value || options.extension === '.csv');
const mayCompress = computed(() => compresses(recipe.recipe));
watchEffect(() => (recipe.compressed = options.extension === COMPRESSED));
// An option that is out of sight is off.
watch(toPicture, () => (options.mapRange = false));
watch(toTiff, (shown) => (options.compress = shown ? false : undefined));
watch(maySplit, () => (options.split = false));
watch(mayCompress, () => recipe.compressed && (options.extension = undefined));
// Pictures cannot hold a calculation's floats.
watch(
  () =>
    calculates(recipe.recipe) && files.all.some(({ name }) => /\.(png|jpe?g|webp)$/i.test(name)),
  (needsFloats) => needsFloats && (options.extension ??= TIFFS['TIFF (ImageJ)']),
);
</script>

<template>
  <form aria-label="Export" @submit.prevent="exporting.start">
    <label class="pair"
      >Format
      <select v-model="options.extension">
        <option v-for="(extension, name) in FORMATS" :key="name" :value="extension">
          {{ name }}
        </option>
        <option v-if="mayCompress" :value="COMPRESSED">Compressed (NPZ)</option>
      </select>
    </label>
    <div class="pair">
      Folder
      <button
        type="button"
        class="folder"
        aria-label="Output folder"
        :title="exporting.folder"
        @click="main.chooseOutput()"
      >
        <Folder /><span
          ><bdi>{{ exporting.folder || 'Next to the first input' }}</bdi></span
        >
      </button>
    </div>
    <label
      v-if="toPicture"
      title="Stretches the lowest to highest value of all the files over the picture's levels"
    >
      <input v-model="options.mapRange" type="checkbox" /> Map the data's range to the picture's
    </label>
    <label v-if="toTiff" title="Deflate, which loses nothing"
      ><input v-model="options.compress" type="checkbox" /> Compress</label
    >
    <label v-if="maySplit" title="Each input becomes a folder of numbered files"
      ><input v-model="options.split" type="checkbox" /> A file for each plane</label
    >
    <label title="EXIF, XMP and text. Calibration and the colour profile are kept">
      <input v-model="options.stripMetadata" type="checkbox" /> Remove metadata
    </label>
    <p v-if="located > 0 && !options.stripMetadata" class="muted">
      The metadata of {{ counted(located, 'file') }} holds a location.
    </p>
    <label title="Inputs are never replaced"
      ><input v-model="options.overwrite" type="checkbox" /> Replace earlier exports</label
    >
    <button class="primary" :disabled="files.all.length === 0 || exporting.running">
      <Download /> Export all
    </button>
  </form>
</template>

<style scoped>
form {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 6px;
  padding: 10px 12px 12px;
  border-top: 1px solid var(--line);
}
label {
  display: flex;
  align-items: center;
  gap: 8px;
}
.pair {
  display: grid;
  grid-template-columns: 50px minmax(0, 1fr);
  align-items: center;
  gap: 8px;
}
.folder {
  justify-content: start;
  padding: 0 8px;
}
/* A long path loses its start, not its end. */
.folder span {
  overflow: hidden;
  direction: rtl;
  text-overflow: ellipsis;
}
p {
  margin-left: 21px;
  font-size: 11.5px;
}
.primary {
  height: 32px;
  margin-top: 4px;
}
</style>
