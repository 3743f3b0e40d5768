// The window, from its opening to the end of the app.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { app, type BrowserWindow, dialog, nativeTheme, screen } from 'electron';
import { causeOf } from '../core/errors';
import type { Compute } from '../core/recipe/task';
import { connect } from '../core/rpc';
import type { WindowService } from './contract';
import { Dialogs } from './dialogs';
import { log } from './log';
import { remember, remembered } from './memory';
import { AppMenu } from './menu';
import { Projects } from './projects';
import { mainService, openPaths, type Parts } from './service';
import { openWindow, portTo } from './window';
import { Workspace } from './workspace';

/** A page that hangs must not keep the window open. */
const MOST_SAVING_MS = 5000;
const PROBATION_MS = 10_000;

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
  const gpu = connect<Compute>(portTo(window, 'compute'), () => ({}));
  let parts!: Parts;
  let begin: () => void;
  const begun = new Promise<void>((resolve) => (begin = resolve));
  const open = (paths: string[]) =>
    void begun
      .then(() => openPaths(parts, paths))
      .catch((error) => parts.workspace.complain(error));

  const page = connect<WindowService>(portTo(window, 'window'), (remote) => {
    const workspace = new Workspace(remote, gpu.remote);
    const menu = new AppMenu(
      (id) => void remote.command(id),
      (path) => open([path]),
    );
    const projects = new Projects(remote, workspace, (news) => {
      menu.show({ recent: news.recent });
      void remote.projectChanged(news);
    });
    menu.show();
    return mainService((parts = { workspace, projects, dialogs, menu, start, restart }));
  });
  const { workspace, projects } = parts;
  window.webContents.ipc.on('drop', (_, paths: string[]) => open(paths));

  async function start(): Promise<void> {
    projects.tell();
    const cutOff = startPaths.length === 0 && remembered.open;
    if (cutOff && existsSync(cutOff))
      await restore(cutOff).catch((error) => workspace.complain(error));
    else if (remembered.open) await remember({ open: undefined });
    begin();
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
    const detail = 'The files that are finished are kept.';
    if (
      workspace.isExporting &&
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
    for (const connection of [page, gpu]) connection.close('the window was closed');
    await Promise.allSettled(workspace.exports);
    app.quit();
  });
  window.webContents.on(
    'console-message',
    ({ level, message }) => level === 'error' && log.error(message),
  );
  window.webContents.on('render-process-gone', (_, { reason }) => {
    log.error(`The window stopped: ${reason}`);
    if (reason !== 'killed')
      dialog.showErrorBox(
        'Stillgrain has to close',
        `Its window stopped (${reason}). Finished exports are safe, and your project comes back at the next start.`,
      );
    window.destroy();
  });

  return (paths) => {
    if (window.isDestroyed()) return;
    if (window.isMinimized()) window.restore();
    window.focus();
    open(paths);
  };
}
