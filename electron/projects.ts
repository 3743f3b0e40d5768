import { existsSync, readFileSync, rmSync } from 'node:fs';
import pLimit from 'p-limit';
import { writeWhole } from '../core/batch/atomic';
import { projectText, readProject } from '../core/batch/project-file';
import { blame, causeOf } from '../core/errors';
import type { Project } from '../core/project/format';
import type { Remote } from '../core/rpc';
import type { ProjectNews, WindowService } from './contract';
import type { Exporter } from './exporter';
import { log } from './log';
import { remembered } from './memory';
import { isDraft, nameOf, newDraft, noteOpen, recentProjects } from './recent';
import type { Workspace } from './workspace';

const PAUSE_MS = 300;

/** The open project, which is saved soon after every change. */
export class Projects {
  /** With what was last read from it or written to it. Absent until there is something to save. */
  private file?: { path: string; text: string };
  private isEdited = false;
  private timer?: NodeJS.Timeout;
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly page: Remote<WindowService>,
    private readonly workspace: Workspace,
    private readonly exporter: Exporter,
    private readonly onChange: (news: ProjectNews) => void,
  ) {}

  get path(): string | undefined {
    return this.file?.path;
  }

  get name(): string | undefined {
    return this.path && !isDraft(this.path) ? nameOf(this.path) : undefined;
  }

  edited(): void {
    this.isEdited = true;
    clearTimeout(this.timer);
    this.timer = setTimeout(
      () => this.save().catch((error) => this.workspace.complain(error)),
      PAUSE_MS,
    );
  }

  /** Says whether it is in the file that the user named. */
  async save(): Promise<boolean> {
    await this.inTurn(() => this.saveEdits());
    return this.name !== undefined;
  }

  saveAs(path: string): Promise<void> {
    return this.inTurn(async () => {
      const earlier = this.path;
      await this.write(path, await this.workspace.project());
      if (earlier && isDraft(earlier) && earlier !== path) rmSync(earlier, { force: true });
      this.tell();
    });
  }

  /** A new one if there is no path. One that cannot be read leaves all as it was. */
  open(path?: string): Promise<void> {
    return this.inTurn(async () => {
      if (this.exporter.isBusy) throw new Error('finish or cancel the export first');
      await this.saveEdits();
      const found =
        path && (await Promise.try(readProject, path).catch(blame(`${path} cannot be opened`)));
      await this.workspace.load(found ? found.project : undefined);
      this.exporter.forget();
      this.file = found ? { path, text: found.text } : undefined;
      await noteOpen(path);
      log.info(`Project: ${path ?? 'new'}`);
      this.tell();
    });
  }

  tell(): void {
    const recent = recentProjects().filter(({ path }) => path !== this.path);
    this.onChange({ name: this.name, recent });
  }

  /** Work that cannot go into its own file goes into a draft. */
  private async saveEdits(): Promise<void> {
    if (!this.isEdited) return;
    this.isEdited = false;
    try {
      const [project, { file }] = [await this.workspace.project(), this];
      if (!file) return await this.write(newDraft(), project);
      try {
        if (!existsSync(file.path)) throw new Error('it has been moved or deleted');
        if (new TextDecoder().decode(readFileSync(file.path)) !== file.text)
          throw new Error('another program has changed it');
        await this.write(file.path, project);
      } catch (error) {
        await this.write(newDraft(), project);
        this.tell();
        await this.page.complain(
          `${file.path} was not saved: ${causeOf(error)}. Your work is kept as an untitled project; choose Save as`,
        );
      }
    } catch (error) {
      this.isEdited = true;
      throw error;
    }
  }

  private async write(path: string, project: Project): Promise<void> {
    const text = projectText(path, project);
    await writeWhole(path, text);
    this.file = { path, text };
    if (remembered.open !== path) await noteOpen(path);
  }
}
