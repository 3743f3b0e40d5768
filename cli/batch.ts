// From a command's flags to a batch and the places of its outputs.

import { existsSync, statSync } from 'node:fs';
import { extname, resolve } from 'node:path';
import { type Destination, planOutputs, type Target } from '../core/batch/outputs';
import type { Batch } from '../core/batch/queue';
import { isReport } from '../core/batch/report';
import { type Input, scan } from '../core/batch/scan';
import { severalInputs } from '../core/batch/single';
import { UsageError } from '../core/errors';
import { extensionOf, formatOfName, hasImageName, OUTPUT_EXTENSIONS } from '../core/formats';
import { npz } from '../core/formats/npz';
import type { Reading } from '../core/formats/open';
import { namer } from '../core/project/settings';
import { pathsOf, type Recipe, requireCompressing } from '../core/recipe/recipe';

export interface ExportFlags
  extends
    Reading,
    Pick<Batch['options'], 'dtype' | 'window' | 'stripMetadata' | 'compress' | 'quality'> {
  output: string;
  /** An extension, with its dot. */
  format?: string;
  name?: string;
  stack?: boolean;
  split?: boolean;
  overwrite?: boolean;
  gpuMemory?: number;
  json?: boolean;
  report?: string;
  watch?: boolean;
  /** In seconds. */
  settle?: number;
}

export const isFolder = (path: string): boolean =>
  statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

export const namesFile = (output: string): boolean =>
  hasImageName(output) && !/[/\\]$/.test(output) && !isFolder(output);

/** An output with a format's extension is a file, if there is one input. */
function destinationOf(
  inputs: Input[],
  recipe: Recipe,
  { output, name, format, split }: ExportFlags,
): Destination {
  const isFile = namesFile(output);
  const rename = name ? namer(name, recipe) : undefined;
  if (!isFile) return { path: output, isFile, extension: format, rename, split };
  if (name)
    throw new UsageError(`--name is for outputs in a folder, and ${output} is a file's name`);
  const named = formatOfName(output);
  if (split)
    throw new UsageError(
      `--split writes a folder, and ${output} is a file's name; choose the format with --format`,
    );
  if (inputs.length > 1)
    throw new UsageError(
      `${severalInputs(inputs)}, and ${output} is one file; give a folder, or join numbered pictures with --stack`,
    );
  if (!OUTPUT_EXTENSIONS.includes(extensionOf(output)))
    throw new UsageError(
      `Stillgrain does not write ${extname(output)} files; use .tif, .nii, .npy or .png`,
    );
  if (format && formatOfName(format) !== named)
    throw new UsageError(`--format disagrees with the extension of ${output}`);
  return { path: output, isFile };
}

export async function batchOf(recipe: Recipe, flags: ExportFlags): Promise<Batch> {
  const { dtype, window, stripMetadata, compress, quality, report, overwrite = false } = flags;
  if (formatOfName(namesFile(flags.output) ? flags.output : (flags.format ?? '')) === npz)
    requireCompressing(recipe);
  if (report && existsSync(report) && !(await isReport(report).catch(() => false)))
    throw new UsageError(`${report} already exists, and is not a report; choose another name`);
  return { recipe, options: { dtype, window, stripMetadata, compress, quality }, overwrite };
}

export function targetsOf(found: Input[], recipe: Recipe, flags: ExportFlags): Target[] {
  const { axes, variable } = flags;
  const report = flags.report && resolve(flags.report);
  const inputs = found.filter(({ path }) => !report || resolve(path) !== report);
  const targets = planOutputs(
    inputs.map((input) => ({ ...input, axes, variable })),
    destinationOf(inputs, recipe, flags),
    pathsOf(recipe),
  );
  if (report && targets.some(({ output }) => resolve(output) === report))
    throw new UsageError(`${flags.report} is an output; choose another name for the report`);
  return targets;
}

export async function findTargets(
  paths: string[],
  recipe: Recipe,
  flags: ExportFlags,
): Promise<{ targets: Target[]; passedOver: number }> {
  const { inputs, passedOver } = await scan(paths, { ...flags, outputFolder: flags.output });
  if (inputs.length === 0) throw new Error(`there are no images in ${paths.join(', ')}`);
  return { targets: targetsOf(inputs, recipe, flags), passedOver };
}
