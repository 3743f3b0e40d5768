// The `calc` command. With an output it is a batch like any other, and without one it prints.

import { existsSync } from 'node:fs';
import { describeArray, unnamedArray } from '../core/array/info';
import {
  isListable,
  matricesOf,
  MOST_LISTED,
  type Numbers,
  numbersIn,
} from '../core/array/numbers';
import type { Source } from '../core/array/source';
import { describeNotFinite } from '../core/array/statistics';
import { FACILITIES } from '../core/batch/facilities';
import { withResult } from '../core/batch/result';
import { openSingle } from '../core/batch/single';
import { blame, UsageError } from '../core/errors';
import { Fault } from '../core/ops/calc/fault';
import { checkNames } from '../core/ops/calc/interpret';
import { type Chosen, NAME, withDefaults } from '../core/ops/calc/parameters';
import { parse } from '../core/ops/calc/syntax';
import type { FixedFile } from '../core/ops/parameters';
import { Engine } from '../core/recipe/engine';
import { describeResult, type Recipe, recipeOf, type Step } from '../core/recipe/recipe';
import type { ExportFlags } from './batch';
import { openGpu } from './dawn';
import { exportFiles } from './export';
import { print, tell } from './output';

/** How much of a long line is shown on each side of a fault. */
const REACH = 60;
/** Stands in for the input of an expression that has none. */
const NOTHING: Source = {
  info: unnamedArray([], 'float32'),
  read: async () => new Float32Array(1),
};

/** From NAME=FILE, or NAME=FILE:VARIABLE. */
function bindingsOf(pairs: string[], variable?: string): Map<string, FixedFile> {
  const bindings = new Map<string, FixedFile>();
  for (const pair of pairs) {
    const [, name = '', path = ''] = /^([^=]*)=(.+)$/s.exec(pair) ?? [];
    if (pair.startsWith('-')) throw new UsageError(`unknown option '${pair}'`);
    if (!NAME.test(name))
      throw new UsageError(
        `give each file as NAME=FILE, such as a=${pair}, and put the expression in quotes`,
      );
    if (bindings.has(name)) throw new UsageError(`${name} is given twice`);
    const [, file = '', own] = /^(.+):([^:]+)$/s.exec(path) ?? [];
    bindings.set(
      name,
      !existsSync(path) && existsSync(file) ? { path: file, variable: own } : { path, variable },
    );
  }
  return bindings;
}

/** Points at whatever is wrong with a step before any file is opened. */
export function checkExpression(step: Step): void {
  const { expression, input, files } = withDefaults(step as Chosen);
  try {
    checkNames(parse(expression), [input, ...Object.keys(files)]);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    const { line, column } = error.placeIn(expression);
    const first = Math.max(0, column - 1 - REACH);
    const shown = line.slice(first, column + REACH).replaceAll(/\s/g, ' ');
    const length = Math.min(error.span.to - error.span.from, shown.length + first + 1 - column);
    tell(`  ${shown}`);
    tell(`  ${' '.repeat(column - 1 - first)}${'^'.repeat(Math.max(1, length))}`);
    throw new UsageError(error.describe(expression), { cause: error });
  }
}

function show(numbers: Numbers, dtype: string, json?: boolean): void {
  if (json) return print({ ...numbers, dtype }, true);
  const matrices = matricesOf(numbers);
  const width = Math.max(
    ...matrices.flatMap(({ rows }) => rows.flat().map(({ length }) => length)),
  );
  for (const { place, rows } of matrices) {
    if (place.length > 0) console.log(`[${place.join(', ')}]`);
    for (const row of rows) console.log(row.map((cell) => cell.padStart(width)).join('  '));
  }
}

async function printResult(
  source: Source,
  recipe: Recipe,
  { gpuMemory, json }: ExportFlags,
): Promise<void> {
  const info = await describeResult(recipe, source.info, FACILITIES);
  if (!isListable(info))
    throw new Error(
      `the result, ${describeArray(info)}, has more than ${MOST_LISTED} samples to print; save it (-o FILE)`,
    );
  const compute = new Engine(() => openGpu({ memory: gpuMemory }));
  const numbers = await withResult(
    source,
    recipe,
    { compute, signal: new AbortController().signal },
    numbersIn,
  );
  show(numbers, info.dtype, json);
  const notFinite = numbers.values.filter((value) => ![value].flat().every(Number.isFinite));
  if (notFinite.length > 0) tell(`note: ${describeNotFinite(notFinite.length)}`);
}

export async function calculate(
  expression: string,
  pairs: string[],
  flags: ExportFlags,
): Promise<void> {
  const bindings = bindingsOf(pairs, flags.variable);
  const [input = ''] = bindings.has('a') ? ['a'] : bindings.keys();
  const own = bindings.get(input);
  bindings.delete(input);
  const step = { op: 'calc', expression, input, files: Object.fromEntries(bindings) };
  checkExpression(step);
  const recipe = recipeOf(step);

  if (!own && flags.output) throw new UsageError('an output needs an input, such as a=FILE');
  if (!own) return printResult(NOTHING, recipe, flags);
  if (flags.output) return exportFiles([own.path], recipe, { ...flags, variable: own.variable });
  await openSingle({ ...flags, ...own })
    .then((file) => printResult(file, recipe, flags))
    .catch(blame(own.path));
}
