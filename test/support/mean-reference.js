import { countOf } from '../../core/array/info';

/** Each value becomes the sum of the `side` around it along one axis. */
function sumAlong(values, length, stride, side) {
  const sums = new Float64Array(values.length);
  const radius = (side - 1) / 2;
  for (let i = 0; i < values.length; i++) {
    const at = Math.floor(i / stride) % length;
    for (let j = Math.max(at - radius, 0); j <= Math.min(at + radius, length - 1); j++)
      sums[i] += values[i + (j - at) * stride];
  }
  return sums;
}

/** The box mean in float64. `sides` has one for each axis of `shape`. */
export function meanReference({ shape, dtype, alpha }, samples, sides) {
  const parts = dtype.startsWith('complex') ? 2 : 1;
  const values = Float64Array.from(samples, Number);
  const channels = shape.at(-1);
  const present = values.map((_, i) => {
    const opacity = i - (i % channels) + channels - 1;
    if (alpha && (i === opacity || values[opacity] === 0)) return 0;
    return Number.isFinite(values[i]) && Number.isFinite(values[i ^ (parts - 1)]);
  });
  const boxSums = (start) =>
    shape.reduce(
      (sums, length, axis) =>
        sumAlong(sums, length, parts * countOf(shape.slice(axis + 1)), sides[axis]),
      start,
    );
  const sums = boxSums(values.map((value, i) => (present[i] ? value : 0)));
  const counts = boxSums(present);
  return values.map((value, i) => (present[i] ? sums[i] / counts[i] : value));
}

/** One output of it, straight from the definition, for a real array with nothing missing. */
export function meanAt(shape, samples, sides, place) {
  let [sum, count] = [0, 0];
  const visit = (axis, index) => {
    if (axis === shape.length) return void ((sum += samples[index]), count++);
    const radius = (sides[axis] - 1) / 2;
    const last = Math.min(place[axis] + radius, shape[axis] - 1);
    for (let at = Math.max(place[axis] - radius, 0); at <= last; at++)
      visit(axis + 1, index * shape[axis] + at);
  };
  visit(0, 0);
  return sum / count;
}
