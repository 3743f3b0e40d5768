import type { Rectangle } from './camera';
import type { Tile } from './layer';

export interface Pane {
  /** Where the pane's own left edge lies on the canvas, and the columns that it may draw in. */
  origin: number;
  columns: [from: number, to: number];
  /** Later tiles cover earlier ones. A dim tile stands in for one that is still being computed. */
  tiles: (Pick<Tile, 'view' | 'canvas'> & { dim?: boolean })[];
}

export function draw(
  context: CanvasRenderingContext2D,
  panes: Pane[],
  visible: Rectangle,
  zoom: number,
): void {
  const { width, height } = context.canvas;
  context.clearRect(0, 0, width, height);
  for (const { origin, columns, tiles } of panes) {
    context.save();
    context.beginPath();
    context.rect(columns[0], 0, columns[1] - columns[0], height);
    context.clip();
    // Edges are rounded to whole pixels, so that neighbouring tiles leave no seam.
    const toX = (x: number) => Math.round(origin + (x - visible.left) * zoom);
    const toY = (y: number) => Math.round((y - visible.top) * zoom);
    for (const { view, canvas, dim } of tiles) {
      const [left, top] = [toX(view.left), toY(view.top)];
      const box = [
        left,
        top,
        toX(view.left + view.width) - left,
        toY(view.top + view.height) - top,
      ] as const;
      context.imageSmoothingEnabled = zoom * view.step < 1;
      context.globalAlpha = dim ? 0.45 : 1;
      context.clearRect(...box);
      context.drawImage(canvas, 0, 0, view.width / view.step, view.height / view.step, ...box);
    }
    context.restore();
  }
}
