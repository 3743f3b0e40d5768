import { infoOf } from './files';
import { gaussian, seeded } from './random';

/** A time-lapse of round cells in depth, with membranes in one channel and nuclei in the other. */
export function cellStack([times, depth, rows, columns], noise = 1) {
  const [uniform, normal] = [seeded(3), gaussian(4)];
  const across = Math.round(columns / 76);
  const cells = Array.from({ length: across * Math.round(rows / 70) }, (_, i) => ({
    x: 76 * ((i % across) + 0.3 + 0.4 * uniform()),
    y: 70 * (Math.floor(i / across) + 0.35 + 0.3 * uniform()),
    z: depth * (0.3 + 0.4 * uniform()),
    radius: 22 + 9 * uniform(),
    turn: 6 * uniform(),
  }));
  const samples = new Uint16Array(times * depth * 2 * rows * columns);
  const clean = new Float32Array(2 * rows * columns);
  for (let plane = 0; plane < times * depth; plane++) {
    const [t, z] = [Math.floor(plane / depth), plane % depth];
    clean.fill(0);
    for (const cell of cells) {
      for (let y = Math.max(0, (cell.y - 45) | 0); y < Math.min(rows, cell.y + 45); y++) {
        for (let x = Math.max(0, (cell.x - 45) | 0); x < Math.min(columns, cell.x + 45); x++) {
          const [u, v] = [x - cell.x - t, y - cell.y];
          const wobble = 1 + 0.09 * Math.sin(3 * Math.atan2(v, u) + cell.turn + t / 2);
          const r = Math.hypot(u, v, 4 * (z - cell.z)) / (cell.radius * wobble);
          const grain = 1 + 0.35 * Math.sin(u / 2 + cell.turn) * Math.sin(v / 2.3);
          clean[y * columns + x] += 700 * Math.exp(-(((r - 1) / 0.07) ** 2)) + (r < 1 ? 110 : 0);
          clean[(rows + y) * columns + x] += (800 * grain) / (1 + Math.exp((r - 0.5) / 0.02));
        }
      }
    }
    samples.set(
      clean.map((value) => Math.max(0, 300 + value + noise * 80 * normal())),
      plane * clean.length,
    );
  }
  const metadata = { spacing: { X: 0.25, Y: 0.25, Z: 1, T: 2 }, spacingUnit: 'um', timeUnit: 's' };
  return [infoOf('TZCYX', [times, depth, 2, rows, columns], 'uint16', { metadata }), samples];
}
