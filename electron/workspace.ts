import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { powerSaveBlocker } from 'electron';
import { filesOf, identity, planOutputs } from '../core/batch/outputs';
import type { PreviewHost, PreviewService } from '../core/batch/preview';
import { scan } from '../core/batch/scan';
import { type FileStatus, runBatch } from '../core/batch/scheduler';
import { causeOf } from '../core/errors';
import type { FileRef } from '../core/formats/open';
import type { Project } from '../core/project/format';
import { namer } from '../core/project/settings';
import { pathsOf, type Recipe } from '../core/recipe/recipe';
import { type Compute, computeService } from '../core/recipe/task';
import type { Remote } from '../core/rpc';
import { startThread, type Thread } from '../core/threads/thread';
import { type Listed, type Request, type WindowService, work } from './contract';
import { Inputs } from './inputs';
import { log } from './log';

const WORKER = new URL(/* @vite-ignore */ './worker.js', import.meta.url);

/** The files that the user has opened, and the work that is done on them. */
export class Workspace {
  readonly inputs = new Inputs();
  /** The app waits for them to clear up before it quits. */
  readonly exports = new Set<Promise<unknown>>();
  /** The paths that a request may hold. */
  private readonly chosen = new Set<string>();
  private viewer: Thread<PreviewService>;

  constructor(
    private readonly page: Remote<WindowService>,
    private readonly compute: Compute,
  ) {
    this.viewer = this.startViewer();
  }

  get preview(): Remote<PreviewService> {
    if (!this.viewer.alive) this.viewer = this.startViewer();
    return this.viewer.remote;
  }

  get isExporting(): boolean {
    return this.exports.size > 0;
  }

  complain(error: unknown): void {
    log.error(causeOf(error));
    this.page.complain(causeOf(error)).catch(() => {});
  }

  async open(paths: string[], stack = false): Promise<void> {
    if (paths.length === 0) return;
    const present = work.parse(await this.page.work());
    const { inputs, passedOver } = await scan(
      paths.map((path) => resolve(path)),
      {
        outputFolder: present.export.folder,
        keepFolderNames: paths.length > 1 || present.files.length > 0,
        stack,
      },
    );
    const known = new Map(present.files.map(({ id }) => [this.inputs.get(id).path, id]));
    const files = inputs.map((input) => this.inputs.add(input, known.get(input.path)));
    await this.page.opened({ files: this.offered(files), passedOver });
  }

  relink({ id, others }: Request<'relink'>, found: string): Map<number, Listed> {
    const relinked = this.inputs.relink(id, found, others);
    if (!relinked.has(id)) throw new Error(`the rest of its series is not beside ${found}`);
    this.offered([...relinked.values()]);
    return relinked;
  }

  async project(): Promise<Project> {
    const { files, ...rest } = work.parse(await this.page.work());
    this.allowed(...pathsIn({ files, ...rest }));
    return {
      files: files.map(({ id, ...choices }) => ({ ...this.inputs.saved(id), ...choices })),
      ...rest,
    };
  }

  async load(project?: Project): Promise<void> {
    this.inputs.clear();
    this.chosen.clear();
    if (!project) return this.page.load(undefined);
    this.allow(...pathsIn(project));
    const files = project.files.map((file) => {
      const { axes, variable, reference } = file;
      return { ...this.inputs.restore(file), axes, variable, reference };
    });
    await this.page.load({ ...project, files: this.offered(files) });
  }

  allow(...paths: string[]): void {
    for (const path of paths) this.chosen.add(path);
  }

  allowed(...paths: string[]): void {
    const other = paths.find((path) => !this.chosen.has(path));
    if (other) throw new Error(`${other} has not been opened`);
  }

  /** Swaps a request's file number for the path. */
  located<T extends { id: number; tuning?: { recipe: Recipe } }>(request: T): T & FileRef {
    if (request.tuning) this.allowed(...pathsOf(request.tuning.recipe));
    const { path, series, error } = this.inputs.get(request.id);
    if (error) throw error;
    return { ...request, path, series };
  }

  async refuseInput(path: string): Promise<void> {
    if (!existsSync(path)) return;
    const [read, own] = [await this.pathsInUse(), identity(path)];
    if (read.some((each) => existsSync(each) && identity(each) === own))
      throw new Error(`${path} is an input, and inputs are never replaced`);
  }

  async exportFiles(request: Request<'exportFiles'>, signal: AbortSignal): Promise<void> {
    const { files, recipe, overwrite } = request;
    const { folder, name, format, split, mapRange, ...options } = request.settings;
    this.allowed(folder, ...pathsOf(recipe));
    // The files that stay behind are inputs too.
    const inUse = await this.pathsInUse();
    const targets = planOutputs(
      files.map((file) => {
        const input = this.inputs.get(file.id);
        return { ...input, ...file, sidecars: input.sidecars.filter(existsSync) };
      }),
      {
        path: folder,
        isFile: false,
        extension: format,
        rename: namer(name, recipe),
        split,
        overwrite,
      },
      inUse,
    );
    const onStatus = (i: number, status: FileStatus) => {
      if (status.state === 'failed') log.error(`${targets[i]!.input.path}: ${status.error}`);
      this.page.statusChanged({ id: files[i]!.id, status }).catch(() => {});
    };
    log.info(`Exporting ${files.length} to ${folder}: ${JSON.stringify(recipe)}`);
    const blocker = powerSaveBlocker.start('prevent-app-suspension');
    const running = runBatch(
      { targets, recipe, options: { ...options, window: mapRange ? 'auto' : undefined } },
      { script: WORKER, compute: this.compute, signal, onStatus },
    );
    this.exports.add(running);
    await running.finally(() => {
      powerSaveBlocker.stop(blocker);
      this.exports.delete(running);
      log.info(signal.aborted ? 'The export was cancelled' : 'The export has ended');
    });
  }

  private async pathsInUse(): Promise<string[]> {
    const project = await this.project();
    return [...project.files.flatMap(filesOf), ...pathsIn(project)];
  }

  private offered<T extends Listed>(files: T[]): T[] {
    for (const { home } of files) this.allow(home);
    return files;
  }

  private startViewer(): Thread<PreviewService> {
    return startThread(WORKER, {
      ...computeService(this.compute),
      progress: (share) => void this.page.previewAdvanced(share).catch(() => {}),
    } satisfies PreviewHost);
  }
}

/** Other than those of the listed files. */
const pathsIn = (
  work: Omit<Project, 'files'> & { files: { reference?: { path: string } }[] },
): string[] => [
  ...new Set([
    ...work.files.flatMap(({ reference }) => reference?.path ?? []),
    ...pathsOf(work.recipe),
    ...(work.export.folder ? [work.export.folder] : []),
  ]),
];
