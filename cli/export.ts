// The commands that write files: every operation, `convert` and `run`.

import { statSync } from 'node:fs';
import { extname } from 'node:path';
import { type Destination, planOutputs } from '../core/batch/outputs';
import { type Input, scan } from '../core/batch/scan';
import { type Batch, type FileStatus, runBatch } from '../core/batch/scheduler';
import { severalInputs } from '../core/batch/single';
import { describeQuality, type Quality } from '../core/array/quality';
import { UsageError } from '../core/errors';
import { extensionOf, formatOfName, hasImageName, OUTPUT_EXTENSIONS } from '../core/formats';
import { npz } from '../core/formats/npz';
import type { Reading } from '../core/formats/open';
import { formatValue } from '../core/ops/parameters';
import { kebab } from '../core/project/command';
import { namer } from '../core/project/settings';
import { Engine } from '../core/recipe/engine';
import { pathsOf, type Recipe, requireCompressing } from '../core/recipe/recipe';
import { openGpu } from './dawn';
import { print, tell } from './output';

const INTERRUPTED = 130;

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
}

const isFolder = (path: string): boolean =>
  statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** An output with a format's extension is a file, if there is one input. */
function destinationOf(
  inputs: Input[],
  recipe: Recipe,
  { output, name, format, split, overwrite = false }: ExportFlags,
): Destination {
  const isFile = hasImageName(output) && !/[/\\]$/.test(output) && !isFolder(output);
  const rename = name ? namer(name, recipe) : undefined;
  if (!isFile) return { path: output, isFile, extension: format, rename, split, overwrite };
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
  return { path: output, isFile, overwrite };
}

export async function exportFiles(
  paths: string[],
  recipe: Recipe,
  flags: ExportFlags,
): Promise<void> {
  const { dtype, window, stripMetadata, compress, quality, axes, variable, stack } = flags;
  const { inputs, passedOver } = await scan(paths, { outputFolder: flags.output, stack });
  if (inputs.length === 0) throw new Error(`there are no images in ${paths.join(', ')}`);
  const destination = destinationOf(inputs, recipe, flags);
  if (formatOfName(destination.isFile ? flags.output : (flags.format ?? '')) === npz)
    requireCompressing(recipe);
  const targets = planOutputs(
    inputs.map((input) => ({ ...input, axes, variable })),
    destination,
    pathsOf(recipe),
  );

  const interruption = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => interruption.abort());
  const compute = new Engine(() => openGpu({ memory: flags.gpuMemory }));
  const statuses: FileStatus[] = [];
  const progress = progressLine(targets.length);
  const finished = runBatch(
    { targets, recipe, options: { dtype, window, stripMetadata, compress, quality } },
    {
      script: new URL(/* @vite-ignore */ './worker.js', import.meta.url),
      compute,
      signal: interruption.signal,
      onStatus(index, status) {
        statuses[index] = status;
        progress(index, status);
        report(targets[index]!.input.path, status);
      },
    },
  );
  // Opens the GPU while the workers start. If that fails, each file says so.
  const gpu = recipe.steps.length > 0 ? compute.gpuInfo().catch(() => undefined) : undefined;
  const [usedWindow, adapter] = [await finished, (await gpu)?.adapter];

  const count = (state: string) => statuses.filter((status) => status.state === state).length;
  const totals = {
    done: count('done'),
    failed: count('failed'),
    cancelled: count('cancelled'),
    passedOver,
  };
  const summary = Object.entries(totals).filter(([name, total]) => total > 0 || name === 'done');
  const details = [
    adapter && `on ${adapter}`,
    usedWindow && `window ${usedWindow.join(':')}`,
  ].filter(Boolean);
  tell(
    [
      ...summary.map(([name, total]) => `${total} ${kebab(name).replace('-', ' ')}`),
      ...details,
    ].join(', '),
  );
  if (flags.json) {
    print(
      {
        ...totals,
        adapter,
        window: usedWindow,
        files: statuses.map((status, i) => ({ input: targets[i]!.input.path, ...status })),
      },
      true,
    );
  }
  process.exitCode = interruption.signal.aborted ? INTERRUPTED : Number(totals.failed > 0);
}

function report(input: string, status: FileStatus): void {
  if (status.state === 'failed') tell(`error: ${input}: ${status.error}`);
  if (status.state !== 'done') return;
  const steps = status.steps.map(({ op, ...used }) =>
    [
      op,
      ...Object.entries(used).map(([name, value]) =>
        name === 'expression'
          ? `'${String(value).trim().replaceAll(/\s*\n/g, '; ')}'`
          : value === true
            ? `--${kebab(name)}`
            : `--${kebab(name)} ${formatValue(value)}`,
      ),
    ].join(' '),
  );
  const quality = status.bytes ? `  ${describeQuality(status as Quality)}` : '';
  const story = [status.array, ...steps, status.result ?? []].flat();
  tell(`${input} → ${status.output}  [${story.join('; ')}]${quality}`);
  for (const note of status.notes) tell(`note: ${input}: ${note}`);
}

/** On a terminal, keeps one line of overall progress below the reports. */
function progressLine(total: number): (index: number, status: FileStatus) => void {
  const shares = new Float64Array(total);
  let sum = 0;
  return (index, status) => {
    if (!process.stderr.isTTY) return;
    const share = status.state === 'running' ? status.progress : 1;
    sum += share - shares[index]!;
    shares[index] = share;
    process.stderr.write(
      `\r\x1b[K${status.state === 'running' ? `${Math.floor((100 * sum) / total)}%` : ''}`,
    );
  };
}
