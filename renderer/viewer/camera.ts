import { computed, type Ref, ref, watch } from 'vue';
import { clamp } from '../../core/clamp';

const MOST_ZOOM = 64;
/** A picture that would be shown smaller than this opens at 100% instead, where its grain can be judged. */
const SMALLEST_OPENING_ZOOM = 0.4;

export interface Size {
  width: number;
  height: number;
}

export interface Rectangle extends Size {
  left: number;
  top: number;
}

/** Pan and zoom. `pane` is in device pixels, and `zoom` is device pixels for each image pixel. */
export function useCamera(image: Size, pane: Ref<Size>) {
  const fitZoom = computed(() =>
    Math.min(pane.value.width / image.width, pane.value.height / image.height, MOST_ZOOM),
  );
  /** Follows the pane's size until the user chooses a zoom. */
  const chosen = ref<number | 'fit'>();
  const centre = ref({ x: image.width / 2, y: image.height / 2 });
  const zoom = computed(() => {
    if (typeof chosen.value === 'number') return chosen.value;
    if (chosen.value === 'fit') return fitZoom.value;
    // A whole number of screen pixels for each image pixel keeps the grain even.
    return fitZoom.value >= 1 || fitZoom.value < SMALLEST_OPENING_ZOOM
      ? Math.max(1, Math.floor(fitZoom.value))
      : fitZoom.value;
  });

  /** The part of the image's plane that the pane covers; it may reach past the image. */
  const visible = computed<Rectangle>(() => {
    const [width, height] = [pane.value.width / zoom.value, pane.value.height / zoom.value];
    return { left: centre.value.x - width / 2, top: centre.value.y - height / 2, width, height };
  });

  function moveTo(x: number, y: number): void {
    const keepInView = (at: number, side: number, shown: number) =>
      shown >= side ? side / 2 : clamp(at, shown / 2, side - shown / 2);
    centre.value = {
      x: keepInView(x, image.width, visible.value.width),
      y: keepInView(y, image.height, visible.value.height),
    };
  }
  const panBy = (dx: number, dy: number) =>
    moveTo(centre.value.x - dx / zoom.value, centre.value.y - dy / zoom.value);

  /** Keeps the image point `anchor` where it is on the screen. */
  function zoomTo(target: number, anchor = centre.value): void {
    const before = zoom.value;
    chosen.value = clamp(target, Math.min(fitZoom.value, 1), MOST_ZOOM);
    const shrink = before / chosen.value;
    moveTo(
      anchor.x + (centre.value.x - anchor.x) * shrink,
      anchor.y + (centre.value.y - anchor.y) * shrink,
    );
  }
  watch([zoom, pane], () => panBy(0, 0), { flush: 'post' });

  return { zoom, visible, panBy, zoomTo, fit: () => void (chosen.value = 'fit') };
}
