import { computed, type Ref } from 'vue';
import type { Part } from '../../core/array/parts';
import type { View } from '../../core/array/view';
import type { Tuning } from '../../core/batch/preview';
import { formatValue } from '../../core/ops/parameters';
import { main } from '../connection';
import { type FileEntry, refOf } from '../stores/files';
import { useRecipe } from '../stores/recipe';
import { useView } from '../stores/view';
import type { Pane } from './draw';
import { contains, valuesAt } from './grid';
import { type Fetch, keyOf, type Tile, useLayer } from './layer';
import { type Look, paintDifference } from './paint';

const NEVER: Fetch = () => new Promise(() => {});

/** One plane of a file, before and after the recipe, loaded for the tiles that are in view. */
export function usePreview(
  file: FileEntry,
  look: Look,
  sides: Ref<{ before: boolean; after: boolean }>,
  overview: Ref<View>,
  wanted: Ref<View[]>,
) {
  const [ref, recipe, viewing] = [refOf(file), useRecipe(), useView()];
  const fetcher =
    (part: Part, tuning?: Tuning): Fetch =>
    (view, signal) =>
      main.view({ ...ref, tuning, view, part }, signal);
  const on = (side: 'before' | 'after', views: () => View[]) =>
    computed(() => (sides.value[side] ? views() : []));
  const plain = computed(() => fetcher(viewing.part));
  const backdrop = useLayer(
    on('before', () => [overview.value]),
    plain,
    look,
  );
  const before = useLayer(
    on('before', () => wanted.value),
    plain,
    look,
  );
  const after = useLayer(
    on('after', () => wanted.value),
    computed(() => (recipe.awaitsShape ? NEVER : fetcher(viewing.part, recipe.tuning))),
    look,
  );

  const inView = (tiles: Map<string, Tile>) =>
    wanted.value.flatMap((view) => tiles.get(keyOf(view)) ?? []);
  const beforeTiles = computed<Pane['tiles']>(() => {
    // The last plane loaded stays up while the next one comes.
    const coarse = backdrop.tiles.get(keyOf(overview.value)) ?? [...backdrop.tiles.values()].at(-1);
    return [...(coarse ? [coarse] : []), ...inView(before.tiles)];
  });
  const afterTiles = computed<Pane['tiles']>(() => [
    ...beforeTiles.value.map((tile) => ({ ...tile, dim: true })),
    ...inView(after.tiles),
  ]);

  const differences = new WeakMap<Tile, OffscreenCanvas>();
  const differenceTiles = computed<Pane['tiles']>(() =>
    inView(after.tiles).flatMap((tile) => {
      const original = before.tiles.get(keyOf(tile.view));
      if (!original) return [];
      if (!differences.has(tile))
        differences.set(tile, paintDifference(original.pixels, tile.pixels, look));
      return { view: tile.view, canvas: differences.get(tile)! };
    }),
  );

  /** The position and values of the pixel shown at an image point. */
  function readout(x: number, y: number): string {
    const view = wanted.value.find((each) => contains(each, x, y));
    if (!view) return '';
    const values = [before, after]
      .flatMap(({ tiles }) => tiles.get(keyOf(view)) ?? [])
      .map((tile) =>
        Array.from<number | bigint>(valuesAt(tile, x, y))
          .map(formatValue)
          .join(' '),
      );
    const snapped = (at: number) => Math.floor(at / view.step) * view.step;
    return `x ${snapped(x)}  y ${snapped(y)}    ${values.join('  →  ')}`;
  }

  const error = computed(() => before.error.value || after.error.value);
  return { beforeTiles, afterTiles, differenceTiles, readout, error, busy: after.busy };
}
