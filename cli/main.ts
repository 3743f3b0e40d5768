import { existsSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import { readRecipe } from '../core/batch/recipe-file';
import { causeOf, UsageError } from '../core/errors';
import { OPERATIONS } from '../core/ops';
import { calc } from '../core/ops/calc';
import { parseValue } from '../core/ops/parameters';
import { kebab } from '../core/project/command';
import { presetOf, PRESETS } from '../core/recipe/presets';
import {
  checkStep,
  parseRecipe,
  type Recipe,
  recipeOf,
  withoutDisabled,
} from '../core/recipe/recipe';
import { description, version } from '../package.json';
import type { ExportFlags } from './batch';
import { exportFiles } from './export';
import { showComparison, showGpu, showInfo } from './inspect';
import { exportOptions, jsonOption, readingOptions, slurmOptions, watchOptions } from './options';
import { tell } from './output';
import type { SubmitFlags } from './submit';
import { fetchSwiftShader } from './swiftshader';

const WRONG_USAGE = 2;
const RECIPE_HELP = `a JSON file, the JSON itself, or a preset: ${PRESETS.map(({ id }) => id).join(', ')}`;

const program = new Command('stillgrain').description(description).version(version).exitOverride();

function reading(command: Command): Command {
  for (const option of readingOptions()) command.addOption(option);
  return command;
}

function exporting(command: Command, own = watchOptions()): Command {
  for (const option of [...exportOptions(), ...own]) command.addOption(option);
  return reading(command).argument('<input...>', 'files or folders');
}

async function recipeFrom(given: string): Promise<Recipe> {
  const isText = /^\s*\{\s*"/.test(given);
  const preset = existsSync(given) ? undefined : presetOf(given);
  try {
    const recipe = withoutDisabled(
      preset?.recipe ?? (isText ? parseRecipe(JSON.parse(given)) : readRecipe(given)),
    );
    for (const step of recipe.steps)
      if (step.op === calc.id) (await import('./calc')).checkExpression(step);
    return recipe;
  } catch (error) {
    throw new UsageError(`the recipe${isText ? '' : ` ${given}`}: ${causeOf(error)}`);
  }
}

for (const { id, summary, parameters } of OPERATIONS.filter(({ id }) => id !== calc.id)) {
  const command = program.command(id).description(summary);
  for (const [name, parameter] of Object.entries(parameters)) {
    const usual = parameter.default === undefined ? '' : `; ${parameter.default} by default`;
    if (parameter.kind === 'switch') command.option(`--${kebab(name)}`, parameter.help);
    else
      command.option(
        `--${kebab(name)} <value>`,
        `${parameter.help} (${parameter.allowed}${usual})`,
        (text) => parseValue(text, parameter),
      );
  }
  exporting(command).action((inputs: string[], flags: ExportFlags) => {
    const values = Object.entries(flags).filter(([name]) => name in parameters);
    const step = checkStep({ op: id, ...Object.fromEntries(values) }, (name) => `--${kebab(name)}`);
    return exportFiles(inputs, recipeOf(step), flags);
  });
}

const calculating = reading(program.command(calc.id))
  .description(calc.summary)
  .argument('<expression>', "such as 'abs(fft2(a)) / flat'")
  .argument('[name=file...]', 'what each name stands for; a, or else the first, may be a folder')
  // An expression may start with a minus.
  .allowUnknownOption()
  .action(async (expression: string, pairs: string[], flags: ExportFlags) =>
    (await import('./calc')).calculate(expression, pairs, flags),
  );
for (const option of [...exportOptions(), ...watchOptions()])
  calculating.addOption(option.makeOptionMandatory(false));

exporting(program.command('convert').description('Change the format or sample type')).action(
  (inputs: string[], flags: ExportFlags) => exportFiles(inputs, recipeOf(), flags),
);

exporting(
  program.command('run').description('Run a recipe').argument('<recipe>', RECIPE_HELP),
).action(async (recipe: string, inputs: string[], flags: ExportFlags) =>
  exportFiles(inputs, await recipeFrom(recipe), flags),
);

exporting(
  program
    .command('submit')
    .description('Run a recipe on a Slurm cluster, as a job array')
    .argument('<recipe>', RECIPE_HELP),
  slurmOptions(),
).action(async (recipe: string, inputs: string[], flags: SubmitFlags) =>
  (await import('./submit')).submit(inputs, await recipeFrom(recipe), flags),
);

program
  .command('task', { hidden: true })
  .argument('<share>')
  .action(async (share: string) => (await import('./submit')).runTask(share));

reading(program.command('info'))
  .description("Show a file's axes, shape, sample type and calibration")
  .argument('<file>', 'a file, or a folder that holds one series')
  .option('--stats', 'also read it for its minimum, maximum and count of NaN')
  .addOption(jsonOption())
  .action(showInfo);

reading(program.command('compare'))
  .description('Measure PSNR, SSIM and the largest difference')
  .argument('<reference>')
  .argument('<other>')
  .addOption(jsonOption())
  .action(showComparison);

program
  .command('gpu')
  .description('Show the adapter and its limits')
  .addOption(jsonOption())
  .action(showGpu);

program
  .command('fetch-swiftshader')
  .description('Download the software adapter, for a computer with no GPU')
  .action(fetchSwiftShader);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
  } else {
    tell(`error: ${causeOf(error)}`);
    process.exitCode = error instanceof UsageError ? WRONG_USAGE : 1;
  }
}
// Dawn keeps the event loop alive.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));
