import { defineStore } from 'pinia';
import { ref, shallowRef } from 'vue';
import { causeOf } from '../../core/errors';
import type { GpuInfo } from '../../core/gpu/gpu';
import type { Preferences, SetUp } from '../../electron/contract';

/** What the window has to say besides the export's progress. */
export const useStatus = defineStore('status', () => {
  const setUp = shallowRef<SetUp>();
  /** Set once they differ from those that the app started with. */
  const preferences = shallowRef<Preferences>();
  const gpu = ref<GpuInfo>();
  const gpuError = ref('');
  /** For the bottom bar. */
  const notice = ref('');
  /** It stays until it is dismissed. */
  const problem = ref('');
  /** How far the work for the preview has come, where it must see the whole array. */
  const previewShare = ref(0);
  const complain = (error: unknown) => void (problem.value = causeOf(error));
  return { setUp, preferences, gpu, gpuError, notice, problem, previewShare, complain };
});
