// Reads the subset of Python that `calc` takes. Operators, methods and indexing all become calls.

import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/python';
import { Fault, type Span } from './fault';

const LONGEST_TEXT = 10_000;
const DEEPEST_NESTING = 200;

export const ELLIPSIS = Symbol('...');

export type Syntax = Span & { args: Syntax[] } & (
    | { type: 'literal'; value: number | boolean | string | null | typeof ELLIPSIS }
    | { type: 'imaginary'; value: number }
    /** `isQualified` says that it follows `np.`, so it is not the user's. */
    | { type: 'name'; name: string; isQualified?: boolean }
    | { type: 'tuple' | 'slice' }
    /** An argument has a keyword if one was given. `at` is its name or sign. */
    | { type: 'call'; name: string; keywords: (string | undefined)[]; at: Span }
  );

export interface Statement extends Span {
  value: Syntax;
  /** What gets the value. A list of names shares out its items. */
  targets: (string | string[])[];
  /** It changes the array that its target names, as `a[0] = 1` and `a += 1` do. */
  isInPlace: boolean;
}

const PUNCTUATION = new Set(['(', ')', '[', ']', ';', 'Comment']);
const MODULE = /^(np|numpy)(\.fft)?$|^fft$/;
const NUMPY_IMPORT = /^import numpy( as np)?$|^from numpy(\.fft)? import (?!.*\bas\b)/s;
const OPERATORS = '+ - * / ** @ // % < <= > >= == != & | ^'.split(' ');
const INSTEAD: Record<string, string> = {
  and: '&, with each side in brackets',
  or: '|, with each side in brackets',
  not: '~',
  ConditionalExpression: 'where(condition, x, y)',
};

function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children = [];
  for (let child = node.firstChild; child; child = child.nextSibling)
    if (!PUNCTUATION.has(child.name)) children.push(child);
  return children;
}

/** The runs of nodes between those named `separator`. */
function split(nodes: SyntaxNode[], separator: string): SyntaxNode[][] {
  const runs: SyntaxNode[][] = [[]];
  for (const node of nodes) {
    if (node.name === separator) runs.push([]);
    else runs.at(-1)!.push(node);
  }
  return runs;
}

const spanOf = ({ from, to }: Span): Span => ({ from, to });

const call = (
  whole: Span,
  at: Span,
  name: string,
  args: Syntax[],
  keywords: (string | undefined)[] = [],
): Syntax => ({
  ...{ type: 'call', name, args, keywords, at: spanOf(at) },
  ...spanOf(whole),
});

class Reader {
  constructor(private readonly text: string) {}

  statements(node: SyntaxNode): Statement[] {
    const children = childrenOf(node);
    const span = spanOf(node);
    switch (node.name) {
      case 'Script':
      case 'StatementGroup':
        return children.flatMap((child) => this.statements(child));
      case 'ImportStatement':
        if (!NUMPY_IMPORT.test(this.textOf(node))) this.refuse(node);
        return [];
      case 'ExpressionStatement':
        return [{ ...span, value: this.list(children), targets: [], isInPlace: false }];
      case 'UpdateStatement': {
        const [targets, value] = split(children, 'UpdateOp');
        const sign = children[targets!.length]!;
        const args = [this.list(targets!), this.list(value!)];
        const updated = call(node, sign, this.operator(sign, this.textOf(sign).slice(0, -1)), args);
        return [this.change(span, args[0]!, updated)];
      }
      case 'AssignStatement': {
        const targets = split(children, 'AssignOp').map((run) => this.list(run));
        const value = targets.pop()!;
        if (targets.length === 1 && targets[0]!.type === 'call')
          return [this.change(span, targets[0]!, value)];
        const names = targets.map((each) =>
          each.type === 'tuple' ? each.args.map(nameOf) : nameOf(each),
        );
        return [{ ...span, value, targets: names, isInPlace: false }];
      }
      default:
        return this.refuse(node);
    }
  }

  private change(span: Span, target: Syntax, value: Syntax): Statement {
    const isPart = target.type === 'call' && target.name === '[]';
    const name = nameOf(isPart ? target.args[0]! : target);
    const whole = isPart ? call(span, target, '[]=', [...target.args, value]) : value;
    return { ...span, value: whole, targets: [name], isInPlace: true };
  }

  /** Expressions with commas between them are a tuple. */
  private list(nodes: SyntaxNode[], around?: Span): Syntax {
    if (nodes.length === 1 && !around) return this.expression(nodes[0]!);
    const args = nodes.filter(({ name }) => name !== ',').map((node) => this.expression(node));
    return {
      type: 'tuple',
      args,
      ...spanOf(around ?? { from: nodes[0]!.from, to: nodes.at(-1)!.to }),
    };
  }

