// Reductions, and other ways to count the same samples.

import type { Fold } from '../../algebra/elementwise';
import { constant, map, reduce, reshape, transpose } from '../../algebra/graph';
import { describeShape, indicesOf } from '../../algebra/shape';
import { countOf } from '../../array/info';
import { elementwise } from './arithmetic';
import { axesOf } from './axes';
import { choiceOf, listOf, Operand, operandOf, type Value, wholeNumberOf } from './values';

export function reduced(
  name: Fold | 'mean',
  value: Value,
  axis: Value = null,
  keepdims?: Value,
): Operand {
  const array = operandOf(value);
  if (axis instanceof Operand)
    throw new Error(
      'its second argument is an axis; to compare two arrays, use minimum or maximum',
    );
  const axes = axis === null ? indicesOf(array.shape) : axesOf(array, axis);
  const count = countOf(axes.map((each) => array.shape[each]!));
  const joined = reduce(name === 'mean' ? 'add' : name, array.node, axes);
  const isCounted = name === 'mean' || (name === 'add' && joined.kind === 'bool');
  const node = isCounted ? map('divide', joined, constant(name === 'mean' ? count : 1)) : joined;
  if (choiceOf(keepdims, 'keepdims', [false, true])) return array.with(node);
  const kept = indicesOf(array.shape).filter((each) => !axes.includes(each));
  return array.with(
    transpose(node, kept),
    kept.map((each) => array.labels[each]),
  );
}

/** For (scales, channels, rows, columns): Σ|z|² over the last three, divided by rows × columns. */
export function sqrnorm(value: Value): Operand {
  const { shape } = operandOf(value);
  if (shape.length > 4)
    throw new Error(
      `it takes (scales, channels, rows, columns), not the shape ${describeShape(shape)}`,
    );
  const energy = reduced('add', elementwise('abs2', value), indicesOf(shape).slice(-3));
  const each = elementwise('divide', energy, countOf(shape.slice(-2)));
  return shape.length === 4 ? each : new Operand(reshape(each.node, [1]));
}

export function transposed(value: Value, axes: Value = null): Operand {
  const array = operandOf(value);
  const order = axes === null ? indicesOf(array.shape).reverse() : axesOf(array, axes);
  if (order.length !== array.shape.length)
    throw new Error(`it needs every axis of the shape ${describeShape(array.shape)}`);
  return array.viewedAs(
    transpose(array.node, order),
    order.map((axis) => array.labels[axis]),
  );
}

/** An axis keeps its name if it has the same samples before it, and the same length. */
export function reshaped(value: Value, lengths: Value, order?: Value): Operand {
  const array = operandOf(value);
  if (choiceOf(order, 'order', ['C', 'F']) === 'F')
    return transposed(reshaped(transposed(array), listOf(lengths).toReversed()));
  const given = listOf(lengths).map((length) => wholeNumberOf(length, 'a length'));
  const free = given.indexOf(-1);
  const shape = free < 0 ? given : given.with(free, countOf(array.shape) / -countOf(given));
  if (!shape.every((length) => Number.isInteger(length) && length > 0))
    throw new Error(
      `the shape ${describeShape(array.shape)} cannot become ${describeShape(given)}`,
    );
  const node = reshape(array.node, shape);
  const labels = shape.map((length, i) => {
    const isSame = (own: number, axis: number) =>
      own === length &&
      length > 1 &&
      countOf(array.shape.slice(0, axis)) === countOf(shape.slice(0, i));
    return array.labels[array.shape.findIndex(isSame)];
  });
  return array.viewedAs(node, labels);
}
