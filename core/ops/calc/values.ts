// What an expression's parts come to. Numbers, words and tuples are known at once; an array is a calculation.

import { constant, type Node } from '../../algebra/graph';
import type { Axis } from '../../array/info';
import type { ELLIPSIS } from './syntax';

/** What an axis of an array was in its file. */
export interface Label {
  name: Axis;
  /** The name of its input, and that one's place among the inputs. The file that is processed comes first. */
  input: string;
  precedence: number;
  /** Whether the file or the user named it, or its name is usual, or its array's shape has two readings. */
  basis: 'named' | 'usual' | 'doubtful';
  /** Which of the file's samples it has. */
  start: number;
  step: number;
}

export class Operand {
  /** Arrays that would share memory in NumPy have the same one. */
  storage: object = {};

  constructor(
    readonly node: Node,
    readonly labels: (Label | undefined)[] = node.shape.map(() => undefined),
    /** Of the axes that it has lost. */
    readonly dropped: Label[] = [],
  ) {}

  get shape(): number[] {
    return this.node.shape;
  }

  with(node: Node, labels = this.labels): Operand {
    const lost = this.labels.filter(
      (label) => label && !labels.some((kept) => kept?.name === label.name),
    );
    return new Operand(node, labels, [...this.dropped, ...(lost as Label[])]);
  }

  /** As `with`, where NumPy would not copy. */
  viewedAs(node: Node, labels = this.labels): Operand {
    return Object.assign(this.with(node, labels), { storage: this.storage });
  }
}

export class Slice {
  constructor(readonly bounds: Value[]) {}
}

export type Value = Operand | Slice | number | boolean | string | null | typeof ELLIPSIS | Value[];

export function operandOf(value: Value | undefined): Operand {
  if (value instanceof Operand) return value;
  if (typeof value === 'number') return new Operand(constant(value));
  if (typeof value === 'boolean') return new Operand({ ...constant(Number(value)), kind: 'bool' });
  throw new Error(`this needs an array or a number, not ${describeValue(value)}`);
}

export function wholeNumberOf(value: Value | undefined, what: string): number {
  if (Number.isSafeInteger(value)) return value as number;
  throw new Error(`${what} must be a whole number, not ${describeValue(value)}`);
}

export const listOf = (value: Value): Value[] => (Array.isArray(value) ? value : [value]);

export function choiceOf<Word extends string | boolean>(
  value: Value | undefined,
  what: string,
  choices: Word[],
): Word {
  if (value === undefined || value === null) return choices[0]!;
  if (choices.includes(value as Word)) return value as Word;
  throw new Error(
    `${what} must be ${choices.map(describeValue).join(' or ')}, not ${describeValue(value)}`,
  );
}

function describeValue(value: Value | undefined): string {
  if (value instanceof Operand) return 'an array';
  if (value instanceof Slice || typeof value === 'symbol') return 'a slice';
  if (Array.isArray(value)) return 'a tuple';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  return typeof value === 'string' ? `"${value}"` : String(value ?? 'None');
}
