// NumPy's meanings in float64, written in the plainest way. An array is a shape, and [re, im] for each sample.

const count = (shape) => shape.reduce((a, b) => a * b, 1);

export function build(shape, isComplex, valueAt) {
  const indexOf = (flat) =>
    shape.map((length, i) => Math.floor(flat / count(shape.slice(i + 1))) % length);
  return {
    shape,
    isComplex,
    values: Array.from({ length: count(shape) }, (_, flat) => valueAt(indexOf(flat))),
  };
}

/** With broadcasting. */
export const at = ({ shape, values }, index) =>
  values[
    shape.reduce(
      (flat, length, i) => flat * length + (length > 1 ? index.at(i - shape.length) : 0),
      0,
    )
  ];

export const scalar = (re, im) => build([], im !== undefined, () => [re, im ?? 0]);

const times = ([a, b], [c, d]) => [a * c - b * d, a * d + b * c];
const plus = ([a, b], [c, d]) => [a + c, b + d];
const abs2 = ([a, b]) => a * a + b * b;
const polar = (size, angle) => [size * Math.cos(angle), size * Math.sin(angle)];
const exp = ([a, b]) => polar(Math.exp(a), b);
const log = ([a, b]) => [Math.log(Math.hypot(a, b)), Math.atan2(b, a)];

/** One that gives a number has a real result, and one that gives a pair has its arguments' kind. */
export const EACH = {
  '+': plus,
  '-': (x, y) => plus(x, times(y, [-1, 0])),
  '*': times,
  '/': (x, y) => times(x, [y[0] / abs2(y), -y[1] / abs2(y)]),
  '**': (x, y) => exp(times(y, log(x))),
  '<': ([a], [b]) => Number(a < b),
  '<=': ([a], [b]) => Number(a <= b),
  '>': ([a], [b]) => Number(a > b),
  '>=': ([a], [b]) => Number(a >= b),
  '==': (x, y) => Number(String(x) === String(y)),
  '!=': (x, y) => Number(String(x) !== String(y)),
  conj: ([a, b]) => [a, -b],
  real: ([a]) => a,
  imag: ([, b]) => b,
  angle: ([a, b]) => Math.atan2(b, a),
  abs: (x) => Math.hypot(...x),
  abs2,
  sqrt: (x) => exp(times([0.5, 0], log(x))),
  exp,
  log,
  log10: (x) => times(log(x), [Math.LOG10E, 0]),
  sin: ([a, b]) => [Math.sin(a) * Math.cosh(b), Math.cos(a) * Math.sinh(b)],
  cos: ([a, b]) => [Math.cos(a) * Math.cosh(b), -Math.sin(a) * Math.sinh(b)],
  isnan: (x) => Number(x.some(Number.isNaN)),
  where: ([truth], x, y) => (truth ? x : y),
  clip: ([a], [low], [high]) => Math.min(Math.max(a, low), high),
  minimum: ([a], [b]) => Math.min(a, b),
  maximum: ([a], [b]) => Math.max(a, b),
  complex: ([a], [b]) => [a, b],
  polar: ([size], [angle]) => polar(size, angle),
};

function broadcast(shapes) {
  const rank = Math.max(...shapes.map(({ length }) => length));
  return Array.from({ length: rank }, (_, i) =>
    Math.max(...shapes.map((shape) => shape[i + shape.length - rank] ?? 1)),
  );
}

export function each(name, ...args) {
  const valueAt = (index) => EACH[name](...args.map((arg) => at(arg, index)));
  const shape = broadcast(args.map((arg) => arg.shape));
  const givesPairs = Array.isArray(valueAt(shape.map(() => 0)));
  const isComplex =
    givesPairs && (['complex', 'polar'].includes(name) || args.some((arg) => arg.isComplex));
  return build(shape, isComplex, (index) =>
    isComplex ? valueAt(index) : [[valueAt(index)].flat()[0], 0],
  );
}

const total = (all) => all.reduce(plus);
export const REDUCTIONS = {
  sum: total,
  mean: (all) => times(total(all), [1 / all.length, 0]),
  min: (all) => [Math.min(...all.map(([a]) => a)), 0],
  max: (all) => [Math.max(...all.map(([a]) => a)), 0],
  any: (all) => [Number(all.some(abs2)), 0],
  all: (all) => [Number(all.every(abs2)), 0],
};

export function reduce(name, array, axes = [...array.shape.keys()], keepdims = false) {
  const inner = array.shape.map((length, i) => (axes.includes(i) ? length : 1));
  const shape = array.shape.map((length, i) => (axes.includes(i) ? 1 : length));
  const kept = build(shape, array.isComplex && !['any', 'all'].includes(name), (index) =>
    REDUCTIONS[name](
      build(inner, true, (offset) =>
        at(
          array,
          index.map((first, i) => first + offset[i]),
        ),
      ).values,
    ),
  );
  return keepdims ? kept : { ...kept, shape: shape.filter((_, i) => !axes.includes(i)) };
}

/** Takes the listed indices along one axis. */
export const take = (array, axis, indices) =>
  build(array.shape.with(axis, indices.length), array.isComplex, (index) =>
    at(array, index.with(axis, indices[index[axis]])),
  );

export const roll = (array, axis, shift, length = array.shape[axis]) =>
  take(
    array,
    axis,
    Array.from({ length }, (_, i) => (i - shift + length) % length),
  );

export const transpose = (array, order = [...array.shape.keys()].reverse()) =>
  build(
    order.map((axis) => array.shape[axis]),
    array.isComplex,
    (index) =>
      at(
        array,
        order.map((_, axis) => index[order.indexOf(axis)]),
      ),
  );

/** One sample of the transform of a line, by the definition. */
export const dftAt = (line, k, sign = -1) =>
  total(
    line.map((value, j) =>
      times(value, polar(1, (sign * 2 * Math.PI * ((j * k) % line.length)) / line.length)),
    ),
  );

/** `power` is that of the length by which it is divided. */
export function dft(array, axes, sign = -1, power = Number(sign > 0)) {
  return axes.reduce(
    (from, axis) =>
      build(from.shape, true, (index) => {
        const line = Array.from({ length: from.shape[axis] }, (_, j) =>
          at(from, index.with(axis, j)),
        );
        return times(dftAt(line, index[axis], sign), [line.length ** -power, 0]);
      }),
    array,
  );
}

export const matmul = (a, b) =>
  build(
    [...broadcast([a, b].map(({ shape }) => shape.slice(0, -2))), a.shape.at(-2), b.shape.at(-1)],
    a.isComplex || b.isComplex,
    (index) =>
      total(
        Array.from({ length: a.shape.at(-1) }, (_, k) =>
          times(at(a, index.with(-1, k)), at(b, index.with(-2, k))),
        ),
      ),
  );

/** Of float32 values from `low` to `high`. */
export function randomArray(random, shape, isComplex = false, [low, high] = [-1, 1]) {
  const part = () => Math.fround(low + (high - low) * random());
  return build(shape, isComplex, () => [part(), isComplex ? part() : 0]);
}

export const floatsOf = ({ values, isComplex }) =>
  isComplex ? values.flat() : values.map(([re]) => re);
