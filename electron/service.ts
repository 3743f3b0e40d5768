import { statSync } from 'node:fs';
import { basename, dirname, parse } from 'node:path';
import { app, clipboard, nativeTheme, shell } from 'electron';
import { writeWhole } from '../core/batch/atomic';
import { filesOf } from '../core/batch/outputs';
import { readRecipe, writeRecipe } from '../core/batch/recipe-file';
import { writeReport } from '../core/batch/report';
import { blame } from '../core/errors';
import { WRITABLE } from '../core/formats';
import { commandFor, lineOf } from '../core/project/command';
import { PROJECT_EXTENSION } from '../core/project/format';
import { pathsOf } from '../core/recipe/recipe';
import { type MainService, REQUESTS } from './contract';
import type { Dialogs } from './dialogs';
import type { Exporter } from './exporter';
import { SAMPLES } from './inputs';
import { logPath } from './log';
import { remember, remembered } from './memory';
import type { AppMenu } from './menu';
import type { Projects } from './projects';
import { recentProjects } from './recent';
import type { Workspace } from './workspace';

interface Parts extends Pick<MainService, 'start' | 'restart'> {
  workspace: Workspace;
  exporter: Exporter;
  projects: Projects;
  dialogs: Dialogs;
  menu: AppMenu;
}

/** From the desktop or a dialog. A project among them is opened first. */
export async function openPaths({ workspace, projects }: Parts, paths: string[]): Promise<void> {
  const project = paths.find((path) => path.toLowerCase().endsWith(PROJECT_EXTENSION));
  if (project) await projects.open(project);
  await workspace.open(paths.filter((path) => path !== project));
}

/** Asks where, and says whether the user went through with it. */
async function saveAs(
  { dialogs, workspace }: Parts,
  kind: 'picture' | 'recipe' | 'report',
  name: string,
  write: (path: string) => Promise<void>,
): Promise<boolean> {
  const path = await dialogs.save(kind, name);
  if (!path) return false;
  await workspace.refuseInput(path);
  await write(path);
  return true;
}

const appService = ({ start, restart, menu }: Parts) =>
  ({
    start,
    restart,
    setUp: () => ({
      preferences: remembered.preferences,
      dtypes: Object.fromEntries(
        WRITABLE.flatMap(({ extensions, writer }) =>
          extensions.map((each) => [each, writer.dtypes]),
        ),
      ),
      log: logPath(),
      version: app.getVersion(),
    }),
    setMenu: (items) => menu.show({ items }),
    setPreferences(preferences) {
      nativeTheme.themeSource = preferences.theme;
      return remember({ preferences });
    },
    showLog: () => shell.showItemInFolder(logPath()),
  }) satisfies Partial<MainService>;

const projectService = ({ projects, workspace, dialogs }: Parts) =>
  ({
    edited: () => projects.edited(),
    newProject: () => projects.open(),
    async openProject(recent) {
      const [path] = recent
        ? recentProjects().flatMap(({ path }) => (path === recent ? path : []))
        : await dialogs.open('project');
      if (path) await projects.open(path);
      else if (recent) throw new Error(`${recent} has been moved or deleted`);
    },
    async saveProject({ elsewhere }) {
      if (!elsewhere && projects.name) return projects.save();
      const [first] = (await workspace.project()).files;
      const beside = projects.name
        ? projects.path
        : first?.path.startsWith(SAMPLES)
          ? undefined
          : first?.path;
      const path = await dialogs.save(
        'project',
        (projects.name ?? 'Untitled') + PROJECT_EXTENSION,
        beside && dirname(beside),
      );
      if (path) await projects.saveAs(path);
      return path !== undefined;
    },
  }) satisfies Partial<MainService>;

