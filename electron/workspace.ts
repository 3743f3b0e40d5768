import { dirname, join, resolve } from 'node:path';
import { planOutputs } from '../core/batch/outputs';
import type { PreviewHost, PreviewService } from '../core/batch/preview';
import { type Input, OUTPUT_FOLDER, scan } from '../core/batch/scan';
import { runBatch } from '../core/batch/scheduler';
import type { FileRef } from '../core/formats/open';
import { pathsOf, type Recipe } from '../core/recipe/recipe';
import { type Compute, computeService } from '../core/recipe/task';
import type { Remote } from '../core/rpc';
import { startThread, type Thread } from '../core/threads/thread';
import type { Request, WindowService } from './contract';

const WORKER = new URL(/* @vite-ignore */ './worker.js', import.meta.url);

/** The files that the user has opened, and where their results go. */
export class Workspace {
  outputFolder?: string;
  private outputWasChosen = false;
  private readonly inputs = new Map<number, Input>();
  /** The paths that a recipe may hold. */
  private readonly fixedFiles = new Set<string>();
  private nextId = 0;
  private viewer: Thread<PreviewService>;

  constructor(
    private readonly window: Remote<WindowService>,
    private readonly compute: Compute,
  ) {
    this.viewer = this.startViewer();
  }

  get preview(): Remote<PreviewService> {
    if (!this.viewer.alive) this.viewer = this.startViewer();
    return this.viewer.remote;
  }

  /** `beside` is where the default output folder goes, if not next to the first input. */
  async open(
    paths: string[],
    { beside, stack }: { beside?: string; stack?: boolean } = {},
  ): Promise<void> {
    if (paths.length === 0) return;
    const absolute = paths.map((path) => resolve(path));
    const { inputs, passedOver } = await scan(absolute, {
      outputFolder: this.outputFolder,
      keepFolderNames: paths.length > 1 || this.inputs.size > 0,
      stack,
    });
    if (this.inputs.size === 0 && inputs[0] && !this.outputWasChosen) {
      this.outputFolder = join(beside ?? topFolderOf(inputs[0]), OUTPUT_FOLDER);
      void this.window.outputChanged(this.outputFolder);
    }
    const known = new Map([...this.inputs].map(([id, { path }]) => [path, id]));
    const files = inputs.map((input) => {
      const id = known.get(input.path) ?? this.nextId++;
      this.inputs.set(id, { ...input, relative: this.inputs.get(id)?.relative ?? input.relative });
      return { id, name: this.inputs.get(id)!.relative };
    });
    await this.window.opened({ files, passedOver });
  }

  close(ids: number[]): void {
    for (const id of ids) this.inputs.delete(id);
  }

  chooseOutput(folder: string): void {
    this.outputFolder = folder;
    this.outputWasChosen = true;
    void this.window.outputChanged(folder);
  }

  allow(paths: string[]): void {
    for (const path of paths) this.fixedFiles.add(path);
  }

  allowed(recipe: Recipe): Recipe {
    const other = pathsOf(recipe).find((path) => !this.fixedFiles.has(path));
    if (other) throw new Error(`${other} has not been opened`);
    return recipe;
  }

  /** Swaps a request's file number for the path. */
  located<T extends { id: number; tuning?: { recipe: Recipe } }>(request: T): T & FileRef {
    if (request.tuning) this.allowed(request.tuning.recipe);
    const { path, series, error } = this.inputOf(request.id);
    if (error) throw error;
    return { ...request, path, series };
  }

  async exportAll(request: Request<'exportAll'>, signal: AbortSignal): Promise<void> {
    const { files, recipe, extension, overwrite, stripMetadata, mapRange, split, compress } =
      request;
    const inputs = files.map((file) => ({ ...this.inputOf(file.id), ...file }));
    const targets = planOutputs(
      inputs,
      {
        path: this.outputFolder!,
        isFile: false,
        extension,
        split,
        overwrite,
      },
      pathsOf(this.allowed(recipe)),
    );
    await runBatch(
      {
        targets,
        recipe,
        options: { stripMetadata, compress, window: mapRange ? 'auto' : undefined },
      },
      {
        script: WORKER,
        compute: this.compute,
        signal,
        onStatus: (i, status) =>
          void this.window.statusChanged({ id: files[i]!.id, status }).catch(() => {}),
      },
    );
  }

  private inputOf(id: number): Input {
    const input = this.inputs.get(id);
    if (!input) throw new Error('it is not open');
    return input;
  }

  private startViewer(): Thread<PreviewService> {
    return startThread(WORKER, {
      ...computeService(this.compute),
      progress: (share) => void this.window.previewAdvanced(share).catch(() => {}),
    } satisfies PreviewHost);
  }
}

/** The folder that an input's relative path starts from. */
const topFolderOf = ({ path, relative }: Input): string =>
  dirname(path.slice(0, -relative.length) + '_');
