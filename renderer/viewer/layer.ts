import { computed, type Ref, ref, shallowReactive, watch } from 'vue';
import type { View } from '../../core/array/view';
import type { Pixels } from '../../core/batch/display';
import { causeOf } from '../../core/errors';
import { type Look, paint } from './paint';

const IN_FLIGHT = 4;
/** Tiles to keep beyond those in view, so that panning back costs nothing. */
const SPARE_TILES = 24;

export interface Tile {
  view: View;
  pixels: Pixels;
  canvas: OffscreenCanvas;
}

export type Fetch = (view: View, signal: AbortSignal) => Promise<Pixels>;

export const keyOf = (view: View): string => JSON.stringify(view);

/**
 * Loads the tiles in `wanted`, in order. When `fetch` changes, each old tile stays until its successor
 * comes, so the picture does not flicker.
 */
export function useLayer(wanted: Ref<View[]>, fetch: Ref<Fetch>, look: Look) {
  const tiles = shallowReactive(new Map<string, Tile & { from: Fetch }>());
  const pending = new Map<string, AbortController>();
  const error = ref('');
  const missing = computed(() =>
    error.value ? [] : wanted.value.filter((view) => tiles.get(keyOf(view))?.from !== fetch.value),
  );

  function cancel(shouldGo: (key: string) => boolean): void {
    for (const [key, request] of pending) {
      if (!shouldGo(key)) continue;
      request.abort();
      pending.delete(key);
    }
  }

  async function load(view: View): Promise<void> {
    const [key, request, from] = [keyOf(view), new AbortController(), fetch.value];
    pending.set(key, request);
    const pixels = await from(view, request.signal).catch((failure) => {
      if (!request.signal.aborted) error.value = causeOf(failure);
    });
    if (request.signal.aborted) return;
    pending.delete(key);
    if (!pixels) return tiles.clear();
    tiles.delete(key);
    tiles.set(key, {
      view,
      pixels,
      canvas: paint(pixels, { ...look, range: pixels.range ?? look.range }),
      from,
    });
  }

  watch(
    fetch,
    (_fetch, _earlier, onCleanup) => {
      error.value = '';
      onCleanup(() => cancel(() => true));
    },
    { immediate: true, flush: 'sync' },
  );
  watch(
    missing,
    () => {
      const inView = new Set(wanted.value.map(keyOf));
      cancel((key) => !inView.has(key));
      for (const view of missing.value)
        if (pending.size < IN_FLIGHT && !pending.has(keyOf(view))) void load(view);
      for (const [key, tile] of tiles) {
        const isSpare = tile.from === fetch.value && tiles.size <= inView.size + SPARE_TILES;
        if (!inView.has(key) && !isSpare) tiles.delete(key);
      }
    },
    { immediate: true },
  );

  return {
    tiles: tiles as Map<string, Tile>,
    error,
    busy: computed(() => missing.value.length > 0),
  };
}
