import { LRUCache } from 'lru-cache';
import { defineStore } from 'pinia';
import { computed, shallowReactive, shallowRef } from 'vue';
import type { FileStatus } from '../../core/batch/ledger';
import { causeOf } from '../../core/errors';
import type { Choice } from '../../core/formats/open';
import type { Description, Pixels } from '../../core/preview/display';
import { counted } from '../../core/words';
import type { Listed, WindowService, Work } from '../../electron/contract';
import { main } from '../connection';
import { useStatus } from './status';

export type Info = Omit<Description, 'thumbnail'>;

export interface FileEntry extends Listed, Omit<Work['files'][number], 'id'> {
  /** Its arrays, if it has several, and the one that `info` describes. */
  choices?: Choice[];
  shown?: string;
  info?: Info;
  /** Why it cannot be read. */
  error?: string;
  status?: FileStatus;
}

const LOCATIONS_AT_ONCE = 100;

/** What the main process needs to find the file's array. */
export const refOf = ({ id, axes, variable }: FileEntry) => ({ id, axes, variable });
export const isMissing = ({ bytes }: FileEntry): boolean => bytes === undefined;
export const kindOf = ({ name }: FileEntry): string => /\.[^./\\]*$|$/.exec(name)![0].toLowerCase();

/** By file id. Pixels stay out of the store. */
export const thumbnails = new LRUCache<number, Pixels>({ max: 500 });

export const useFiles = defineStore('files', () => {
  /** Replaced whole at each change. */
  const all = shallowRef<FileEntry[]>([]);
  const byId = computed(() => new Map(all.value.map((file) => [file.id, file])));
  const selected = shallowRef<FileEntry>();
  const withLocation = shallowReactive(new Set<number>());
  const located = computed(() => [...withLocation].filter((id) => byId.value.has(id)).length);

  /** What undo brings back. */
  const state = computed(() =>
    all.value.map((file) => ({
      file,
      axes: file.axes,
      variable: file.variable,
      reference: file.reference,
    })),
  );

  function entriesFor(files: FileEntry[]): FileEntry[] {
    void findLocations(files.map(({ id }) => id));
    return files.map((file) => shallowReactive(file));
  }

  /** If the selected file has gone, the one that takes its place is selected. */
  function setAll(next: FileEntry[]): void {
    const position = Math.max(0, all.value.indexOf(selected.value!));
    all.value = next;
    if (!next.includes(selected.value!)) select(next[position] ?? next.at(-1));
  }

  function merge(files: FileEntry[]): void {
    const added = files.filter(({ id }) => !byId.value.has(id));
    for (const file of files) Object.assign(byId.value.get(file.id) ?? {}, file);
    if (added.length > 0) all.value = [...all.value, ...entriesFor(added)];
  }

  /** One that was listed already may have grown since it was looked at. */
  const include: WindowService['arrived'] = (files) => {
    for (const { id, bytes } of files) {
      const file = byId.value.get(id);
      if (file && (file.error || file.bytes !== bytes)) void describe(file);
    }
    merge(files);
    if (!selected.value) select(all.value[0]);
  };

  const add: WindowService['opened'] = ({ files, passedOver }) => {
    merge(files);
    if (files[0]) select(byId.value.get(files[0].id));
    const others =
      passedOver > 0 ? `passed over ${counted(passedOver, 'file')} of other kinds` : '';
    useStatus().notice = files.length > 0 ? others : 'there are no images there';
  };

  function replace(files: FileEntry[]): void {
    selected.value = undefined;
    withLocation.clear();
    setAll(entriesFor(files));
  }

  function restore(earlier: typeof state.value): void {
    for (const { file, reference, ...reading } of earlier) {
      file.reference = reference;
      if (file.axes !== reading.axes || file.variable !== reading.variable) reread(file, reading);
    }
    const next = earlier.map(({ file }) => file);
    if (next.length !== all.value.length || next.some((file, i) => file !== all.value[i]))
      setAll(next);
  }

  function remove(files: FileEntry[]): void {
    const gone = new Set(files);
    setAll(all.value.filter((file) => !gone.has(file)));
  }

  async function relink(file: FileEntry): Promise<void> {
    const missing = all.value.filter(isMissing);
    const found = await main.relink({ id: file.id, others: missing.map(({ id }) => id) });
    if (found.size === 0) return;
    void findLocations(Array.from(found.values(), ({ id }) => id));
    const relinked = ({ id, axes, variable, reference }: FileEntry) =>
      found.has(id) && shallowReactive({ ...found.get(id)!, axes, variable, reference });
    setAll(all.value.map((each) => relinked(each) || each));
    useStatus().notice = `found ${counted(found.size, 'file')}`;
  }

  async function describe(file: FileEntry, signal?: AbortSignal): Promise<void> {
    const ref = refOf(file);
    const isStale = () =>
      signal?.aborted || file.axes !== ref.axes || file.variable !== ref.variable;
    if (isMissing(file)) return;
    try {
      const { array, choices, variable } = await main.describe(
        { ...ref, keep: file === selected.value },
        signal,
      );
      if (isStale()) return;
      Object.assign(file, { choices, shown: variable, error: undefined });
      if (!array) return void (file.info = undefined);
      const { thumbnail, ...info } = array;
      thumbnails.set(file.id, thumbnail);
      if (JSON.stringify(info) !== JSON.stringify(file.info)) file.info = info;
    } catch (error) {
      if (!isStale()) Object.assign(file, { info: undefined, error: causeOf(error) });
    }
  }

  async function findLocations(ids: number[]): Promise<void> {
    for (let first = 0; first < ids.length; first += LOCATIONS_AT_ONCE) {
      // It fails if another project has been opened meanwhile.
      const found = await main
        .findLocations(ids.slice(first, first + LOCATIONS_AT_ONCE))
        .catch(() => []);
      for (const id of found) withLocation.add(id);
    }
  }

  let selection = new AbortController();
  function select(file?: FileEntry): void {
    selected.value = file;
    selection.abort();
    selection = new AbortController();
    if (file) void describe(file, selection.signal);
  }

  /** A file that has been looked at is described again at once. */
  function reread(file: FileEntry, reading: Pick<FileEntry, 'axes' | 'variable'>): void {
    Object.assign(file, reading, { info: undefined, error: undefined, status: undefined });
    if (file.choices) void describe(file);
  }

  /** Names the axes of a file, and of the others whose shape leaves the same doubt. */
  function setAxes(file: FileEntry, axes: string): void {
    const { ambiguous, shape } = file.info!;
    const isAlike = ({ info }: FileEntry) =>
      ambiguous && info?.ambiguous && String(info.shape) === String(shape);
    for (const each of all.value.filter((other) => other === file || isAlike(other)))
      reread(each, { axes });
  }

  /** Chooses an array of a file, and of the others of its kind that may be waiting for the same choice. */
  function setVariable(file: FileEntry, variable: string): void {
    const mayHold = ({ choices }: FileEntry) =>
      choices?.some(({ name }) => name === variable) ?? true;
    const waiting = all.value.filter(
      (other) => !other.info && !other.variable && kindOf(other) === kindOf(file) && mayHold(other),
    );
    for (const each of new Set([file, ...waiting])) reread(each, { variable, axes: undefined });
  }

  const setReference = (file: FileEntry, reference: FileEntry['reference']) =>
    void (file.reference = reference);

  function setStatus(id: number, status: FileStatus): void {
    const file = byId.value.get(id);
    if (file) file.status = status;
  }

  return {
    ...{ all, selected, located, state, add, include, replace, restore, remove, relink },
    ...{ describe, select, setAxes, setVariable, setReference, setStatus },
  };
});
