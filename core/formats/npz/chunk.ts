// A chunk of a table, `[component][column]` of whole numbers, as bytes that Deflate packs well.
//
// The first `differenced` components, which are smooth, are stored as differences along the row. Each column then
// keeps its components up to the last that is not zero. The kept numbers, row by row, are folded to 0, −1, 1, −2 …
// and split into planes of bytes, from the lowest.

export interface Chunk {
  differenced: number;
  kept: Uint32Array;
  /** `[plane][number]` */
  planes: Uint8Array;
  planeCount: number;
}

const folded = (value: number): number => ((value << 1) ^ (value >> 31)) >>> 0;

/** As many as make the numbers shortest. It stops looking once that has failed for several rows. */
function smoothRows(values: Int32Array, width: number, parts: number): number {
  let [rows, lead] = [0, 0];
  for (let k = 0; k < Math.min(values.length / width, rows + 8); k++) {
    for (let i = k * width + parts; i < (k + 1) * width; i++)
      lead += Math.clz32(folded(values[i]! - values[i - parts]!)) - Math.clz32(folded(values[i]!));
    if (lead > 0) [rows, lead] = [k + 1, 0];
  }
  return rows;
}

export function packChunk(floats: Float32Array, rank: number, parts: number): Chunk {
  const [values, width] = [new Int32Array(floats), floats.length / rank];
  const differenced = smoothRows(values, width, parts);
  for (let k = 0; k < differenced; k++)
    for (let i = (k + 1) * width - 1; i >= k * width + parts; i--) values[i]! -= values[i - parts]!;

  // Every column keeps at least one, so that no array is empty.
  const kept = new Uint32Array(width).fill(1);
  for (let k = 0, i = 0; k < rank; k++)
    for (let column = 0; column < width; column++, i++) if (values[i] !== 0) kept[column] = k + 1;
  let [count, bits] = [0, 1];
  for (let k = 0, i = 0; k < rank; k++)
    for (let column = 0; column < width; column++, i++)
      if (k < kept[column]!) bits |= values[count++] = folded(values[i]!);

  const planeCount = 4 - (Math.clz32(bits) >> 3);
  const planes = new Uint8Array(planeCount * count);
  for (let plane = 0; plane < planeCount; plane++)
    for (let i = 0; i < count; i++) planes[plane * count + i] = values[i]! >> (8 * plane);
  return { differenced, kept, planes, planeCount };
}

export function unpackChunk(chunk: Chunk & { rank: number; parts: number }): Float32Array {
  const { differenced, kept, planes, planeCount, rank, parts } = chunk;
  const [width, count] = [kept.length, planes.length / planeCount];
  const values = new Int32Array(rank * width);
  let next = 0;
  for (let k = 0, i = 0; k < rank; k++) {
    for (let column = 0; column < width; column++, i++) {
      if (k < kept[column]!) {
        let bits = 0;
        for (let plane = 0; plane < planeCount; plane++)
          bits |= planes[plane * count + next]! << (8 * plane);
        values[i] = (bits >>> 1) ^ -(bits & 1);
        next++;
      }
      if (k < differenced && column >= parts) values[i]! += values[i - parts]!;
    }
  }
  if (next !== count) throw new Error(`it has ${count} numbers where ${next} belong`);
  return new Float32Array(values);
}
