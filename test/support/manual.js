// The manual's pages, and the tables in them that come from the code.

import { globSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { exportOptions, readingOptions, slurmOptions, watchOptions } from '../../cli/options';
import { noiseParameters } from '../../core/noise/parameters';
import { OPERATIONS } from '../../core/ops';
import { FUNCTIONS } from '../../core/ops/calc/functions';
import { PRESETS } from '../../core/recipe/presets';

export const PAGES = Object.fromEntries(
  globSync(['*.md', 'docs/*.md']).map((path) => [path, readFileSync(path, 'utf8')]),
);

export const blocksIn = (text, language) =>
  [...text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map(([, code]) => code);

const code = (text) => `\`${text}\``;

function table(head, rows) {
  const lines = [head, head.map(() => '-'), ...rows];
  return lines.map((cells) => `|${cells.map((cell) => cell.replaceAll('|', '\\|')).join('|')}|`);
}

const ofParameters = (entries) =>
  table(
    ['Name', 'Meaning', 'Allowed'],
    entries.map(([name, { help, allowed, default: usual }]) => [
      code(name),
      help,
      usual === undefined ? allowed : `${allowed}; ${usual} by default`,
    ]),
  );

const ofOptions = (options) =>
  table(
    ['Option', 'Meaning'],
    options.map(({ flags, description, defaultValue, argChoices }) => [
      code(flags),
      [
        description,
        argChoices && `: ${argChoices.join(', ')}`,
        defaultValue && ` (default: ${defaultValue})`,
      ].join(''),
    ]),
  );

const TABLES = {
  ...Object.fromEntries(
    OPERATIONS.map(({ id, parameters }) => [
      id,
      ofParameters(Object.entries(parameters).filter(([name]) => !(name in noiseParameters))),
    ]),
  ),
  noise: ofParameters(Object.entries(noiseParameters)),
  options: ofOptions([...exportOptions(), ...readingOptions(), ...watchOptions()]),
  slurm: ofOptions(slurmOptions()),
  functions: table(
    ['Function', 'Meaning'],
    [...FUNCTIONS].map(([name, { parameters, help }]) => [
      code(`${name}(${parameters.join(', ')})`),
      help,
    ]),
  ),
  presets: table(
    ['Name', 'In the window', 'Steps'],
    PRESETS.map(({ id, title, recipe }) => [
      code(id),
      title,
      recipe.steps.map(({ op }) => code(op)).join(', '),
    ]),
  ),
};

/** Its table follows a line such as `<!-- table: nlm -->`. */
export async function withTables(path) {
  const text = PAGES[path].replace(
    /^(<!-- table: (\w+) -->)\n+(\|.*\n)*/gm,
    (_, mark, name) => `${mark}\n\n${TABLES[name].join('\n')}\n\n`,
  );
  return format(text, { ...(await resolveConfig(path)), filepath: basename(path) });
}
