import {
  block,
  broadcast,
  constant,
  fft,
  type Node,
  overwrite,
  placedAt,
  roll,
  zerosFor,
  asComplex,
} from '../../algebra/graph';
import { indicesOf, isSame } from '../../algebra/shape';
import { axesOf } from './axes';
import { choiceOf, listOf, type Operand, type Value, wholeNumberOf } from './values';

/** Cut, or padded with zeros, at the end of each axis. */
function resized(node: Node, shape: number[]): Node {
  const start = zerosFor(shape);
  const kept = block(node, {
    start,
    shape: shape.map((length, i) => Math.min(length, node.shape[i]!)),
  });
  return isSame(kept.shape, shape)
    ? kept
    : overwrite(broadcast(constant(0, 0), shape), kept, placedAt(start));
}

export function transformed(
  array: Operand,
  axes: number[],
  inverse: boolean,
  lengths: Value = null,
  norm?: Value,
): Operand {
  const scaled = choiceOf(norm, 'norm', ['backward', 'ortho', 'forward']);
  const power = scaled === 'ortho' ? 0.5 : Number((scaled === 'backward') === inverse);
  const sizes =
    lengths === null
      ? axes.map((axis) => array.shape[axis]!)
      : listOf(lengths).map((each) => wholeNumberOf(each, 'a length'));
  if (sizes.length !== axes.length || sizes.some((size) => size < 1))
    throw new Error('it needs a length above 0 for each of its axes');
  let node = asComplex(
    resized(
      array.node,
      array.shape.map((length, axis) => sizes[axes.indexOf(axis)] ?? length),
    ),
  );
  for (const axis of axes) node = fft(node, axis, inverse, node.shape[axis]! ** -power);
  return array.with(node);
}

export function shifted(
  array: Operand,
  round: (half: number) => number,
  given: Value = null,
): Operand {
  const axes = given === null ? indicesOf(array.shape) : axesOf(array, given);
  return array.with(
    roll(
      array.node,
      array.shape.map((length, axis) => (axes.includes(axis) ? round(length / 2) : 0)),
    ),
  );
}
