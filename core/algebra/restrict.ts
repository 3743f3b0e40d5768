// Cuts a calculation down to what one region of its result needs, right back to the regions of its inputs.

import { countOf } from '../array/info';
import { type Region, within } from '../array/region';
import { clamp } from '../clamp';
import { block, type Node, type NodeOf, reducedAxes } from './graph';
import { indicesOf, ordered } from './shape';

/** A value that is needed in more separate places than this is computed in one box around them. */
const MOST_BOXES = 8;

const endOf = ({ start, shape }: Region): number[] => start.map((at, i) => at + shape[i]!);

const between = (start: number[], end: number[]): Region => ({
  start,
  shape: end.map((at, i) => at - start[i]!),
});

function around(a: Region, b: Region): Region {
  const end = endOf(b);
  return between(
    a.start.map((at, i) => Math.min(at, b.start[i]!)),
    endOf(a).map((at, i) => Math.max(at, end[i]!)),
  );
}

/** A region of an array of `shape`: as `box` is on the axis that `source` gives, and otherwise all of it. */
function following(box: Region, shape: number[], source: (axis: number) => number): Region {
  return {
    start: shape.map((_, axis) => box.start[source(axis)] ?? 0),
    shape: shape.map((length, axis) => box.shape[source(axis)] ?? length),
  };
}

/** The axis of `other` that an axis is, if a reshape between them leaves it and all on one side of it alone. */
function keptAs(shape: number[], other: number[], axis: number): number {
  const added = other.length - shape.length;
  const stays = (axes: number[], shift: number) => axes.every((i) => shape[i] === other[i + shift]);
  if (stays(indicesOf(shape).slice(0, axis + 1), 0)) return shape[axis]! > 1 ? axis : -1;
  return stays(indicesOf(shape).slice(axis), added) && shape[axis]! > 1 ? axis + added : -1;
}

/** The least that can be computed of a node, for a region of it. */
function widened(node: Node, box: Region): Region {
  const { shape, args } = node;
  if (node.op === 'fft') return following(box, shape, (axis) => (axis === node.axis ? -1 : axis));
  if (node.op !== 'reshape') return box;
  return following(box, shape, (axis) => (keptAs(shape, args[0]!.shape, axis) < 0 ? -1 : axis));
}

/** The indices in a view's argument of one of the view's samples. */
function sourceOf({ start, walks }: NodeOf<'view'>, index: number[]): number[] {
  return start.map((at, axis) =>
    walks.reduce((sum, { from, step }, i) => sum + (from === axis ? step * index[i]! : 0), at),
  );
}

/** The region of each argument that a box of a node is made from. */
function needsOf(node: Node, box: Region): (Region | undefined)[] {
  const rank = node.shape.length;
  return node.args.map(({ shape }, i) => {
    const except = (...axes: number[]) =>
      following(box, shape, (axis) => (axes.includes(axis) ? -1 : axis));
    switch (node.op) {
      case 'reduce':
        return except(...reducedAxes(node));
      case 'product':
        return except(rank - 1 - i);
      case 'reshape':
        return following(box, shape, (axis) => keptAs(shape, node.shape, axis));
      case 'view': {
        const sample = (index: number[]) => ({
          start: sourceOf(node, index),
          shape: shape.map(() => 1),
        });
        return around(sample(box.start), sample(endOf(box).map((at) => at - 1)));
      }
      case 'paste': {
        const { start, steps } = node.places[i]!;
        const index = (at: number, axis: number) =>
          clamp(Math.ceil((at - start[axis]!) / steps[axis]!), 0, shape[axis]!);
        const need = between(box.start.map(index), endOf(box).map(index));
        return countOf(need.shape) > 0 ? need : undefined;
      }
      default:
        return box;
    }
  });
}

/** Boxes are joined where that computes no more than they would apart. */
function withBox(boxes: Region[], box: Region): Region[] {
  const near = boxes.find(
    (other) =>
      boxes.length >= MOST_BOXES ||
      countOf(around(box, other).shape) <= countOf(box.shape) + countOf(other.shape),
  );
  if (!near) return [...boxes, box];
  return withBox(
    boxes.filter((other) => other !== near),
    around(box, near),
  );
}

/** The boxes in which each node is computed, for a region of the last. Later nodes come first. */
export function boxesFor(root: Node, region: Region): Map<Node, Region[]> {
  const boxes = new Map(
    ordered(root)
      .reverse()
      .map((node): [Node, Region[]] => [node, []]),
  );
  const want = (node: Node, box: Region) =>
    boxes.set(node, withBox(boxes.get(node)!, widened(node, box)));
  want(root, region);
  for (const [node, own] of boxes)
    for (const box of own)
      needsOf(node, box).forEach((need, i) => need && want(node.args[i]!, need));
  return boxes;
}

export function restrict(root: Node, region: Region): Node {
  const built = new Map<Node, { box: Region; part: Node }[]>();
  const partOf = (node: Node, need: Region): Node => {
    const holds = ({ box }: { box: Region }) =>
      countOf(around(box, need).shape) === countOf(box.shape);
    const { box, part } = built.get(node)!.find(holds)!;
    return block(part, within(need, box));
  };
  const build = (node: Node, box: Region): Node => {
    const needs = needsOf(node, box);
    const args = needs.flatMap((need, i) => (need ? partOf(node.args[i]!, need) : []));
    const part = { ...node, shape: box.shape, args };
    if (part.op === 'input') part.start = part.start.map((at, i) => at + box.start[i]!);
    if (part.op === 'view')
      part.start = sourceOf(part, box.start).map((at, i) => at - needs[0]!.start[i]!);
    if (part.op === 'paste') {
      part.places = part.places.flatMap(({ start, steps }, i) => {
        const first = needs[i]?.start.map(
          (at, axis) => start[axis]! + at * steps[axis]! - box.start[axis]!,
        );
        return first ? { start: first, steps } : [];
      });
    }
    return part;
  };
  for (const [node, boxes] of [...boxesFor(root, region)].reverse())
    built.set(
      node,
      boxes.map((box) => ({ box, part: build(node, box) })),
    );
  return partOf(root, region);
}
