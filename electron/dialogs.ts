// The system's file dialogs. Each kind opens where the last of its kind left off.

import { existsSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { type BrowserWindow, dialog, type OpenDialogOptions } from 'electron';
import { PROJECT_EXTENSION } from '../core/project/format';
import { remember, remembered } from './memory';

const FILTERS = {
  data: undefined,
  output: undefined,
  project: [{ name: 'Stillgrain projects', extensions: [PROJECT_EXTENSION.slice(1)] }],
  recipe: [{ name: 'Recipes', extensions: ['json'] }],
  report: [{ name: 'CSV tables', extensions: ['csv'] }],
  picture: [{ name: 'PNG pictures', extensions: ['png'] }],
};

type Kind = keyof typeof FILTERS;

function note(kind: Kind, path?: string): void {
  if (path) void remember({ folders: { ...remembered.folders, [kind]: dirname(path) } });
}

export class Dialogs {
  constructor(private readonly window: BrowserWindow) {}

  async open(kind: Kind, options: OpenDialogOptions = {}): Promise<string[]> {
    const { filePaths } = await dialog.showOpenDialog(this.window, {
      defaultPath: remembered.folders[kind],
      filters: FILTERS[kind],
      ...options,
    });
    note(kind, filePaths[0]);
    return filePaths;
  }

  /** The path has the extension of `name`, which on Linux the dialog does not see to. */
  async save(
    kind: Kind,
    name: string,
    folder = remembered.folders[kind],
  ): Promise<string | undefined> {
    const { filePath } = await dialog.showSaveDialog(this.window, {
      defaultPath: join(folder ?? '', name),
      filters: FILTERS[kind],
      properties: ['showOverwriteConfirmation', 'createDirectory'],
    });
    note(kind, filePath);
    if (!filePath || extname(filePath).toLowerCase() === extname(name))
      return filePath || undefined;
    const path = filePath + extname(name);
    const mayWrite =
      !existsSync(path) || (await this.confirm(`Replace ${path}?`, 'Replace', 'Cancel'));
    return mayWrite ? path : undefined;
  }

  async confirm(message: string, yes: string, no: string, detail?: string): Promise<boolean> {
    const { response } = await dialog.showMessageBox(this.window, {
      ...{ type: 'question', message, detail },
      ...{ buttons: [yes, no], defaultId: 1, cancelId: 1 },
    });
    return response === 0;
  }
}
