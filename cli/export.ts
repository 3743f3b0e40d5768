// The commands that write files on this computer: every operation, `convert` and `run`.

import type { Target } from '../core/batch/outputs';
import { type Batch, Queue } from '../core/batch/queue';
import { watch } from '../core/batch/watch';
import { UsageError } from '../core/errors';
import { Engine } from '../core/recipe/engine';
import type { Recipe } from '../core/recipe/recipe';
import { batchOf, type ExportFlags, findTargets, isFolder, namesFile, targetsOf } from './batch';
import { openGpu } from './dawn';
import { Reporter } from './reporter';

/** npx passes on a Ctrl+C that the terminal has sent already. */
const ECHO_MS = 500;

/** The first signal cancels. One that comes later ends the process at once. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  const interrupt = () => {
    controller.abort();
    setTimeout(() => process.removeAllListeners('SIGINT').removeAllListeners('SIGTERM'), ECHO_MS);
  };
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, interrupt);
  return controller.signal;
}

/** A queue on this computer's GPU, which reports to the terminal. */
export function openQueue(batch: Batch, flags: Partial<ExportFlags>) {
  const signal = interruption();
  const reporter = new Reporter(flags);
  const queue = new Queue(batch, {
    script: new URL(/* @vite-ignore */ './worker.js', import.meta.url),
    compute: new Engine(() => openGpu({ memory: flags.gpuMemory })),
    signal,
    ledger: reporter.ledger,
  });
  return { queue, reporter, signal };
}

export async function runTargets(
  targets: Target[],
  batch: Batch,
  flags: Partial<ExportFlags>,
  passedOver = 0,
): Promise<void> {
  const { queue, reporter } = openQueue(batch, flags);
  await queue.run(targets);
  await reporter.finish({ passedOver, window: queue.treatment?.options.window });
}

async function watchFolders(paths: string[], batch: Batch, flags: ExportFlags): Promise<void> {
  const other = paths.find((path) => !isFolder(path));
  if (other) throw new UsageError(`--watch is for folders, and ${other} is not one`);
  if (namesFile(flags.output))
    throw new UsageError(`--watch writes into a folder, and ${flags.output} is a file's name`);
  if (flags.window === 'auto')
    throw new UsageError('--watch cannot know the range of files to come; give --window LOW:HIGH');

  const { queue, reporter, signal } = openQueue(batch, flags);
  reporter.say(`watching ${paths.join(', ')}; Ctrl+C ends it`);
  const options = { outputFolder: flags.output, stack: flags.stack, settleSeconds: flags.settle };
  for await (const { due, inputs } of watch(paths, { ...options, signal }))
    await queue.run(
      targetsOf(inputs, batch.recipe, flags).filter(({ input }) => due.has(input.path)),
    );
  await reporter.finish({ window: flags.window });
}

export async function exportFiles(
  paths: string[],
  recipe: Recipe,
  flags: ExportFlags,
): Promise<void> {
  const batch = await batchOf(recipe, flags);
  if (flags.watch) return watchFolders(paths, batch, flags);
  if (flags.settle !== undefined) throw new UsageError('--settle is for --watch');
  const { targets, passedOver } = await findTargets(paths, recipe, flags);
  await runTargets(targets, batch, flags, passedOver);
}