  private expression(node: SyntaxNode): Syntax {
    const [children, text] = [childrenOf(node), this.textOf(node)];
    const [first, second, third] = children as [SyntaxNode, SyntaxNode, SyntaxNode];
    const leaf = { ...spanOf(node), args: [] };
    switch (node.name) {
      case 'Number': {
        const value = Number(text.replace(/_|j$/gi, ''));
        return { ...leaf, type: /j$/i.test(text) ? 'imaginary' : 'literal', value };
      }
      case 'String':
        return /^(['"])[^\\]*\1$/.test(text)
          ? { ...leaf, type: 'literal', value: text.slice(1, -1) }
          : this.refuse(node);
      case 'Boolean':
        return { ...leaf, type: 'literal', value: text === 'True' };
      case 'None':
      case 'Ellipsis':
        return { ...leaf, type: 'literal', value: text === 'None' ? null : ELLIPSIS };
      case 'VariableName':
        return { ...leaf, type: 'name', name: text };
      case 'ParenthesizedExpression':
        return this.expression(first);
      case 'TupleExpression':
        return this.list(children, node);
      case 'ArrayExpression':
        return call(node, node, '[list]', [this.list(children, node)]);
      case 'Slice': {
        const bound = ([given]: SyntaxNode[]): Syntax =>
          given ? this.expression(given) : { ...leaf, type: 'literal', value: null };
        return { ...leaf, type: 'slice', args: split(children, ':').map(bound) };
      }
      case 'UnaryExpression':
        if (first.name === 'not') this.refuse(first);
        return call(node, first, `${this.textOf(first)}x`, [this.expression(second)]);
      case 'BinaryExpression':
        if (
          second.name === 'CompareOp' &&
          first.name === 'BinaryExpression' &&
          first.getChild('CompareOp')
        )
          throw new Fault('comparisons cannot be chained; write (low < a) & (a < high)', second);
        return call(node, second, this.operator(second), [
          this.expression(first),
          this.expression(third),
        ]);
      case 'MemberExpression':
        if (second.name === 'Subscript')
          return call(node, second, '[]', [this.expression(first), this.list(childrenOf(second))]);
        if (MODULE.test(this.textOf(first)))
          return { ...leaf, type: 'name', name: this.textOf(third), isQualified: true };
        return call(node, third, `.${this.textOf(third)}`, [this.expression(first)]);
      case 'CallExpression':
        return this.call(node, this.expression(first), childrenOf(second));
      default:
        return this.refuse(node);
    }
  }

  private call(whole: Span, callee: Syntax, list: SyntaxNode[]): Syntax {
    const runs = split(list, ',').filter(({ length }) => length > 0);
    const args = runs.map((run) =>
      this.expression(run[1]?.name === 'AssignOp' ? run[2]! : this.only(run)),
    );
    const keywords = runs.map((run) => (run.length > 1 ? this.textOf(run[0]!) : undefined));
    if (callee.type === 'name') return call(whole, callee, callee.name, args, keywords);
    if (callee.type !== 'call' || !callee.name.startsWith('.'))
      throw new Fault('this is not a function; to multiply, write *', callee);
    const name = callee.name.slice(1);
    // As a method, reshape(2, 3) is reshape((2, 3)).
    const loose = /^(reshape|transpose)$/.test(name)
      ? keywords.filter((keyword) => !keyword).length
      : 0;
    if (loose > 1) {
      args.splice(0, loose, { type: 'tuple', args: args.slice(0, loose), ...spanOf(whole) });
      keywords.splice(1, loose - 1);
    }
    return call(whole, callee.at, name, [...callee.args, ...args], [undefined, ...keywords]);
  }

  private only(run: SyntaxNode[]): SyntaxNode {
    return run.length === 1
      ? run[0]!
      : this.refuse({ name: '', from: run[0]!.from, to: run.at(-1)!.to });
  }

  private operator(node: SyntaxNode, sign = this.textOf(node)): string {
    return OPERATORS.includes(sign) ? sign : this.refuse(node);
  }

  private refuse({ name, from, to }: Span & { name: string }): never {
    const instead = Object.hasOwn(INSTEAD, name) ? `; use ${INSTEAD[name]}` : '';
    throw new Fault(`this part of Python is not available here${instead}`, { from, to });
  }

  private textOf({ from, to }: Span): string {
    return this.text.slice(from, to);
  }
}

function nameOf(target: Syntax): string {
  if (target.type === 'name' && !target.isQualified) return target.name;
  throw new Fault('only a name, or a part such as a[2:5], can be given a value', target);
}

function syntaxError(text: string, at: number): Fault {
  const [, space = '', found] = /^([^\S\r\n]*)(\w+|\S)?/u.exec(text.slice(at))!;
  const from = found ? at + space.length : text.slice(0, at).trimEnd().length;
  const cause = found ? `"${found}" was not expected` : 'something is missing at the end';
  return new Fault(`syntax error: ${cause}`, { from, to: from + (found?.length ?? 0) });
}

export function parse(text: string): Statement[] {
  if (text.length > LONGEST_TEXT)
    throw new Fault(`it is longer than the limit of ${LONGEST_TEXT} characters`, {
      from: LONGEST_TEXT,
      to: text.length,
    });
  const tree = parser.parse(text);
  let depth = 0;
  tree.iterate({
    enter(node) {
      if (node.type.isError) throw syntaxError(text, node.from);
      if (node.name.endsWith('Expression') && ++depth > DEEPEST_NESTING)
        throw new Fault(
          `it is nested more deeply than the limit of ${DEEPEST_NESTING}; give some parts names`,
          node,
        );
    },
    leave: ({ name }) => void (depth -= Number(name.endsWith('Expression'))),
  });
  const statements = new Reader(text).statements(tree.topNode);
  if (statements.length === 0)
    throw new Fault('there is nothing to calculate', { from: 0, to: text.length });
  return statements;
}
