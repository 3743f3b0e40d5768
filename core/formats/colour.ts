// Turns the other ways of storing colour into RGB.

import { allocate, type Dtype, fullRange, type Samples } from '../array/samples';
import { clamp } from '../clamp';

/** Without a profile: each ink and the black take their share of the light. */
export function cmykToRgb(cmyk: ArrayLike<number>, dtype: Dtype): Samples {
  const [rgb, [, top]] = [allocate(dtype, (cmyk.length / 4) * 3), fullRange(dtype)];
  for (let from = 0, to = 0; from < cmyk.length; from += 4) {
    for (let c = 0; c < 3; c++)
      rgb[to++] = Math.round(((top - cmyk[from + c]!) * (top - cmyk[from + 3]!)) / top);
  }
  return rgb;
}

/** Full-range luminance and chroma (ITU-T T.871), in place. */
export function ycbcrToRgb(values: Uint8Array | Uint16Array, bits: number): void {
  const middle = 2 ** (bits - 1);
  const level = (value: number) => clamp(Math.round(value), 0, 2 * middle - 1);
  for (let at = 0; at < values.length; at += 3) {
    const [y, blue, red] = [values[at]!, values[at + 1]! - middle, values[at + 2]! - middle];
    values[at] = level(y + 1.402 * red);
    values[at + 1] = level(y - 0.344136 * blue - 0.714136 * red);
    values[at + 2] = level(y + 1.772 * blue);
  }
}

/** One table for each channel of the result. An index beyond a table takes its nearest end. */
export interface Palette {
  tables: ArrayLike<number>[];
  firstIndex: number;
}

export function lookUp(
  indices: ArrayLike<number>,
  { tables, firstIndex }: Palette,
  dtype: Dtype,
): Samples {
  const result = allocate(dtype, indices.length * tables.length);
  for (const [c, table] of tables.entries()) {
    for (let i = 0; i < indices.length; i++)
      result[i * tables.length + c] = table[clamp(indices[i]! - firstIndex, 0, table.length - 1)]!;
  }
  return result;
}
