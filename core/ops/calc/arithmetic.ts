// The operators. Between plain numbers they are worked out at once, so that those can be lengths and indices.

import type { Elementwise } from '../../algebra/elementwise';
import { asComplex, asTruth, map, type Node, product } from '../../algebra/graph';
import { labelsAcross, withoutRepeats } from './axes';
import { Operand, operandOf, type Value } from './values';

/** Whole powers up to this are multiplied out, which is exact where the result can be. */
const MOST_MULTIPLIED = 64;

export function elementwise(name: Elementwise, ...values: Value[]): Operand {
  const operands = values.map(operandOf);
  const node = map(name, ...operands.map((operand) => operand.node));
  const dropped = operands
    .flatMap((operand) => operand.dropped)
    .filter(
      (label, i, all) =>
        i === all.findIndex(({ name, input }) => name === label.name && input === label.input),
    );
  return new Operand(node, labelsAcross(operands, node.shape), dropped);
}

export function changed(value: Value, change: (node: Node) => Node): Operand {
  const operand = operandOf(value);
  return operand.with(change(operand.node));
}

const areTruths = (...values: Value[]): boolean =>
  values.every((value) => operandOf(value).node.kind === 'bool');

function logical(name: Elementwise, a: Value, b: Value): Operand {
  if (!areTruths(a, b))
    throw new Error(
      '&, |, ^ and ~ work on comparisons, each in brackets, such as (a > 0) & (b > 0); for a power, write **',
    );
  return elementwise(name, a, b);
}

function power(base: Value, exponent: Value): Value {
  if (
    typeof base === 'number' &&
    base < 0 &&
    typeof exponent === 'number' &&
    !Number.isInteger(exponent)
  )
    return elementwise('power', changed(base, asComplex), exponent);
  if (exponent === 0.5) return elementwise('sqrt', base);
  const times = Number.isInteger(exponent) ? (exponent as number) : 0;
  if (times === 0 || Math.abs(times) > MOST_MULTIPLIED) return elementwise('power', base, exponent);
  if (times < 0) return power(elementwise('divide', 1, base), -times);
  if (times === 1) return elementwise('multiply', base, 1);
  const half = times < 4 ? base : power(base, times >> 1);
  const even = elementwise('multiply', half, half);
  return times % 2 === 0 ? even : elementwise('multiply', even, base);
}

function matrixProduct(left: Value, right: Value): Operand {
  const [a, b] = [operandOf(left), operandOf(right)];
  const node = product(a.node, b.node);
  const own = [
    ...(a.shape.length > 1 ? [a.labels.at(-2)] : []),
    ...(b.shape.length > 1 ? [b.labels.at(-1)] : []),
  ];
  const batches = [a, b].map(({ shape, labels }) => ({
    shape: shape.slice(0, -2),
    labels: labels.slice(0, -2),
  }));
  const batch = labelsAcross(batches, node.shape.slice(0, node.shape.length - own.length));
  return new Operand(areTruths(a, b) ? asTruth(node) : node, withoutRepeats([...batch, ...own]));
}

type Operator = (a: Value, b: Value) => Value;

const byName =
  (name: Elementwise): Operator =>
  (a, b) =>
    elementwise(name, a, b);

const onlyNumbers = (sign: string) => (): never => {
  throw new Error(`${sign} works only between plain numbers, the second of which is not 0`);
};

/** What has no finite answer is left to the arrays' rule. */
const withNumbers =
  (plain: (a: number, b: number) => number, otherwise: Operator): Operator =>
  (a, b) => {
    const result = typeof a === 'number' && typeof b === 'number' ? plain(a, b) : NaN;
    return Number.isFinite(result) ? result : otherwise(a, b);
  };

/** A sign that is followed by x goes before its one argument. */
export const OPERATORS: Record<string, Operator> = {
  '+': withNumbers(
    (a, b) => a + b,
    (a, b) => {
      if (Array.isArray(a) && Array.isArray(b)) return [...a, ...b];
      const areArrays = a instanceof Operand || b instanceof Operand;
      return elementwise(areArrays && areTruths(a, b) ? 'maximum' : 'add', a, b);
    },
  ),
  '-': withNumbers((a, b) => a - b, byName('subtract')),
  '*': withNumbers((a, b) => a * b, byName('multiply')),
  '/': withNumbers((a, b) => a / b, byName('divide')),
  '**': withNumbers((a, b) => a ** b, power),
  '//': withNumbers((a, b) => Math.floor(a / b), onlyNumbers('//')),
  '%': withNumbers((a, b) => a - b * Math.floor(a / b), onlyNumbers('%')),
  '@': matrixProduct,
  '==': byName('equal'),
  '!=': byName('unequal'),
  '<': byName('less'),
  '<=': byName('atMost'),
  '>': (a, b) => elementwise('less', b, a),
  '>=': (a, b) => elementwise('atMost', b, a),
  '&': (a, b) => logical('minimum', a, b),
  '|': (a, b) => logical('maximum', a, b),
  '^': (a, b) => logical('unequal', a, b),
  '~x': (a) => logical('equal', a, false),
  '-x': (a) => (typeof a === 'number' ? -a : elementwise('negative', a)),
  '+x': (a) => (typeof a === 'number' ? a : changed(a, (node) => node)),
};
