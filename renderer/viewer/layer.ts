import { computed, type Ref, ref, shallowReactive, watch } from 'vue';
import { causeOf } from '../../core/errors';
import type { Pixels } from '../../core/preview/display';
import type { Patch } from './grid';

const IN_FLIGHT = 8;
/** Tiles to keep beyond those in view, so that panning back costs nothing. */
const SPARE_TILES = 24;

export interface Supply {
  /** Names the plane, and the part of complex values. */
  scene: string;
  fetch(view: Patch, signal: AbortSignal): Promise<Pixels>;
}

export interface Tile {
  view: Patch;
  pixels: Pixels;
  from: Supply;
}

export const keyOf = ({ left, top, step }: Patch): string => `${left} ${top} ${step}`;

/**
 * Loads the tiles in `wanted`, in order. When the supply changes, each old tile stays until its successor
 * comes, so the picture does not flicker.
 */
export function useLayer(wanted: Ref<Patch[]>, supply: Ref<Supply>) {
  const tiles = shallowReactive(new Map<string, Tile>());
  const pending = new Map<string, AbortController>();
  const error = ref('');
  const missing = computed(() =>
    error.value ? [] : wanted.value.filter((view) => tiles.get(keyOf(view))?.from !== supply.value),
  );

  function cancel(shouldGo: (key: string) => boolean): void {
    for (const [key, request] of pending) {
      if (!shouldGo(key)) continue;
      request.abort();
      pending.delete(key);
    }
  }

  async function load(view: Patch): Promise<void> {
    const [key, request, from] = [keyOf(view), new AbortController(), supply.value];
    pending.set(key, request);
    const pixels = await from.fetch(view, request.signal).catch((failure) => {
      if (!request.signal.aborted) error.value = causeOf(failure);
    });
    if (request.signal.aborted) return;
    pending.delete(key);
    if (!pixels) return tiles.clear();
    tiles.delete(key);
    tiles.set(key, { view, pixels, from });
  }

  watch(
    supply,
    (_supply, _earlier, onCleanup) => {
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
        const isSpare = tile.from === supply.value && tiles.size <= inView.size + SPARE_TILES;
        if (!inView.has(key) && !isSpare) tiles.delete(key);
      }
    },
    { immediate: true },
  );

  return {
    inView: computed(() => wanted.value.flatMap((view) => tiles.get(keyOf(view)) ?? [])),
    isStale: ({ from }: Tile) => from !== supply.value,
    error,
    missing,
  };
}
