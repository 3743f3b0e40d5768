// The collaborative filter in float64, written plainly: one plane, with white noise of σ = 1.

const [SIDE, GROUP, STEP, REACH] = [8, 16, 3, 16];
const range = (length) => [...Array(length).keys()];
const sum = (values) => values.reduce((a, b) => a + b, 0);
const unit = (row) => row.map((value) => value / Math.hypot(...row));

const DCT = range(8).map((k) => unit(range(8).map((i) => Math.cos((Math.PI * k * (i + 0.5)) / 8))));

/** The periodic analysis of "bior1.5", from its filters. */
const WAVELET = (() => {
  const LOW = [3, -3, -22, 22, 128, 128, 22, -22, -3, 3];
  const analyse = (line) => {
    const { length } = line;
    if (length === 1) return line;
    const pairs = range(length / 2);
    const low = pairs.map((j) =>
      sum(LOW.map((tap, t) => tap * line[(2 * j + t - 4 + 8) % length])),
    );
    return [...analyse(low), ...pairs.map((j) => line[2 * j] - line[2 * j + 1])];
  };
  const columns = range(8).map((i) => analyse(range(8).map((j) => Number(i === j))));
  return range(8).map((k) => unit(columns.map((column) => column[k])));
})();

const HAAR = range(GROUP).map((node) => {
  const length = GROUP >> Math.log2(node || 1);
  const start = node && (node * length) % GROUP;
  const sign = (i) => (node === 0 || i < length / 2 ? 1 : -1);
  return unit(range(GROUP).map((i) => (i >= start && i < start + length ? sign(i - start) : 0)));
});

function inverted(matrix) {
  const rows = matrix.map((row, i) => [...row, ...row.map((_, j) => Number(i === j))]);
  for (const c of rows.keys()) {
    rows.push(...rows.splice(c).sort((a, b) => Math.abs(b[c]) - Math.abs(a[c])));
    const pivot = rows[c].map((value) => value / rows[c][c]);
    for (const [r, row] of rows.entries())
      rows[r] = r === c ? pivot : row.map((value, j) => value - row[c] * pivot[j]);
  }
  return rows.map((row) => row.slice(matrix.length));
}

/** Along the axis of a group whose entries are `step` apart. */
const along = (group, matrix, step) =>
  group.map((_, i) => {
    const k = Math.floor(i / step) % matrix.length;
    return matrix[k].reduce((total, weight, j) => total + weight * group[i + (j - k) * step], 0);
  });
const transformed = (group, flat, deep) => along(along(along(group, flat, 1), flat, 8), deep, 64);

const STAGES = [
  { basis: WAVELET, power: 8, threshold: 7.8, tilt: -0.3, inMean: 0.67, atZero: 1, overlap: 0.1 },
  { basis: DCT, power: 1.5, threshold: 0.83, tilt: 0.5, inMean: 1.05, atZero: 2.3, overlap: 0.06 },
];

/** Distances count to 10 bits, and ties go to the earlier row and column. */
function coarsened(distance) {
  const step = 2 ** (Math.floor(Math.log2(distance)) - 9);
  return Math.floor(distance / step) * step || 0;
}

function runStage(
  { basis, power, threshold, tilt, inMean, atZero, overlap },
  width,
  noisy,
  pilot,
  guide,
) {
  const height = noisy.length / width;
  const offsets = range(64).map((i) => (i >> 3) * width + (i & 7));
  const grid = (length) =>
    range(Math.ceil((length - SIDE) / STEP) + 1).map((i) => Math.min(STEP * i, length - SIDE));
  const near = (at, length) =>
    range(length - SIDE + 1).filter((other) => Math.abs(other - at) <= REACH);
  const shared = (a, b) => Math.max(SIDE - Math.abs(a - b), 0);
  const [sums, weights] = [noisy.map(() => 0), noisy.map(() => 0)];
  const inverses = [inverted(basis), inverted(HAAR)];

  for (const y of grid(height)) {
    for (const x of grid(width)) {
      const own = y * width + x;
      const candidates = near(y, height).flatMap((v) =>
        near(x, width).map((u) => {
          const corner = v * width + u;
          const squares = offsets.reduce(
            (total, at) => total + (guide[corner + at] - guide[own + at]) ** 2,
            0,
          );
          const distance = coarsened(squares + overlap * shared(x, u) * shared(y, v));
          return { corner, distance: corner === own ? -1 : distance };
        }),
      );
      const pixels = candidates
        .sort((a, b) => a.distance - b.distance)
        .slice(0, GROUP)
        .flatMap(({ corner }) => offsets.map((at) => corner + at));
      const spectrumOf = (plane) =>
        transformed(
          pixels.map((at) => plane[at]),
          basis,
          HAAR,
        );
      const kept = spectrumOf(pilot).map((value, i) => {
        const slope = Math.exp(tilt * (Math.hypot(i & 7, (i >> 3) & 7) / 7 - 0.5));
        const half = threshold * slope * (i < 64 ? inMean : 1) * (i % 64 === 0 ? atZero : 1);
        return i === 0 ? 1 : 1 / (1 + (half / value ** 2) ** power);
      });
      const estimate = transformed(
        spectrumOf(noisy).map((value, i) => value * kept[i]),
        ...inverses,
      );
      const trust = 1 / Math.sqrt(sum(kept.map((share) => share ** 2)));
      for (const [i, at] of pixels.entries()) {
        const window = Math.exp(-(((i & 7) - 3.5) ** 2 + (((i >> 3) & 7) - 3.5) ** 2) / 18);
        const weight = trust * window * ((i >> 6) + 1) ** -0.4;
        sums[at] += weight * estimate[i];
        weights[at] += weight;
      }
    }
  }
  return sums.map((total, i) => total / weights[i]);
}

const blurred = (plane, width, sigma, reach) =>
  plane.map((_, i) => {
    let total = 0;
    for (let dy = -reach; dy <= reach; dy++)
      for (
        let dx = Math.max(-reach, -(i % width));
        dx <= Math.min(reach, width - 1 - (i % width));
        dx++
      )
        total +=
          (plane[i + dy * width + dx] ?? 0) * Math.exp(-(dx * dx + dy * dy) / (2 * sigma ** 2));
    return total / (2 * Math.PI * sigma ** 2);
  });

/** Several planes are filtered with the matches of the first. */
export function denoiseReference(planes, width) {
  const pilots = planes.map((noisy) => {
    const basic = runStage(STAGES[0], width, noisy, noisy, planes[0]);
    const level = 3.2 / (2 * Math.sqrt(Math.PI) * 1.5);
    const lost = blurred(
      noisy.map((value, i) => value - basic[i]),
      width,
      1.5,
      4,
    );
    const spots = blurred(
      lost.map((value) => value / (1 + (level / value) ** 8)),
      width,
      1.05,
      3,
    );
    return basic.map((value, i) => value + 3.5 * spots[i]);
  });
  const guide = pilots[0].map((value, i) => 0.85 * value + 0.15 * planes[0][i]);
  return planes.map((noisy, c) => runStage(STAGES[1], width, noisy, pilots[c], guide));
}
