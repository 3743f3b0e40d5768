// The command line that does what the window would do to one file.

import { operationOf } from '../ops';
import type { Recipe } from '../recipe/recipe';
import { type ExportSettings, USUAL_NAME, USUAL_QUALITY } from './settings';

export const kebab = (name: string): string =>
  name.replaceAll(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

const QUOTES = {
  posix: (word: string) => word.replaceAll("'", "'\\''"),
  // It takes curly quotes for straight ones.
  powershell: (word: string) => word.replaceAll(/['‘’‚‛]/g, '$&$&'),
};

type Shell = keyof typeof QUOTES;

export const lineOf = (words: string[], shell: Shell): string =>
  words.map((word) => (/^[\w/.=:-]+$/.test(word) ? word : `'${QUOTES[shell](word)}'`)).join(' ');

function textOf(value: unknown): string {
  if (typeof value !== 'object' || Array.isArray(value)) return String(value);
  return Object.entries(value!)
    .map((pair) => pair.join('='))
    .join(',');
}

const flagsOf = (values: Record<string, unknown>): string[] =>
  Object.entries(values).flatMap(([name, value]) => {
    if (value === undefined || value === false) return [];
    return [`--${kebab(name)}`, ...(value === true ? [] : [textOf(value)])];
  });

/** One step has a command of its own, unless it names files. */
function recipeWords(recipe: Recipe): string[] {
  const [first, second] = recipe.steps;
  if (!first) return ['convert'];
  const { op, ...values } = first;
  const namesFiles = Object.values(operationOf(op)!.parameters).some(
    ({ kind }) => kind === 'files',
  );
  return second || namesFiles ? ['run', JSON.stringify(recipe)] : [op, ...flagsOf(values)];
}

export function commandFor(
  recipe: Recipe,
  { paths, ...reading }: { paths: string[]; axes?: string; variable?: string; stack?: boolean },
  { folder, name, format, quality, mapRange, compress, ...rest }: ExportSettings,
): string[] {
  const flags = flagsOf({
    ...reading,
    name: name !== USUAL_NAME && name,
    format: format?.slice(1),
    quality: quality !== USUAL_QUALITY && quality,
    window: mapRange && 'auto',
    [compress ? 'compress' : 'noCompress']: compress !== undefined,
    ...rest,
  });
  // The slash makes it a folder whatever its name.
  return ['stillgrain', ...recipeWords(recipe), ...paths, '-o', `${folder}/`, ...flags];
}
