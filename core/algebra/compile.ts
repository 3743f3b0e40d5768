import type { GpuInfo } from '../gpu/gpu';
import { Builder } from './builder';
import { transform } from './fft';
import { type Formula, roomFor, type Slot } from './formula';
import { type Node, type NodeOf, reducedAxes } from './graph';
import { multiplied } from './product';
import { Schedule } from './schedule';
import { denseStrides, indicesOf, ordered } from './shape';

/** In the order that a schedule takes their buffers. */
export const inputsOf = (root: Node): NodeOf<'input'>[] =>
  ordered(root).filter((node) => node.op === 'input');

/** The steps that leave a calculation's samples in order at the start of a buffer. */
export function compile(root: Node, gpu: GpuInfo, usesUpInputs = false): Schedule {
  const builder = new Builder(gpu);
  const inputs: Slot[] = [];

  function formulaOf(node: Node, args: Formula[]): Formula {
    const [{ shape, kind }, arg] = [node, args[0]!];
    switch (node.op) {
      case 'input': {
        const room = roomFor(shape, kind);
        inputs.push(room.term.slot);
        return room;
      }
      case 'constant':
        return { shape, term: { op: 'constant', kind, value: node.value, args: [] } };
      case 'map':
        return builder.map(node.name, ...args);
      case 'view':
        return builder.view(arg, shape, node.walks, node.start);
      case 'reshape': {
        const { term } = builder.dense(arg, indicesOf(arg.shape));
        return { shape, term: { ...term, place: { offset: 0, strides: denseStrides(shape) } } };
      }
      case 'reduce':
        return builder.reduce(arg, node.name, reducedAxes(node));
      case 'fft':
        return transform(builder, arg, node);
      case 'paste':
        return builder.paste(shape, kind, args, node.places);
      case 'product':
        return multiplied(builder, arg, args[1]!, roomFor(shape, kind));
    }
  }

  const formulas = new Map<Node, Formula>();
  for (const node of ordered(root)) {
    const args = node.args.map((arg) => formulas.get(arg)!);
    formulas.set(node, formulaOf(node, args));
  }
  const result = builder.dense(formulas.get(root)!, indicesOf(root.shape));
  return new Schedule(builder.steps, inputs, result.term.slot, usesUpInputs);
}
