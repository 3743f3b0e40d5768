// The functions and constants that an expression may name. The editor's completions come from here too.

import type { Elementwise, Fold } from '../../algebra/elementwise';
import { asTruth, type Node } from '../../algebra/graph';
import { indicesOf } from '../../algebra/shape';
import { countOf } from '../../array/info';
import { changed, elementwise } from './arithmetic';
import { axesOf, axisOf, planeAxesOf } from './axes';
import { shifted, transformed } from './fourier';
import { reduced, reshaped, sqrnorm, transposed } from './shaping';
import { listOf, operandOf, type Value } from './values';

export interface CalcFunction {
  /** One that ends in ? may be left out. */
  parameters: string[];
  help: string;
  apply(...args: Value[]): Value;
}

const define = (parameters: string, help: string, apply: CalcFunction['apply']): CalcFunction => ({
  parameters: parameters.split(' '),
  help,
  apply,
});

const each = (name: Elementwise, parameters: string, help: string) =>
  define(parameters, help, (...args) => elementwise(name, ...args));

const reduction = (name: Fold | 'mean', help: string, first = (node: Node) => node) =>
  define('a axis? keepdims?', help, (a, axis, keepdims) =>
    reduced(name, changed(a, first), axis, keepdims),
  );

const fourier = (inverse: boolean, what: string) => ({
  line: define('a n? axis? norm?', `${what} along one axis`, (a, n, axis = -1, norm) =>
    transformed(operandOf(a), [axisOf(operandOf(a), axis)], inverse, n, norm),
  ),
  plane: define('a s? axes? norm?', `${what} of each plane`, (a, s, axes, norm) => {
    const array = operandOf(a);
    return transformed(
      array,
      axes === undefined ? planeAxesOf(array) : axesOf(array, axes),
      inverse,
      s,
      norm,
    );
  }),
  any: define(
    'a s? axes? norm?',
    `${what} along all axes, or those given`,
    (a, s = null, axes = null, norm) => {
      const array = operandOf(a);
      const last = indicesOf(array.shape).slice(s === null ? 0 : -listOf(s).length);
      return transformed(array, axesOf(array, axes ?? last), inverse, s, norm);
    },
  ),
});
const [forward, inverse] = [
  fourier(false, 'The Fourier transform'),
  fourier(true, 'The inverse Fourier transform'),
];

export const FUNCTIONS = new Map(
  Object.entries({
    conj: each('conj', 'z', 'The complex conjugate'),
    real: define('z', 'The real part', (z) => operandOf(z).viewedAs(elementwise('real', z).node)),
    imag: define('z', 'The imaginary part', (z) =>
      operandOf(z).viewedAs(elementwise('imag', z).node),
    ),
    angle: each('angle', 'z', 'The phase, from −π to π'),
    abs: each('abs', 'z', 'The magnitude'),
    abs2: each('abs2', 'z', 're² + im²'),
    sqrt: each('sqrt', 'x', 'The square root'),
    exp: each('exp', 'x', 'e to a power'),
    log: each('log', 'x', 'The natural logarithm'),
    log10: define('x', 'The logarithm to base 10', (x) =>
      elementwise('divide', elementwise('log', x), Math.LN10),
    ),
    sin: each('sin', 'x', 'The sine of radians'),
    cos: each('cos', 'x', 'The cosine of radians'),
    isnan: each('isnan', 'x', 'Whether each sample is NaN'),
    where: define(
      'condition x y',
      'x where the condition holds, and y elsewhere',
      (condition, x, y) => elementwise('where', changed(condition, asTruth), x, y),
    ),
    clip: define('a min? max?', 'Keeps values between two bounds', (a, low = null, high = null) => {
      const raised = elementwise('maximum', a, low ?? -Infinity);
      return high === null ? raised : elementwise('minimum', raised, high);
    }),
    minimum: each('minimum', 'x y', 'The smaller of each pair'),
    maximum: each('maximum', 'x y', 'The larger of each pair'),
    complex: each('complex', 're im', 'Joins real and imaginary parts'),
    polar: each('polar', 'mag phase', 'Joins a magnitude and a phase in radians'),

    sum: reduction('add', 'The sum'),
    mean: reduction('mean', 'The mean'),
    min: reduction('minimum', 'The smallest'),
    max: reduction('maximum', 'The largest'),
    any: reduction('maximum', 'Whether any is true', asTruth),
    all: reduction('minimum', 'Whether all are true', asTruth),
    sqrnorm: define('a', 'For each scale, Σ|z|² divided by rows × columns', sqrnorm),

    reshape: define('a shape order?', 'The same samples in another shape', reshaped),
    transpose: define('a axes?', 'Reverses the axes, or puts them in an order', transposed),
    copy: define('a', 'An array that can be changed on its own', (a) => changed(a, (node) => node)),
    shape: define('a', 'The lengths of the axes', (a) => operandOf(a).shape),
    ndim: define('a', 'The number of axes', (a) => operandOf(a).shape.length),
    size: define('a axis?', 'The number of samples, or the length of an axis', (a, axis = null) => {
      const array = operandOf(a);
      return countOf(axis === null ? array.shape : axesOf(array, axis).map((i) => array.shape[i]!));
    }),

    fft: forward.line,
    ifft: inverse.line,
    fft2: forward.plane,
    ifft2: inverse.plane,
    fftn: forward.any,
    ifftn: inverse.any,
    fftshift: define('x axes?', 'Moves zero frequency to the centre', (x, axes) =>
      shifted(operandOf(x), Math.floor, axes),
    ),
    ifftshift: define('x axes?', 'Moves the centre to the start', (x, axes) =>
      shifted(operandOf(x), Math.ceil, axes),
    ),
  }),
);

/** What may follow a dot without brackets, and the function that it stands for. */
export const ATTRIBUTES = new Map([
  ['T', 'transpose'],
  ...['real', 'imag', 'shape', 'size', 'ndim'].map((name) => [name, name] as const),
]);

export const CONSTANTS = new Map<string, Value>(
  Object.entries({ pi: Math.PI, e: Math.E, inf: Infinity, nan: NaN, newaxis: null }),
);
