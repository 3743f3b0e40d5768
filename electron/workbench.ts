// The window, from its opening to the end of the app.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { app, type BrowserWindow, dialog, nativeTheme, screen } from 'electron';
import { causeOf, Mishap } from '../core/errors';
import type { Compute } from '../core/recipe/task';
import type { WindowService } from './contract';
import { Desktop } from './desktop';
import { Dialogs } from './dialogs';
import { Exporter } from './exporter';
import { Link } from './link';
import { log } from './log';
import { remember, remembered } from './memory';
import { AppMenu } from './menu';
import { Projects } from './projects';
import { mainService, openPaths } from './service';
import { openWindow } from './window';
import { Workspace } from './workspace';

/** A page that hangs must not keep the window open. */
const MOST_SAVING_MS = 5000;
const PROBATION_MS = 10_000;
const [MOST_CRASHES, CRASH_MEMORY_MS] = [4, 30_000];

/** Where it was, if that is still on a screen. */
function openInPlace(): BrowserWindow {
  const { workArea } = remembered.window
    ? screen.getDisplayMatching(remembered.window)
    : screen.getPrimaryDisplay();
  const { maximized, ...box } = remembered.window ?? { x: NaN, y: NaN, width: 1360, height: 840 };
  const [width, height] = [
    Math.min(box.width, workArea.width),
    Math.min(box.height, workArea.height),
  ];
  const isSeen =
    box.x + width > workArea.x &&
    box.x < workArea.x + workArea.width &&
    box.y >= workArea.y &&
    box.y < workArea.y + workArea.height;
  nativeTheme.themeSource = remembered.preferences.theme;
  const window = openWindow('index.html', {
    ...{ ...(isSeen && box), width, height, minWidth: 1024, minHeight: 600 },
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#1b1c1e' : '#f4f5f6',
    icon: join(import.meta.dirname, '../../resources/icon.png'),
  });
  if (maximized) window.maximize();
  return window;
}

/** Gives what opens more paths in it. */
export function openWorkbench(
  startPaths: string[],
  onNoGpu: () => void,
): (paths: string[]) => void {
  const window = openInPlace();
  const dialogs = new Dialogs(window);
  const page = new Link<WindowService>(window, 'window', true);
  const gpu = new Link<Compute>(window, 'compute', false);
  const begun = Promise.withResolvers<void>();
  const open = (paths: string[]) =>
    void begun.promise
      .then(() => openPaths(parts, paths))
      .catch((error) => workspace.complain(error));

  const workspace = new Workspace(page.remote, gpu.remote);
  const exporter = new Exporter(page.remote, gpu.remote, workspace, new Desktop(window));
  const menu = new AppMenu(
    (id) => void page.remote.command(id),
    (path) => open([path]),
  );
  const projects = new Projects(page.remote, workspace, exporter, (news) => {
    menu.show({ recent: news.recent });
    void page.remote.projectChanged(news);
  });
  const parts = { workspace, exporter, projects, dialogs, menu, start, restart };
  menu.show();
  page.serve(mainService(parts));
  gpu.serve({});
  window.webContents.ipc.on('drop', (_, paths: string[]) => open(paths));

  let pages = 0;
  let isShown = false;
  async function start(): Promise<void> {
    const isFirst = pages++ === 0;
    await Promise.all([
      gpu.open(),
      page.open(isFirst ? undefined : (remote) => workspace.reload(remote)),
    ]);
    isShown = true;
    projects.tell();
    if (isFirst) return begin();
    exporter.retell();
    await page.remote.complain(
      `the window stopped, and has been restored${exporter.isBusy ? '; the export goes on' : ''}`,
    );
  }

  async function begin(): Promise<void> {
    const cutOff = startPaths.length === 0 && remembered.open;
    if (cutOff && existsSync(cutOff))
      await restore(cutOff).catch((error) => workspace.complain(error));
    else if (remembered.open) await remember({ open: undefined });
    begun.resolve();
    open(startPaths);
    gpu.remote.gpuInfo().then(
      (info) => (log.info(`Adapter: ${JSON.stringify(info)}`), info.software && onNoGpu()),
      (error) => (log.error(causeOf(error)), onNoGpu()),
    );
  }

  /** A project that brings the app down at once must not do so at every start. */
  async function restore(path: string): Promise<void> {
    await projects.open(path).finally(() => remember({ open: undefined }));
    void setTimeout(PROBATION_MS).then(() =>
      window.isDestroyed() ? undefined : remember({ open: projects.path }),
    );
  }

  async function restart(): Promise<void> {
    if (!(await mayLeave())) return;
    await remember({ open: projects.path });
    app.relaunch({
      args: process.argv
        .slice(1)
        .filter((each) => each.startsWith('-') || each === app.getAppPath()),
    });
    window.destroy();
  }

  async function mayLeave(): Promise<boolean> {
    const detail = 'The files that are finished are kept, and the next export takes up the rest.';
    if (
      exporter.isBusy &&
      !(await dialogs.confirm(
        'Stop the export and close?',
        'Stop and close',
        'Keep exporting',
        detail,
      ))
    )
      return false;
    const isSafe = await Promise.race([projects.save(), setTimeout(MOST_SAVING_MS)]).then(
      () => true,
      (error) => dialogs.confirm('Close without saving?', 'Close', 'Cancel', causeOf(error)),
    );
    if (isSafe)
      await remember({
        open: undefined,
        window: { ...window.getNormalBounds(), maximized: window.isMaximized() },
      });
    return isSafe;
  }

  let leaving: Promise<unknown> | undefined;
  window.on('close', (event) => {
    event.preventDefault();
    leaving ??= mayLeave().then((may) => (may ? window.destroy() : (leaving = undefined)));
  });
  app.on('window-all-closed', async () => {
    exporter.steer('cancel');
    for (const link of [page, gpu]) link.close(new Error('the window was closed'));
    await exporter.finished;
    app.quit();
  });
  window.webContents.on(
    'console-message',
    ({ level, message }) => level === 'error' && log.error(message),
  );
  let crashes: number[] = [];
  window.webContents.on('render-process-gone', (_, { reason }) => {
    log.error(`The window stopped: ${reason}`);
    // An export gives up by itself on a file that brings the page down.
    if (!isShown || !exporter.isBusy) crashes.push(Date.now());
    crashes = crashes.filter((time) => time > Date.now() - CRASH_MEMORY_MS);
    isShown = false;
    if (crashes.length >= MOST_CRASHES) {
      dialog.showErrorBox(
        'Stillgrain has to close',
        `Its window keeps stopping (${reason}). Your project and the finished exports are safe.`,
      );
      return window.destroy();
    }
    for (const link of [page, gpu]) link.reset(new Mishap(`the window stopped (${reason})`));
    workspace.restartViewer();
    // Chromium is still clearing up the old process.
    setImmediate(() => window.isDestroyed() || window.reload());
  });

  return (paths) => {
    if (window.isDestroyed()) return;
    if (window.isMinimized()) window.restore();
    window.focus();
    open(paths);
  };
}
