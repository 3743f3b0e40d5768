// Float64 linear algebra. A matrix is { rows, columns, parts, data }, row by row, and complex entries are pairs.

import { gaussian } from './random';

export const matrixOf = (rows, columns, parts, entry) => ({
  ...{ rows, columns, parts },
  data: Float64Array.from({ length: rows * columns * parts }, (_, i) =>
    entry(Math.floor(i / parts / columns), Math.floor(i / parts) % columns, i % parts),
  ),
});

export const normOf = (values) => Math.sqrt(values.reduce((sum, value) => sum + value * value, 0));

export const distance = (a, b) => normOf(Float64Array.from(a, (value, i) => value - b[i]));

/** The rows of the real matrix [re −im; im re], which has each singular value of a complex one twice. */
function realRows({ rows, columns, parts, data }) {
  const own = Array.from({ length: rows }, (_, i) =>
    data.slice(i * columns * parts, (i + 1) * columns * parts),
  );
  const turned = (row) => row.map((_, j) => (j % 2 ? row[j - 1] : -row[j + 1]));
  return (parts === 1 ? own : [...own, ...own.map(turned)]).map((row) => Float64Array.from(row));
}

const dot = (x, y) => {
  let sum = 0;
  for (let i = 0; i < x.length; i++) sum += x[i] * y[i];
  return sum;
};

/** Hestenes' method: rotates rows until they are orthogonal. They are then σ·v, from the largest. */
function orthogonalRows(matrix) {
  const rows = realRows(matrix);
  const least = (1e-15 * normOf(matrix.data)) ** 2;
  for (let turns = 1; turns > 0;) {
    turns = 0;
    for (const [i, x] of rows.entries()) {
      for (const y of rows.slice(0, i)) {
        const [a, d, g] = [dot(x, x), dot(y, y), dot(x, y)];
        if (Math.min(a, d) <= least || Math.abs(g) <= 1e-12 * Math.sqrt(a) * Math.sqrt(d)) continue;
        const angle = Math.atan((2 * g) / (a - d)) / 2;
        const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
        for (let j = 0; j < x.length; j++) {
          const first = x[j];
          x[j] = cos * first + sin * y[j];
          y[j] = cos * y[j] - sin * first;
        }
        turns++;
      }
    }
  }
  return rows.sort((x, y) => dot(y, y) - dot(x, x));
}

export function svdReference(matrix) {
  const { parts, rows } = matrix;
  const vectors = orthogonalRows(matrix);
  const values = vectors.filter((_, i) => i % parts === 0).map(normOf);
  return {
    values,
    /** The least error at a rank. */
    optimum: (rank) => normOf(values.slice(rank)),
    /** The sum of the components from `skip` up to `rank`. */
    between: (skip, rank) =>
      Float64Array.from(
        realRows(matrix)
          .slice(0, rows)
          .flatMap((row) => {
            const out = new Float64Array(row.length);
            for (const v of vectors.slice(skip * parts, rank * parts)) {
              const weight = dot(row, v) / dot(v, v);
              for (let j = 0; j < v.length; j++) out[j] += weight * v[j];
            }
            return [...out];
          }),
      ),
  };
}

/** A matrix with the given singular values: a diagonal one, mixed by random rotations on both sides. */
export function withSpectrum(rows, columns, parts, values, seed = 1) {
  const normal = gaussian(seed);
  const matrix = matrixOf(rows, columns, parts, (i, j, part) =>
    i === j && part === 0 ? (values[i] ?? 0) : 0,
  );
  const { data } = matrix;
  const rotate = (first, second, step, count) => {
    const [angle, phase] = [Math.PI / 4 + 0.3 * normal(), parts === 2 ? 3 * normal() : 0];
    const [c, re, im] = [
      Math.cos(angle),
      Math.sin(angle) * Math.cos(phase),
      Math.sin(angle) * Math.sin(phase),
    ];
    for (
      let n = 0, p = first * parts, q = second * parts;
      n < count;
      n++, p += step * parts, q += step * parts
    ) {
      const [xr, yr, xi, yi] = [
        data[p],
        data[q],
        parts === 2 ? data[p + 1] : 0,
        parts === 2 ? data[q + 1] : 0,
      ];
      data[p] = c * xr - (re * yr - im * yi);
      data[q] = c * yr + (re * xr + im * xi);
      if (parts === 1) continue;
      data[p + 1] = c * xi - (re * yi + im * yr);
      data[q + 1] = c * yi + (re * xi - im * xr);
    }
  };
  for (let gap = 1; gap < Math.max(rows, columns); gap *= 2) {
    for (let i = 0; i + gap < rows; i++) rotate(i * columns, (i + gap) * columns, 1, columns);
    for (let j = 0; j + gap < columns; j++) rotate(j, j + gap, columns, rows);
  }
  return matrix;
}

export const adjointOf = ({ rows, columns, parts, data }) =>
  matrixOf(
    columns,
    rows,
    parts,
    (i, j, part) => (part ? -1 : 1) * data[(j * columns + i) * parts + part],
  );

export const productOf = (a, b) =>
  matrixOf(a.rows, b.columns, a.parts, (i, j, part) => {
    let sum = 0;
    for (let k = 0; k < a.columns; k++) {
      const [x, y] = [(i * a.columns + k) * a.parts, (k * b.columns + j) * a.parts];
      sum += a.data[x] * b.data[y + part];
      if (a.parts === 2) sum += (part ? 1 : -1) * a.data[x + 1] * b.data[y + 1 - part];
    }
    return sum;
  });

/** An array's matrices. `placeOf` gives the matrix, row and column of a position such as { Y: 2, X: 0 }, as any keys. */
export function matricesOf({ axes, shape }, parts, values, placeOf) {
  const matrices = new Map();
  for (let i = 0; i < values.length / parts; i++) {
    const index = (n) => Math.floor(i / shape.slice(n + 1).reduce((a, b) => a * b, 1)) % shape[n];
    const [matrix, row, column] = placeOf(
      Object.fromEntries([...axes].map((axis, n) => [axis, index(n)])),
    ).map(String);
    const rows = matrices.get(matrix) ?? matrices.set(matrix, new Map()).get(matrix);
    (rows.get(row) ?? rows.set(row, new Map()).get(row)).set(column, i);
  }
  return [...matrices.values()].map((rows) => {
    const indices = [...rows.values()].map((row) => [...row.values()]);
    return matrixOf(
      indices.length,
      indices[0].length,
      parts,
      (i, j, part) => values[indices[i][j] * parts + part],
    );
  });
}
