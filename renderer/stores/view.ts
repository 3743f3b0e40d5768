import { defineStore } from 'pinia';
import { ref } from 'vue';
import type { Part } from '../../core/array/parts';
import type { ColourMap } from '../viewer/colours';

export type Mode = 'split' | 'pair' | 'difference' | 'input' | 'result' | 'table';

/** How the user likes to look, which lasts from one file to the next. */
export const useView = defineStore('view', () => {
  /** The modes that were chosen, the latest first. A result does not offer all of them. */
  const modes = ref<Mode[]>([]);
  const part = ref<Part>('magnitude');
  const colourMap = ref<ColourMap>('Grey');
  const choose = (mode: Mode) => void (modes.value = [...new Set([mode, ...modes.value])]);
  return { modes, part, colourMap, choose };
});
