import { basename, join } from 'node:path';
import { app, type BrowserWindow, dialog, powerSaveBlocker, shell } from 'electron';
import { readRecipe, writeRecipe } from '../core/batch/recipe-file';
import { blame } from '../core/errors';
import { pathsOf } from '../core/recipe/recipe';
import { type MainService, REQUESTS } from './contract';
import type { Workspace } from './workspace';

const SAMPLES = join(import.meta.dirname, '../../resources/samples');
const RECIPE_FILTERS = [{ name: 'Recipes', extensions: ['json'] }];

/** Exports in progress. The app waits for them to clear up before it quits. */
export const exportsRunning = new Set<Promise<void>>();

/** What the window may ask for. Every request is checked against the contract first. */
export function mainService(
  window: BrowserWindow,
  workspace: Workspace,
  startPaths: string[],
): object {
  const service: MainService = {
    start: () => workspace.open(startPaths),
    async open(what) {
      if (what === 'samples') return workspace.open([SAMPLES], { beside: app.getPath('pictures') });
      const kind = what === 'files' ? 'openFile' : 'openDirectory';
      await workspace.open(
        (await dialog.showOpenDialog(window, { properties: [kind, 'multiSelections'] })).filePaths,
        { stack: what === 'stack' },
      );
    },
    close: async (ids) => workspace.close(ids),

    async chooseOutput() {
      const { filePaths } = await dialog.showOpenDialog(window, {
        title: 'Output folder',
        properties: ['openDirectory', 'createDirectory'],
      });
      if (filePaths[0]) workspace.chooseOutput(filePaths[0]);
    },
    showOutput: async () => void shell.openPath(workspace.outputFolder!),

    describe: (request, signal) => workspace.preview.describe(workspace.located(request), signal),
    hasLocation: (request) => workspace.preview.hasLocation(workspace.located(request)),
    operands: ({ file, recipe }, signal) =>
      workspace.preview.operands(
        { file: file && workspace.located(file), recipe: workspace.allowed(recipe) },
        signal,
      ),
    resolve: (request, signal) => workspace.preview.resolve(workspace.located(request), signal),
    view: (request, signal) => workspace.preview.view(workspace.located(request), signal),
    summary: (request, signal) => workspace.preview.summary(workspace.located(request), signal),
    component: (request, signal) => workspace.preview.component(workspace.located(request), signal),

    async chooseFile(name) {
      const { filePaths } = await dialog.showOpenDialog(window, { title: `A file for ${name}` });
      workspace.allow(filePaths);
      return filePaths[0];
    },
    async openRecipe() {
      const [path] = (await dialog.showOpenDialog(window, { filters: RECIPE_FILTERS })).filePaths;
      try {
        const recipe = path ? readRecipe(path) : undefined;
        if (recipe) workspace.allow(pathsOf(recipe));
        return recipe;
      } catch (error) {
        return blame(basename(path!))(error);
      }
    },
    async saveRecipe(recipe) {
      const { filePath } = await dialog.showSaveDialog(window, {
        defaultPath: 'recipe.json',
        filters: RECIPE_FILTERS,
        properties: ['showOverwriteConfirmation'],
      });
      if (filePath) await writeRecipe(filePath, recipe);
    },

    exportAll(request, signal) {
      const blocker = powerSaveBlocker.start('prevent-app-suspension');
      const running: Promise<void> = workspace.exportAll(request, signal).finally(() => {
        powerSaveBlocker.stop(blocker);
        exportsRunning.delete(running);
      });
      exportsRunning.add(running);
      return running;
    },
  };

  return Object.fromEntries(
    Object.entries(REQUESTS).map(([name, schema]) => [
      name,
      (request: unknown, signal: AbortSignal) =>
        service[name as keyof MainService](schema.parse(request) as never, signal),
    ]),
  );
}
