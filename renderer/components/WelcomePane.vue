<script setup lang="ts">
import { FilePlus, FolderPlus, Images } from '@lucide/vue';
import icon from '../../resources/icon.svg';
import { main } from '../connection';
</script>

<template>
  <div class="welcome">
    <img :src="icon" alt="" width="64" height="64" />
    <h1>Drop images or folders here</h1>
    <p class="muted">
      TIFF, NIfTI, DICOM, MATLAB, HDF5, NumPy, PNG, JPEG, WebP and text.<br />Your originals are
      never changed.
    </p>
    <div>
      <button @click="main.open('files')"><FilePlus /> Open files…</button>
      <button @click="main.open('folder')"><FolderPlus /> Open a folder…</button>
      <button class="primary" @click="main.open('samples')"><Images /> Try the samples</button>
    </div>
  </div>
</template>

<style scoped>
.welcome {
  display: flex;
  flex: 1;
  flex-direction: column;
  align-items: center;
  justify-content: center;
  gap: 14px;
  margin: 20px;
  border: 1px dashed var(--edge);
  border-radius: 10px;
  text-align: center;
}
h1 {
  margin: 4px 0 0;
  font-size: 19px;
  font-weight: 500;
}
.welcome div {
  display: flex;
  flex-wrap: wrap;
  justify-content: center;
  gap: 8px;
  margin-top: 8px;
}
</style>
