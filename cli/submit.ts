// `submit` deals the files that are still to do among the tasks of a Slurm job array. Each task is this command again.
// It finds its share in a folder beside the records, and leaves its JSON lines and its log there.

import { hash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type FileStatus, isOver, type Ledger } from '../core/batch/ledger';
import type { Target } from '../core/batch/outputs';
import type { Batch } from '../core/batch/queue';
import { recordsIn } from '../core/batch/record';
import { UsageError } from '../core/errors';
import { kebab, lineOf } from '../core/project/command';
import { leavesRange, type Recipe, withPaths } from '../core/recipe/recipe';
import { counted } from '../core/words';
import { batchOf, type ExportFlags, findTargets, namesFile } from './batch';
import { openQueue, runTargets } from './export';
import { PASSED_ON } from './options';
import { print } from './output';
import { INTERRUPTED } from './reporter';
import { liveArray, sbatch, waitFor } from './slurm';

export interface SubmitFlags extends ExportFlags, Partial<Record<keyof typeof PASSED_ON, string>> {
  tasks: number;
  sbatch?: string[];
  wait: boolean;
}

interface Share {
  targets: Target[];
  batch: Batch;
  gpuMemory?: number;
}

export function runTask(path: string): Promise<void> {
  const { targets, batch, gpuMemory }: Share = JSON.parse(readFileSync(path, 'utf8'));
  return runTargets(targets, batch, { gpuMemory, json: true });
}

/** The largest first, so that the shares come out alike. */
function deal(targets: Target[], most: number): Target[][] {
  const shares = Array.from({ length: Math.min(most, targets.length) }, (): Target[] => []);
  for (const [i, target] of targets.toSorted((a, b) => b.bytes - a.bytes).entries())
    shares[i % shares.length]!.push(target);
  return shares;
}

function send(name: string, folder: string, shares: Share[], flags: SubmitFlags) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const [task, share] of shares.entries())
    writeFileSync(join(folder, `${task}.json`), JSON.stringify(share));
  const command = [
    process.execPath,
    fileURLToPath(new URL(/* @vite-ignore */ './stillgrain.cjs', import.meta.url)),
  ];
  // Slurm would read a % in the folder's name as the start of a pattern.
  const logs = join(folder.replaceAll('%', '%%'), '%a');
  return sbatch(
    [
      ...Object.entries(flags).flatMap(([option, value]) =>
        option in PASSED_ON ? `--${kebab(option)}=${value}` : [],
      ),
      ...(flags.sbatch ?? []),
      ...[`--job-name=${name}`, `--array=0-${shares.length - 1}`, `--chdir=${folder}`],
      ...[`--output=${logs}.jsonl`, `--error=${logs}.log`],
    ],
    `#!/bin/sh\nexec ${lineOf(command, 'posix')} task "$SLURM_ARRAY_TASK_ID.json"\n`,
  );
}

/** A task's whole lines so far. Listing the folder first makes a network disk show new files. */
function linesIn(folder: string, name: string): string[] {
  const isThere = readdirSync(folder).includes(name);
  return isThere ? readFileSync(join(folder, name), 'utf8').split('\n').slice(0, -1) : [];
}

/** Enters what the tasks have said. A cluster's prologue may have printed among it. */
function collect(folder: string, shares: Target[][], ledger: Ledger): void {
  for (const task of shares.keys()) {
    const lines = linesIn(folder, `${task}.jsonl`).filter((line) =>
      /^{"event":"file".*}$/.test(line),
    );
    for (const line of lines) {
      const { input, ...status }: { input: string } & FileStatus = JSON.parse(line, (key, value) =>
        key === 'event' ? undefined : key === 'psnr' ? (value ?? Infinity) : value,
      );
      const entry = ledger.entries.get(input)!;
      if (!isOver(entry.status) && status.state !== 'cancelled') ledger.set(entry.target, status);
    }
  }
}

/** Slurm writes to a task's log why it stopped it. */
function failUnfinished(folder: string, shares: Target[][], ledger: Ledger, id: string): void {
  for (const [task, share] of shares.entries()) {
    const log = linesIn(folder, `${task}.log`);
    const why = log.findLast((line) => /slurm|\*\*\*/i.test(line) && !line.includes('→'));
    const where = log.length > 0 ? `see ${join(folder, `${task}.log`)}` : 'it left no log';
    const error = `Slurm task ${id}_${task} ended before it was done (${why ?? where}); submit again`;
    for (const target of share)
      if (ledger.isDue(target)) ledger.set(target, { state: 'failed', error });
  }
}

export async function submit(given: string[], relative: Recipe, flags: SubmitFlags): Promise<void> {
  const [paths, recipe] = [
    given.map((path) => resolve(path)),
    withPaths(relative, (path) => resolve(path)),
  ];
  const isFile = namesFile(flags.output);
  const output = resolve(flags.output);
  if (flags.window === 'auto' && leavesRange(recipe))
    throw new UsageError('--window auto would compute every result here; give --window LOW:HIGH');
  const batch = await batchOf(recipe, flags);
  const { targets, passedOver } = await findTargets(paths, recipe, {
    ...flags,
    output: isFile ? output : join(output, '/'),
  });
  const name = `stillgrain-${hash('sha256', JSON.stringify([paths, output, batch])).slice(0, 8)}`;

  const { queue, reporter, signal } = openQueue(batch, flags);
  const { ledger } = reporter;
  let id: string | undefined;
  const tellOfJob = (news: string) => {
    reporter.say(`Slurm job ${id} ${news}`);
    if (flags.json) print({ event: 'job', id }, true);
  };
  try {
    if ((id = await liveArray({ name }))) {
      tellOfJob('is still at work on this batch');
      if (!flags.wait) return;
      await waitFor({ name }, signal);
    }
    const shares = deal(await queue.plan(targets), flags.tasks);
    await queue.close();
    if (shares.length > 0) {
      const folder = join(recordsIn(isFile ? dirname(output) : output), name);
      const settled = { ...batch, options: queue.treatment.options };
      const { gpuMemory } = flags;
      const sent = shares.map((targets) => ({ targets, batch: settled, gpuMemory }));
      const job = await send(name, folder, sent, flags);
      id = job.id;
      tellOfJob(
        `has ${counted(shares.flat().length, 'file')} in ${counted(shares.length, 'task')}, with logs in ${folder}`,
      );
      if (!flags.wait) return void (process.exitCode = Number(ledger.tally.failed > 0));
      ledger.runClock(true);
      await waitFor({ name, ...job }, signal, () => collect(folder, shares, ledger));
      failUnfinished(folder, shares, ledger, id);
    }
    await reporter.finish({ passedOver, window: queue.treatment?.options.window });
  } catch (error) {
    if (!signal.aborted) throw error;
    if (id)
      reporter.say(
        `Slurm job ${id} goes on; submit again to wait for it, or stop it with "scancel ${id}"`,
      );
    process.exitCode = INTERRUPTED;
  } finally {
    reporter.stop();
  }
}
