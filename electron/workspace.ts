import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { identity, sourcesOf } from '../core/batch/outputs';
import { type Input, scan } from '../core/batch/scan';
import { causeOf } from '../core/errors';
import { extensionOf } from '../core/formats';
import type { FileRef } from '../core/formats/open';
import type { PreviewHost, PreviewService } from '../core/preview/service';
import type { Project } from '../core/project/format';
import { pathsOf, type Recipe } from '../core/recipe/recipe';
import { type Compute, computeService } from '../core/recipe/task';
import type { Remote } from '../core/rpc';
import { startThread, type Thread } from '../core/threads/thread';
import { type Listed, type Request, type WindowService, type Work, work } from './contract';
import { Inputs } from './inputs';
import { log } from './log';

export const WORKER = new URL(/* @vite-ignore */ './worker.js', import.meta.url);

/** The files that the user has opened, and the work that is done on them. */
export class Workspace {
  readonly inputs = new Inputs();
  /** The paths that a request may hold. */
  private readonly chosen = new Set<string>();
  /** What the page last held, in case it crashes. */
  private latest?: Work;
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

  complain(error: unknown): void {
    log.error(causeOf(error));
    this.page.complain(causeOf(error)).catch(() => {});
  }

  async open(paths: string[], stack = false): Promise<void> {
    if (paths.length === 0) return;
    const present = await this.work();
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

  /**
   * Lists files from a watched folder, and says by path how each is to be read. A new one that holds several arrays
   * gets the one that was chosen for others of its kind.
   */
  async welcome(inputs: Input[]): Promise<Map<string, Work['files'][number]>> {
    const present = (await this.work()).files.map(
      (file) => [this.inputs.get(file.id).path, file] as const,
    );
    const known = new Map(present);
    const variables = new Map(
      present.flatMap(([path, { variable }]) => (variable ? [[extensionOf(path), variable]] : [])),
    );
    const files = inputs.map((input) => {
      const own = known.get(input.path);
      return {
        variable: variables.get(extensionOf(input.path)),
        ...own,
        ...this.inputs.add(input, own?.id),
      };
    });
    await this.page.arrived(this.offered(files));
    return new Map(files.map(({ path, id, axes, variable }) => [path, { id, axes, variable }]));
  }

  relink({ id, others }: Request<'relink'>, found: string): Map<number, Listed> {
    const relinked = this.inputs.relink(id, found, others);
    if (!relinked.has(id)) throw new Error(`the rest of its series is not beside ${found}`);
    this.offered([...relinked.values()]);
    return relinked;
  }

  async project(): Promise<Project> {
    const { files, ...rest } = await this.work();
    this.allowed(...pathsIn({ files, ...rest }));
    return {
      files: files.map(({ id, ...choices }) => ({ ...this.inputs.saved(id), ...choices })),
      ...rest,
    };
  }

  async load(project?: Project): Promise<void> {
    this.inputs.clear();
    this.chosen.clear();
    this.latest = undefined;
    if (!project) return this.page.load(undefined);
    this.allow(...pathsIn(project));
    const files = project.files.map((file) => {
      const { axes, variable, reference } = file;
      return { ...this.inputs.restore(file), axes, variable, reference };
    });
    this.latest = { ...project, files: this.offered(files) };
    await this.reload(this.page);
  }

  /** Gives a page the latest work that is known here. */
  reload(page: Remote<WindowService>): Promise<void> {
    const { latest, inputs } = this;
    return page.load(
      latest && {
        ...latest,
        files: latest.files.map((file) => ({ ...file, ...inputs.listed(file.id) })),
      },
    );
  }

  /** What it has learnt may be spoilt by calls that a crash cut off. */
  restartViewer(): void {
    void this.viewer.stop();
    this.viewer = this.startViewer();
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

  async pathsInUse(): Promise<string[]> {
    const project = await this.project();
    return [...project.files.flatMap(sourcesOf), ...pathsIn(project)];
  }

  private async work(): Promise<Work> {
    return (this.latest = work.parse(await this.page.work()));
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