function fileService(parts: Parts) {
  const { workspace, dialogs } = parts;
  const chosen = ([path]: string[]) => (path && workspace.allow(path), path);
  return {
    async open(what) {
      if (what === 'samples') return workspace.open([SAMPLES]);
      const kind = what === 'files' ? 'openFile' : 'openDirectory';
      const paths = await dialogs.open('data', { properties: [kind, 'multiSelections'] });
      await (what === 'stack' ? workspace.open(paths, true) : openPaths(parts, paths));
    },
    async relink(request) {
      const lost = workspace.inputs.firstFileOf(request.id);
      const [found] = await dialogs.open('data', { title: `Where is ${basename(lost)}?` });
      return found ? workspace.relink(request, found) : new Map();
    },
    reveal: (id) => shell.showItemInFolder(workspace.inputs.firstFileOf(id)),
    chooseFile: async (title) => chosen(await dialogs.open('data', { title })),
    chooseOutput: async () =>
      chosen(
        await dialogs.open('output', {
          title: 'Output folder',
          properties: ['openDirectory', 'createDirectory'],
        }),
      ),
    showOutput(folder) {
      workspace.allowed(folder);
      // A project could name a program as its folder.
      if (statSync(folder).isDirectory() && !/\.app\/?$/i.test(folder)) void shell.openPath(folder);
    },
    savePicture({ id, png }) {
      const { name } = parse(workspace.inputs.get(id).relative);
      return saveAs(parts, 'picture', `${name}-view.png`, (path) => writeWhole(path, png));
    },
  } satisfies Partial<MainService>;
}

const viewService = ({ workspace }: Parts) =>
  ({
    describe: (request, signal) => workspace.preview.describe(workspace.located(request), signal),
    async findLocations(ids) {
      const found = await workspace.preview.haveLocations(
        ids.map((id) => workspace.inputs.firstFileOf(id)),
      );
      return ids.filter((_, i) => found[i]);
    },
    details: (request, signal) => workspace.preview.details(workspace.located(request), signal),
    noise: (request, signal) => workspace.preview.noise(workspace.located(request), signal),
    score(request, signal) {
      workspace.allowed(request.reference.path);
      return workspace.preview.score(workspace.located(request), signal);
    },
    describeFixed(file) {
      workspace.allowed(file.path);
      return workspace.preview.describeFixed(file);
    },
    operands({ file, recipe }, signal) {
      workspace.allowed(...pathsOf(recipe));
      return workspace.preview.operands({ file: file && workspace.located(file), recipe }, signal);
    },
    resolve: (request, signal) => workspace.preview.resolve(workspace.located(request), signal),
    view: (request, signal) => workspace.preview.view(workspace.located(request), signal),
    summary: (request, signal) => workspace.preview.summary(workspace.located(request), signal),
    component: (request, signal) => workspace.preview.component(workspace.located(request), signal),
  }) satisfies Partial<MainService>;

function recipeService(parts: Parts) {
  const { workspace, dialogs } = parts;
  return {
    async openRecipe() {
      const [path] = await dialogs.open('recipe');
      if (!path) return undefined;
      const recipe = await Promise.try(readRecipe, path).catch(blame(basename(path)));
      workspace.allow(...pathsOf(recipe));
      return recipe;
    },
    saveRecipe: (recipe) =>
      saveAs(parts, 'recipe', 'recipe.json', (path) => writeRecipe(path, recipe)),
    copyCommand({ file: { id, axes, variable }, recipe, settings }) {
      const { path, series } = workspace.inputs.get(id);
      const paths = series?.byPosition ? [dirname(series.paths[0]!)] : filesOf({ path, series });
      const words = commandFor(
        recipe,
        { paths, axes, variable, stack: series && !series.byPosition },
        settings,
      );
      clipboard.writeText(lineOf(words, process.platform === 'win32' ? 'powershell' : 'posix'));
    },
  } satisfies Partial<MainService>;
}

function exportService(parts: Parts) {
  const { exporter, dialogs } = parts;
  return {
    exportFiles: (request) => exporter.exportFiles(request),
    async watchFolder(order) {
      const [folder] = await dialogs.open('data', {
        title: 'Folder to watch',
        properties: ['openDirectory'],
      });
      if (folder) exporter.watchFolder(folder, order);
    },
    steerExport: (how) => exporter.steer(how),
    saveReport: () =>
      saveAs(parts, 'report', 'report.csv', (path) => writeReport(path, exporter.ledger)),
  } satisfies Partial<MainService>;
}

/** What the window may ask for. Every request is checked against the contract first. */
export function mainService(parts: Parts): object {
  const service: MainService = {
    ...appService(parts),
    ...projectService(parts),
    ...fileService(parts),
    ...viewService(parts),
    ...recipeService(parts),
    ...exportService(parts),
  };
  return Object.fromEntries(
    Object.entries(REQUESTS).map(([name, schema]) => [
      name,
      (request: unknown, signal: AbortSignal) =>
        service[name as keyof MainService](schema.parse(request) as never, signal),
    ]),
  );
}
