import { join, resolve } from 'node:path';
import { app, dialog, Menu, nativeTheme } from 'electron';
import type { Compute } from '../core/recipe/task';
import { connect } from '../core/rpc';
import type { WindowService } from './contract';
import { applyGpuSwitches, isProbe, probe } from './gpu-switches';
import { exportsRunning, mainService } from './service';
import { declareOrigin, openWindow, portTo } from './window';
import { Workspace } from './workspace';

/** The arguments that are neither switches nor the app itself. */
const startPaths = process.argv
  .slice(1)
  .filter((argument) => !argument.startsWith('-') && resolve(argument) !== app.getAppPath());

function start(onNoGpu: () => void): void {
  nativeTheme.themeSource = 'dark';
  const window = openWindow('index.html', {
    ...{ width: 1280, height: 760, minWidth: 960, minHeight: 560 },
    backgroundColor: '#1b1c1e',
    icon: join(import.meta.dirname, '../../resources/icon.png'),
  });

  const gpu = connect<Compute>(portTo(window, 'compute'), () => ({}));
  const page = connect<WindowService>(portTo(window, 'window'), (remote) => {
    const workspace = new Workspace(remote, gpu.remote);
    window.webContents.ipc.on('drop', (_, paths: string[]) => void workspace.open(paths));
    return mainService(window, workspace, startPaths);
  });
  window.webContents.once('did-finish-load', () => {
    gpu.remote.gpuInfo().then(({ software }) => software && onNoGpu(), onNoGpu);
  });

  const quit = async () => {
    for (const connection of [page, gpu]) connection.close('the window was closed');
    await Promise.allSettled(exportsRunning);
    app.quit();
  };
  app.on('window-all-closed', quit);
  app.on('will-quit', (event) => {
    if (exportsRunning.size === 0) return;
    event.preventDefault();
    void quit();
  });
  window.webContents.on('render-process-gone', (_, { reason }) => {
    if (reason !== 'killed')
      dialog.showErrorBox(
        'Stillgrain has to close',
        `Its window stopped (${reason}). Finished exports are safe.`,
      );
    void quit();
  });
}

declareOrigin();
Menu.setApplicationMenu(
  process.platform === 'darwin'
    ? Menu.buildFromTemplate([{ role: 'appMenu' }, { role: 'editMenu' }, { role: 'windowMenu' }])
    : null,
);
if (isProbe) {
  void app.whenReady().then(probe);
} else {
  const onNoGpu = applyGpuSwitches();
  void app.whenReady().then(() => start(onNoGpu));
}
