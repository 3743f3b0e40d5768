import type { ArrayInfo } from '../../core/array/info';
import { Fault } from '../../core/ops/calc/fault';
import { checkNames, freeNames, interpret } from '../../core/ops/calc/interpret';
import { resultOf } from '../../core/ops/calc/result';
import { parse } from '../../core/ops/calc/syntax';

interface Checked {
  /** The names that it takes from files, and those that it gives values to. Absent if it cannot be parsed. */
  names?: { free: string[]; assigned: string[] };
  fault?: Fault;
  /** Absent while an array that it needs is not known. */
  result?: ArrayInfo;
}

/** `inputs` has every name that has a file, with its array if that is known. */
export function check(text: string, inputs: Map<string, ArrayInfo | undefined>): Checked {
  const checked: Checked = {};
  try {
    const statements = parse(text);
    const free = freeNames(statements, [...inputs.keys()]).map(({ name }) => name);
    checked.names = { free, assigned: statements.flatMap(({ targets }) => targets.flat()) };
    checkNames(statements, [...inputs.keys()]);
    const known = new Map(
      [...inputs].flatMap(([name, info]) => (info ? [[name, info] as const] : [])),
    );
    if (free.every((name) => known.has(name)))
      checked.result = resultOf(interpret(statements, known), known).info;
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    checked.fault = error;
  }
  return checked;
}
