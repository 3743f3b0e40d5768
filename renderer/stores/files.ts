import { defineStore } from 'pinia';
import { computed, reactive, ref } from 'vue';
import type { Description } from '../../core/batch/display';
import type { FileStatus } from '../../core/batch/scheduler';
import { causeOf } from '../../core/errors';
import type { Choice } from '../../core/formats/open';
import type { WindowService } from '../../electron/contract';
import { main } from '../connection';
import { paint } from '../viewer/paint';
import { counted } from '../words';
import { useStatus } from './status';

export interface FileEntry {
  id: number;
  name: string;
  /** Set if the user has named the axes, or chosen an array. */
  axes?: string;
  variable?: string;
  /** Its arrays, if it has several, and the one that `info` describes. */
  choices?: Choice[];
  shown?: string;
  info?: Omit<Description, 'thumbnail'>;
  hasLocation?: boolean;
  /** Why it cannot be read. */
  error?: string;
  status?: FileStatus;
}

/** What the main process needs to find the file's array. */
export const refOf = ({ id, axes, variable }: FileEntry) => ({ id, axes, variable });

/** By file id. Pixels stay out of the store. */
export const thumbnails = new Map<number, OffscreenCanvas>();

export const useFiles = defineStore('files', () => {
  const byId = reactive(new Map<number, FileEntry>());
  const all = computed(() => [...byId.values()]);
  const selectedId = ref(-1);
  const selected = computed(() => byId.get(selectedId.value));

  const add: WindowService['opened'] = ({ files, passedOver }) => {
    for (const file of files) if (!byId.has(file.id)) byId.set(file.id, file);
    if (files[0]) select(files[0].id);
    void findLocations(files);
    const others =
      passedOver > 0 ? `passed over ${counted(passedOver, 'file')} of other kinds` : '';
    useStatus().notice = files.length > 0 ? others : 'there are no images there';
  };

  async function describe(file: FileEntry, signal?: AbortSignal): Promise<void> {
    try {
      const { array, choices, variable } = await main.describe(
        { ...refOf(file), keep: file.id === selectedId.value },
        signal,
      );
      Object.assign(file, { choices, shown: variable, error: undefined });
      if (!array) return void (file.info = undefined);
      const { thumbnail, ...info } = array;
      thumbnails.set(file.id, paint(thumbnail, info));
      if (JSON.stringify(info) !== JSON.stringify(file.info)) file.info = info;
    } catch (error) {
      if (!signal?.aborted) Object.assign(file, { info: undefined, error: causeOf(error) });
    }
  }

  async function findLocations(files: { id: number }[]): Promise<void> {
    for (const { id } of files) {
      const file = byId.get(id);
      // A file that cannot be read says so when it is shown, and is not exported.
      if (file) file.hasLocation = await main.hasLocation({ id }).catch(() => false);
    }
  }

  let selection = new AbortController();
  function select(id: number): void {
    selectedId.value = id;
    selection.abort();
    selection = new AbortController();
    if (selected.value) void describe(selected.value, selection.signal);
  }

  function selectNext(step: number): void {
    const next = all.value[all.value.indexOf(selected.value!) + step];
    if (next) select(next.id);
  }

  /** Names the axes of a file, and of the others whose shape leaves the same doubt. */
  function setAxes(file: FileEntry, axes: string): void {
    const { ambiguous, shape } = file.info!;
    const isAlike = ({ info }: FileEntry) =>
      ambiguous && info?.ambiguous && String(info.shape) === String(shape);
    for (const each of all.value.filter((other) => other === file || isAlike(other))) {
      void describe(Object.assign(each, { axes, info: undefined }));
    }
  }

  /** Chooses an array of a file, and of the others of its kind that may be waiting for the same choice. */
  function setVariable(file: FileEntry, variable: string): void {
    const kindOf = ({ name }: FileEntry) => name.slice(name.lastIndexOf('.')).toLowerCase();
    const mayHold = ({ choices }: FileEntry) =>
      choices?.some(({ name }) => name === variable) ?? true;
    const waiting = all.value.filter(
      (other) => !other.info && kindOf(other) === kindOf(file) && mayHold(other),
    );
    for (const each of new Set([file, ...waiting])) {
      Object.assign(each, {
        variable,
        axes: undefined,
        info: undefined,
        error: undefined,
        status: undefined,
      });
      if (each.choices) void describe(each);
    }
  }

  function remove(ids: number[]): Promise<void> {
    const position = all.value.indexOf(selected.value!);
    for (const id of ids) {
      byId.delete(id);
      thumbnails.delete(id);
    }
    if (!selected.value) select((all.value[position] ?? all.value.at(-1))?.id ?? -1);
    return main.close(ids);
  }

  function setStatus(id: number, status: FileStatus): void {
    const file = byId.get(id);
    if (file) file.status = status;
  }

  return {
    all,
    selected,
    add,
    describe,
    select,
    selectNext,
    setAxes,
    setVariable,
    remove,
    setStatus,
  };
});
