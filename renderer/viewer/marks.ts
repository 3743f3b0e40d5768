// What is drawn over the picture, and so goes into a saved view too.

import { describeLength } from '../../core/array/calibration';
import type { Orientation } from '../../core/array/orientation';
import type { Camera, Point } from './camera';
import type { Pane } from './draw';

export type Line = [from: Point, to: Point];

/** In CSS pixels. */
const [MARGIN, LONGEST_BAR] = [14, 140];

/** The largest of 1, 2, 5, 10 and so on that is at most `length`. */
function roundBelow(length: number): number {
  const power = 10 ** Math.floor(Math.log10(length));
  return power * ([5, 2].find((digit) => digit * power <= length) ?? 1);
}

export const scaleBarOf = ({ pitch }: Orientation, unit: string | undefined, zoom: number) => {
  if (!pitch || !(zoom > 0)) return undefined;
  const length = roundBelow((LONGEST_BAR * pitch) / zoom);
  return { width: (length * zoom) / pitch, label: describeLength(length, unit!) };
};

interface Marks {
  bar?: ReturnType<typeof scaleBarOf>;
  sides?: string;
  line?: Line;
}

/** `ratio` is the device pixels in a CSS pixel. */
export function drawMarks(
  context: CanvasRenderingContext2D,
  { bar, sides, line }: Marks,
  panes: Pane[],
  camera: Camera,
  ratio: number,
): void {
  const [width, height] = [context.canvas.width / ratio, context.canvas.height / ratio];
  context.save();
  context.scale(ratio, ratio);
  Object.assign(context, {
    font: '600 12px system-ui',
    textAlign: 'center',
    textBaseline: 'middle',
    lineJoin: 'round',
  });
  Object.assign(context, { fillStyle: '#fff', strokeStyle: '#000b', lineWidth: 3 });
  const write = (text: string, x: number, y: number) => {
    context.strokeText(text, x, y);
    context.fillText(text, x, y);
  };

  if (bar) {
    const box = [width - MARGIN - bar.width, height - MARGIN - 4, bar.width, 4] as const;
    context.strokeRect(...box);
    context.fillRect(...box);
    write(bar.label, width - MARGIN - bar.width / 2, height - MARGIN - 14);
  }
  if (sides) {
    // Clear of the divider, which starts in the middle.
    const middle = width / 2 + MARGIN;
    write(sides[0]!, MARGIN, height / 2);
    write(sides[1]!, width - MARGIN, height / 2);
    write(sides[2]!, middle, MARGIN);
    write(sides[3]!, middle, height - MARGIN);
  }
  for (const { origin, columns } of line ? panes : []) {
    const [from, to] = line!.map(({ x, y }) => {
      const at = camera.toPane({ x: x + 0.5, y: y + 0.5 });
      return [(origin + at.x) / ratio, at.y / ratio] as const;
    }) as [[number, number], [number, number]];
    context.save();
    context.beginPath();
    context.rect(columns[0] / ratio, 0, (columns[1] - columns[0]) / ratio, height);
    context.clip();
    context.beginPath();
    context.arc(...from, 2.5, 0, 2 * Math.PI);
    context.moveTo(...from);
    context.lineTo(...to);
    context.stroke();
    Object.assign(context, { strokeStyle: '#ffd24a', lineWidth: 1.5 }).stroke();
    context.restore();
  }
  context.restore();
}
