// Turns statements into a calculation, checking every name, shape and type. Nothing is computed here.

import { broadcast, constant } from '../../algebra/graph';
import { describeShape, ordered } from '../../algebra/shape';
import { type ArrayInfo, countOf } from '../../array/info';
import { OPERATORS } from './arithmetic';
import { operandFor } from './axes';
import { Fault, type Span, suggestion } from './fault';
import { ATTRIBUTES, type CalcFunction, CONSTANTS, FUNCTIONS } from './functions';
import { partOf, withPart } from './indexing';
import type { Statement, Syntax } from './syntax';
import { listOf, Operand, operandOf, Slice, type Value } from './values';

/** No array may have more samples than this, or than so many times the largest input's. */
const [MOST_SAMPLES, MOST_GROWTH] = [2 ** 32, 16];
const MOST_OPERATIONS = 2000;
const LONGEST_TUPLE = 32;

/** What is written with signs, and not called by name. */
const SIGNS: Record<string, CalcFunction['apply']> = {
  ...OPERATORS,
  '[]': partOf,
  '[]=': withPart,
  '[list]': (items) => items,
};

type Name = Extract<Syntax, { type: 'name' }>;
type Call = Extract<Syntax, { type: 'call' }>;

/** The first use of each name that must be a file's. One of `inputs` hides a constant. */
export function freeNames(statements: Statement[], inputs: string[] = []): Name[] {
  const known = new Set([...CONSTANTS.keys()].filter((name) => !inputs.includes(name)));
  const free: Name[] = [];
  for (const { value, targets } of statements) {
    for (const each of ordered(value)) {
      if (each.type !== 'name' || each.isQualified || known.has(each.name)) continue;
      known.add(each.name);
      free.push(each);
    }
    for (const name of targets.flat()) known.add(name);
  }
  return free;
}

function unknownName(name: Name, known: string[]): Fault {
  if (FUNCTIONS.has(name.name))
    return new Fault(`${name.name} is a function; write ${name.name}(…)`, name);
  const others = suggestion(name.name, known) || suggestion(name.name, ['pi', 'inf', 'nan']);
  return new Fault(`no file or value is named ${name.name}${others}`, name);
}

/** Its arguments are those of the call in the function's own order. */
function calleeOf({ name, args, keywords, at }: Call): {
  apply: CalcFunction['apply'];
  order: number[];
} {
  const own = name.startsWith('.') ? ATTRIBUTES.get(name.slice(1)) : name;
  if (!own)
    throw new Fault(
      `an array has no ${name}${suggestion(name.slice(1), [...ATTRIBUTES.keys(), ...FUNCTIONS.keys()])}`,
      at,
    );
  if (Object.hasOwn(SIGNS, own)) return { apply: SIGNS[own]!, order: [...args.keys()] };
  const callee = FUNCTIONS.get(own);
  if (!callee)
    throw new Fault(`there is no function ${own}${suggestion(own, [...FUNCTIONS.keys()])}`, at);

  const names = callee.parameters.map((parameter) => parameter.replace('?', ''));
  const order = names.map(() => -1);
  for (const [i, arg] of args.entries()) {
    const keyword = keywords[i];
    const place = keyword ? names.indexOf(keyword) : i;
    if (order[place] !== -1 || (!keyword && keywords[i - 1]))
      throw new Fault(
        `${own} takes (${names.join(', ')}), and ${keyword ? `${keyword}=` : 'this'} does not fit${keyword && place < 0 ? suggestion(keyword, names) : ''}`,
        arg,
      );
    order[place] = i;
  }
  const missing = callee.parameters.find(
    (parameter, i) => order[i] === -1 && !parameter.endsWith('?'),
  );
  if (missing) throw new Fault(`${own} takes (${names.join(', ')}), and ${missing} is missing`, at);
  return { apply: callee.apply, order };
}

/** Finds what is wrong whatever the files hold. */
export function checkNames(statements: Statement[], inputs: string[]): void {
  for (const each of ordered(...statements.map(({ value }) => value)))
    if (each.type === 'call') calleeOf(each);
  const unknown = freeNames(statements).find(({ name }) => !inputs.includes(name));
  if (unknown)
    throw unknownName(
      unknown,
      [...inputs, ...statements.flatMap(({ targets }) => targets.flat())].filter(
        (name) => name !== unknown.name,
      ),
    );
}

