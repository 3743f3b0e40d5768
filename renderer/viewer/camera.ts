import { computed, reactive, type Ref, ref, watch } from 'vue';
import { clamp } from '../../core/clamp';

const MOST_ZOOM = 64;
/** A picture that would be shown smaller than this opens at 100% instead, where its grain can be judged. */
const SMALLEST_OPENING_ZOOM = 0.4;

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Rectangle extends Size {
  left: number;
  top: number;
}

/** Pan and zoom. `pane` is in device pixels, and so is `zoom` for each 1 of a sample's `stretch`. */
export function useCamera(image: Size, stretch: Point, pane: Ref<Size>) {
  const fitZoom = computed(() =>
    Math.min(
      pane.value.width / Math.abs(image.width * stretch.x),
      pane.value.height / Math.abs(image.height * stretch.y),
      MOST_ZOOM,
    ),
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
  const scale = computed(() => ({ x: zoom.value * stretch.x, y: zoom.value * stretch.y }));

  /** The part of the image's plane that the pane covers; it may reach past the image. */
  const visible = computed<Rectangle>(() => {
    const width = pane.value.width / Math.abs(scale.value.x);
    const height = pane.value.height / Math.abs(scale.value.y);
    return { left: centre.value.x - width / 2, top: centre.value.y - height / 2, width, height };
  });
  const toPane = ({ x, y }: Point): Point => ({
    x: pane.value.width / 2 + (x - centre.value.x) * scale.value.x,
    y: pane.value.height / 2 + (y - centre.value.y) * scale.value.y,
  });
  const toImage = ({ x, y }: Point): Point => ({
    x: centre.value.x + (x - pane.value.width / 2) / scale.value.x,
    y: centre.value.y + (y - pane.value.height / 2) / scale.value.y,
  });

  function moveTo(x: number, y: number): void {
    const keepInView = (at: number, side: number, shown: number) =>
      shown < side ? clamp(at, shown / 2, side - shown / 2) : side / 2;
    centre.value = {
      x: keepInView(x, image.width, visible.value.width),
      y: keepInView(y, image.height, visible.value.height),
    };
  }
  const panBy = (dx: number, dy: number) =>
    moveTo(centre.value.x - dx / scale.value.x, centre.value.y - dy / scale.value.y);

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

  return reactive({
    ...{ pane, zoom, scale, centre, visible, toPane, toImage, panBy, zoomTo },
    zoomIn: () => zoomTo(2 ** (Math.floor(Math.log2(zoom.value)) + 1)),
    zoomOut: () => zoomTo(2 ** (Math.ceil(Math.log2(zoom.value)) - 1)),
    fit: () => void (chosen.value = 'fit'),
  });
}

export type Camera = ReturnType<typeof useCamera>;
