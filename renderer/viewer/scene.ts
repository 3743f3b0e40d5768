import { refDebounced } from '@vueuse/core';
import { computed, reactive, type Ref } from 'vue';
import { toFloat64 } from '../../core/array/samples';
import type { Pixels } from '../../core/preview/display';
import type { Tuning } from '../../core/preview/service';
import { main } from '../connection';
import { type FileEntry, refOf } from '../stores/files';
import { usePreview } from '../stores/preview';
import { type Mode, useView } from '../stores/view';
import type { Patch } from './grid';
import { keyOf, type Supply, type Tile, useLayer } from './layer';
import type { Viewing } from './viewing';

/** The size of the coarse picture that stands in until finer tiles come. */
const BACKDROP_SIDE = 1024;
/** How long the last plane or result may pass for the next. */
const PATIENCE_MS = 250;
/** A change of this share of the usual range is shown as black or white. */
const DIFFERENCE_SHARE = 1 / 8;

const NEVER: Supply = { scene: '', fetch: () => new Promise(() => {}) };

/** One plane of a file, before and after the recipe, loaded for the tiles that are in view. A result that `isCovered` comes last. */
export function useScene(
  file: FileEntry,
  viewing: Viewing,
  mode: Ref<Mode>,
  wanted: Ref<Patch[]>,
  isCovered: (patch: Patch) => boolean,
) {
  const [ref, { ranges }, preview, view] = [refOf(file), file.info!, usePreview(), useView()];
  const scene = computed(() => JSON.stringify([viewing.slice, view.part]));
  const supply = (tuning?: Tuning): Supply => {
    const [slice, part] = JSON.parse(scene.value) as [Viewing['slice'], typeof view.part];
    return {
      scene: scene.value,
      fetch: (patch, signal) =>
        main.view({ ...ref, tuning, view: { ...patch, ...slice }, part }, signal),
    };
  };
  const plain = computed(() => supply());
  const unless = (other: Mode, patches: () => Patch[]) =>
    computed(() => (mode.value === other ? [] : patches()));
  const step = Math.ceil(Math.max(viewing.size.width, viewing.size.height) / BACKDROP_SIDE);
  const overview = step > 1 ? [{ left: 0, top: 0, ...viewing.size, step }] : [];
  const layers = {
    before: useLayer(
      unless('result', () => wanted.value),
      plain,
    ),
    after: useLayer(
      unless('input', () =>
        wanted.value.toSorted((a, b) => Number(isCovered(a)) - Number(isCovered(b))),
      ),
      computed(() => (preview.awaitsShape ? NEVER : supply(preview.tuning))),
    ),
    backdrop: useLayer(
      unless('result', () => overview),
      plain,
    ),
  };

  const settled = refDebounced(scene, PATIENCE_MS);
  const fitting = ({ inView }: typeof layers.before) =>
    computed(() =>
      inView.value.filter(
        ({ from }) => from.scene === scene.value || settled.value !== scene.value,
      ),
    );
  const [before, after, backdrop] = [
    fitting(layers.before),
    fitting(layers.after),
    fitting(layers.backdrop),
  ];

  const removed = new WeakMap<Pixels, Pixels>();
  const difference = computed(() =>
    after.value.flatMap((tile): Tile | [] => {
      const original = before.value.find(({ view }) => keyOf(view) === keyOf(tile.view));
      const isAlike =
        original?.from.scene === tile.from.scene &&
        original.pixels.samples.length === tile.pixels.samples.length;
      if (isAlike && !removed.has(tile.pixels))
        removed.set(tile.pixels, differenceOf(original.pixels, tile.pixels));
      return removed.has(tile.pixels) ? { ...tile, pixels: removed.get(tile.pixels)! } : [];
    }),
  );

  function differenceOf(original: Pixels, result: Pixels): Pixels {
    const kept = toFloat64(result.samples);
    return {
      ...original,
      samples: toFloat64(original.samples).map((value, i) => value - kept[i]!),
      ranges: (original.ranges ?? ranges).map(([black, white]) => [
        (black - white) * DIFFERENCE_SHARE,
        (white - black) * DIFFERENCE_SHARE,
      ]),
    };
  }

  /** What the histogram is of. */
  const foremost = computed(() => {
    if (mode.value === 'difference') return difference.value;
    return mode.value === 'input' || after.value.length === 0 ? before.value : after.value;
  });

  const lacks = (matters: (patch: Patch) => boolean) =>
    computed(
      () => layers.before.missing.value.length > 0 || layers.after.missing.value.some(matters),
    );
  const [busy, looksUnfinished] = [lacks(() => true), lacks((patch) => !isCovered(patch))];
  const wasBusy = refDebounced(busy, PATIENCE_MS);
  const isSlow = computed(() => busy.value && wasBusy.value);

  return reactive({
    ...{ before, after, backdrop, difference, foremost },
    usualOf: (tile?: Tile) => tile?.pixels.ranges ?? ranges,
    error: computed(() => layers.before.error.value || layers.after.error.value),
    ...{ busy, looksUnfinished, isSlow },
    /** Of a result's tile. */
    isOutdated: (tile: Tile) => isSlow.value && layers.after.isStale(tile),
  });
}

export type Scene = ReturnType<typeof useScene>;