function blaming<T>(span: Span, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new Fault((error as Error).message, span);
  }
}

class Interpreter {
  private readonly scope = new Map<string, Value>();
  /** For a name whose samples NumPy would have changed, the name through which. */
  private readonly outdated = new Map<string, string>();
  private readonly mostSamples: number;

  constructor(inputs: Map<string, ArrayInfo>) {
    for (const [name, info] of inputs)
      this.scope.set(name, operandFor(name, info, this.scope.size));
    const counts = Array.from(inputs.values(), ({ shape }) => MOST_GROWTH * countOf(shape));
    this.mostSamples = Math.max(MOST_SAMPLES, ...counts);
  }

  run(statement: Statement): Value {
    const { targets, isInPlace } = statement;
    let value = this.valueOf(statement.value);
    if (isInPlace) value = blaming(statement, () => this.change(targets[0] as string, value));
    for (const target of targets) {
      if (typeof target === 'string') this.set(target, value);
      else if (Array.isArray(value) && value.length === target.length)
        for (const [i, name] of target.entries()) this.set(name, value[i]!);
      else throw new Fault(`these names need ${target.length} values`, statement);
    }
    return value;
  }

  private set(name: string, value: Value): void {
    this.scope.set(name, value);
    this.outdated.delete(name);
  }

  /** Every name for the array gets its new samples, as in NumPy. */
  private change(target: string, value: Value): Value {
    const old = this.scope.get(target);
    if (!(old instanceof Operand) || old.shape.length === 0) return value;
    const next = old.viewedAs(broadcast(operandOf(value).node, old.shape));
    const isSharing = (each: Value) => each instanceof Operand && each.storage === old.storage;
    for (const [name, held] of this.scope) {
      if (held === old) this.scope.set(name, next);
      else if (listOf(held).some(isSharing)) this.outdated.set(name, target);
    }
    return next;
  }

  private valueOf(syntax: Syntax): Value {
    const args = syntax.args.map((arg) => this.valueOf(arg));
    switch (syntax.type) {
      case 'literal':
        return syntax.value;
      case 'imaginary':
        return new Operand(constant(0, syntax.value));
      case 'name':
        return this.named(syntax);
      case 'tuple':
        if (args.some(Array.isArray))
          throw new Fault('a tuple or list cannot hold another; give a matrix as a file', syntax);
        return args;
      case 'slice':
        return new Slice(args);
      case 'call': {
        const { apply, order } = calleeOf(syntax);
        return blaming(syntax.at, () => this.withinLimits(apply(...order.map((i) => args[i]!))));
      }
    }
  }

  private named(syntax: Name): Value {
    const { name, isQualified } = syntax;
    const scope = this.scope.has(name) && !isQualified ? this.scope : CONSTANTS;
    if (!scope.has(name)) throw unknownName(syntax, [...this.scope.keys()]);
    if (this.outdated.has(name))
      throw new Fault(
        `${name} shares its samples with ${this.outdated.get(name)}, which has been changed; take a copy() first`,
        syntax,
      );
    return scope.get(name)!;
  }

  private withinLimits(value: Value): Value {
    if (Array.isArray(value) && value.length > LONGEST_TUPLE)
      throw new Error('this tuple is too long');
    if (value instanceof Operand && countOf(value.shape) > this.mostSamples) {
      throw new Error(
        `the shape ${describeShape(value.shape)} is too large: it has ${countOf(value.shape).toPrecision(2)} samples, and the limit is ${this.mostSamples.toPrecision(2)}`,
      );
    }
    return value;
  }
}

export function interpret(statements: Statement[], inputs: Map<string, ArrayInfo>): Operand {
  const interpreter = new Interpreter(inputs);
  const last = statements.map((statement) => interpreter.run(statement)).at(-1);
  return blaming(statements.at(-1)!, () => {
    const result = operandOf(last);
    if (ordered(result.node).length > MOST_OPERATIONS)
      throw new Error(`it comes to more than the limit of ${MOST_OPERATIONS} operations`);
    return result;
  });
}
