import {
  build,
  at,
  dft,
  each,
  matmul,
  randomArray,
  reduce,
  roll,
  scalar,
  take,
  transpose,
} from './calc-reference';

/** A well-conditioned program over random inputs, with its float64 result. Each statement uses earlier values. */
export function randomExpression(random, statements) {
  const below = (limit) => Math.floor(random() * limit);
  const pick = (list) => list[below(list.length)];
  const shape = Array.from({ length: 1 + below(4) }, () => 1 + below(9));
  const inputs = Object.fromEntries(
    ['a', 'b', 'c'].map((name, i) => {
      const own =
        i === 0
          ? shape
          : shape.slice(below(shape.length)).map((length) => pick([1, length, length]));
      return [name, randomArray(random, own, random() < 0.4)];
    }),
  );
  const values = Object.entries(inputs);
  const fits = (x, y) =>
    x.shape.every(
      (length, i) =>
        [1, y.shape.at(i - x.shape.length) ?? 1].includes(length) ||
        (y.shape.at(i - x.shape.length) ?? 1) === 1,
    );

  const makers = [
    ...Array(3).fill(([x, X]) => {
      const [[y, Y], sign] = [pick(values.filter(([, other]) => fits(X, other))), pick([...'+*/'])];
      if (sign === '+') return [`${x} + 0.5 * ${y}`, each('+', X, each('*', scalar(0.5), Y))];
      if (sign === '*') return [`${x} * ${y}`, each('*', X, Y)];
      return [`${x} / (abs2(${y}) + 1)`, each('/', X, each('+', each('abs2', Y), scalar(1)))];
    }),
    ([x, X]) => {
      const name = pick(['conj', 'real', 'abs', 'abs2', 'exp', 'sin', 'cos']);
      return [`${name}(${x})`, each(name, X)];
    },
    ([x, X]) => [
      `log(abs(${x}) + 2) - 1j`,
      each('-', each('log', each('+', each('abs', X), scalar(2))), scalar(0, 1)),
    ],
    ([x, X]) => {
      const name = pick(X.isComplex ? ['sum', 'mean'] : ['sum', 'mean', 'min', 'max']);
      const [axes, keeps] = [[...X.shape.keys()].filter(() => random() < 0.4), random() < 0.7];
      const text = `${name}(${x} + 2, axis=(${axes.map((axis) => `${axis},`).join('')}), keepdims=${keeps ? 'True' : 'False'})`;
      return [text, reduce(name, each('+', X, scalar(2)), axes, keeps)];
    },
    ([x, X]) => [`${x}.T`, transpose(X)],
    ([x, X]) => [
      `${x}.reshape(${X.shape[0] ?? 1}, -1)`,
      { ...X, shape: [X.shape[0] ?? 1, X.values.length / (X.shape[0] ?? 1)] },
    ],
  ];
  const alongAxis = [
    ([x, X], axis) => [`fft(${x}, axis=${axis})`, dft(X, [axis])],
    ([x, X], axis) => [`fftshift(${x}, ${axis})`, roll(X, axis, X.shape[axis] >> 1)],
    ([x, X], axis, index, indices) => [`${x}[${index}]`, take(X, axis, indices)],
    ([x, X], axis, index, indices, name) => [
      `copy(${x}); ${name}[${index}] = 2 * ${x}[${':,'.repeat(axis)}:${indices.length}]`,
      build(X.shape, X.isComplex, (place) => {
        const from = indices.indexOf(place[axis]);
        return from < 0 ? at(X, place) : at(X, place.with(axis, from)).map((part) => 2 * part);
      }),
    ],
    ([x, X]) => {
      const order = [...X.shape.keys()];
      order.push(...order.splice(-2, 1));
      if (order.length < 2) return [x, X];
      return [
        `${x} @ conj(transpose(${x}, (${order})))`,
        matmul(X, each('conj', transpose(X, order))),
      ];
    },
  ];

  const lines = Array.from({ length: statements }, (_, i) => {
    const [from, name] = [random() < 0.7 && i > 0 ? values.at(-1) : values[0], `v${i}`];
    const lengths = from[1].shape;
    const axis = below(lengths.length);
    const [start, step] = [below(lengths[axis]), pick([1, 2, -1, -3])];
    const indices = [];
    for (let index = start; index >= 0 && index < lengths[axis]; index += step) indices.push(index);
    const make = pick(lengths.length > 0 ? [...makers, ...alongAxis] : makers);
    const [text, made] = make(from, axis, `${':,'.repeat(axis)}${start}::${step}`, indices, name);
    // Every value is brought to a size near 1, so that none is lost beside another.
    const gain = 2 ** -Math.ceil(Math.log2(Math.max(...made.values.flat().map(Math.abs))));
    values.push([name, each('*', made, scalar(gain))]);
    return `${name} = ${text}; ${name} = ${name} * ${gain}`;
  });
  return { expression: lines.join('\n'), inputs, expected: values.at(-1)[1] };
}
