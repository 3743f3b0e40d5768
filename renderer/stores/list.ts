import { defineStore } from 'pinia';
import { computed, ref, shallowRef, watch } from 'vue';
import { clamp } from '../../core/clamp';
import { type FileEntry, isMissing, kindOf, useFiles } from './files';

type Compare = (a: FileEntry, b: FileEntry) => number;

const byText = new Intl.Collator(undefined, { numeric: true }).compare;
const urgencyOf = (file: FileEntry): number =>
  isMissing(file) || file.error
    ? 0
    : ['failed', 'running', 'cancelled', 'waiting', undefined, 'done', 'skipped'].indexOf(
        file.status?.state,
      );

export const SORTS = {
  Added: () => 0,
  Name: (a, b) => byText(a.name, b.name),
  Size: (a, b) => (b.bytes ?? 0) - (a.bytes ?? 0),
  Type: (a, b) => byText(kindOf(a), kindOf(b)),
  Status: (a, b) => urgencyOf(a) - urgencyOf(b),
} satisfies Record<string, Compare>;

const folded = (text: string): string => text.normalize().toLowerCase();

/** Which files the list shows, in what order, and which of them are marked. */
export const useList = defineStore('list', () => {
  const files = useFiles();
  const search = ref('');
  const sort = ref<keyof typeof SORTS>('Added');
  const shown = computed(() => {
    const words = folded(search.value).split(' ').filter(Boolean);
    return files.all
      .filter(({ name }) => words.every((word) => folded(name).includes(word)))
      .sort(SORTS[sort.value] as Compare);
  });

  const marks = shallowRef(new Set<FileEntry>());
  /** Where a range starts. */
  let anchor: FileEntry | undefined;
  watch(
    () => files.selected,
    (file) => ([anchor, marks.value] = [file, new Set(file ? [file] : [])]),
    { flush: 'sync' },
  );
  /** A file that the search hides is never acted on. */
  const marked = computed(() => shown.value.filter((file) => marks.value.has(file)));

  function pick(file: FileEntry, how?: 'range' | 'toggle'): void {
    const [earlier, from] = [marks.value, shown.value.includes(anchor!) ? anchor! : file];
    const leaves = how === 'toggle' && earlier.has(file);
    if (!leaves) files.select(file);
    if (how === 'range') {
      const ends = [(anchor = from), file].map((each) => shown.value.indexOf(each));
      marks.value = new Set(shown.value.slice(Math.min(...ends), Math.max(...ends) + 1));
    } else
      marks.value = new Set(
        how ? [...earlier, file].filter((each) => !leaves || each !== file) : [file],
      );
  }

  function move(by: number, how?: 'range'): void {
    const next =
      shown.value[clamp(shown.value.indexOf(files.selected!) + by, 0, shown.value.length - 1)];
    if (next) pick(next, how);
  }

  const markAll = () => void (marks.value = new Set(shown.value));

  function removeMarked(): void {
    const [gone, position] = [marked.value, shown.value.indexOf(marked.value[0]!)];
    files.remove(gone);
    const next = shown.value[position] ?? shown.value.at(-1);
    if (next) pick(next);
  }

  return { search, sort, shown, marks, marked, pick, move, markAll, removeMarked };
});
