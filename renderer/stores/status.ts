import { defineStore } from 'pinia';
import { ref } from 'vue';
import { causeOf } from '../../core/errors';
import type { GpuInfo } from '../../core/gpu/gpu';

/** What the bottom bar says besides the export's progress. */
export const useStatus = defineStore('status', () => {
  const gpu = ref<GpuInfo>();
  const gpuError = ref('');
  const notice = ref('');
  /** How far the work for the preview has come, where it must see the whole array. */
  const previewShare = ref(0);
  const complain = (error: unknown) => void (notice.value = causeOf(error));
  return { gpu, gpuError, notice, previewShare, complain };
});
