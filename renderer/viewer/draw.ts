import type { Camera } from './camera';
import type { Patch } from './grid';

export interface Pane {
  /** Where the pane's own left edge lies on the canvas, and the columns that it may draw in. */
  origin: number;
  columns: [from: number, to: number];
  /** Later tiles cover earlier ones. A dim tile stands in for one that is still being computed. */
  tiles: { view: Patch; paint(): OffscreenCanvas; dim?: boolean }[];
}

export function draw(context: CanvasRenderingContext2D, panes: Pane[], camera: Camera): void {
  const { width, height } = context.canvas;
  const finest = Math.min(Math.abs(camera.scale.x), Math.abs(camera.scale.y));
  context.clearRect(0, 0, width, height);
  for (const { origin, columns, tiles } of panes) {
    context.save();
    context.beginPath();
    context.rect(columns[0], 0, columns[1] - columns[0], height);
    context.clip();
    // Edges are rounded to whole pixels, so that neighbouring tiles leave no seam.
    const corner = (x: number, y: number) => {
      const at = camera.toPane({ x, y });
      return [Math.round(origin + at.x), Math.round(at.y)] as const;
    };
    for (const { view, paint, dim } of tiles) {
      const [left, top] = corner(view.left, view.top);
      const [right, bottom] = corner(view.left + view.width, view.top + view.height);
      if (Math.max(left, right) <= columns[0] || Math.min(left, right) >= columns[1]) continue;
      const box = [0, 0, Math.abs(right - left), Math.abs(bottom - top)] as const;
      context.setTransform(Math.sign(right - left), 0, 0, Math.sign(bottom - top), left, top);
      context.imageSmoothingEnabled = finest * view.step < 1;
      context.globalAlpha = dim ? 0.45 : 1;
      context.clearRect(...box);
      context.drawImage(paint(), 0, 0, view.width / view.step, view.height / view.step, ...box);
    }
    context.restore();
  }
}
