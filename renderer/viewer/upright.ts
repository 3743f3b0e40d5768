import { type Cut, orientationOf } from '../../core/array/orientation';
import type { Info } from '../stores/files';

/** NIfTI's rows run upward, even where it has no affine to say so. */
export const orientationFor = (info: Info, cut: Cut) =>
  orientationOf(info.metadata, cut, info.format === 'NIfTI');

/** Puts a small picture from an XY plane on a canvas, the way the viewer shows it. */
export function showUpright(canvas: HTMLCanvasElement, picture: OffscreenCanvas, info: Info): void {
  const { order, stretch } = orientationFor(info, 'XY');
  const isTransposed = order[0] === 'Y';
  const width = (isTransposed ? picture.height : picture.width) * stretch.x;
  const height = (isTransposed ? picture.width : picture.height) * stretch.y;
  const zoom =
    Math.max(picture.width, picture.height) / Math.max(Math.abs(width), Math.abs(height));
  [canvas.width, canvas.height] = [
    Math.ceil(Math.abs(width) * zoom),
    Math.ceil(Math.abs(height) * zoom),
  ];
  const context = canvas.getContext('2d')!;
  context.translate(canvas.width / 2, canvas.height / 2);
  context.scale(Math.sign(width) * canvas.width, Math.sign(height) * canvas.height);
  if (isTransposed) context.transform(0, 1, 1, 0, 0, 0);
  context.drawImage(picture, -0.5, -0.5, 1, 1);
}
