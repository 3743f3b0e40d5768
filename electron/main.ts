import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { app, Menu } from 'electron';
import { applyGpuSwitches, isProbe, probe } from './gpu-switches';
import { log } from './log';
import { remembered } from './memory';
import { declareOrigin } from './window';
import { openWorkbench } from './workbench';

/** The arguments that are neither switches nor the app itself. A Linux desktop may pass a file as a URL. */
const startPaths = process.argv
  .slice(1)
  .filter((argument) => !argument.startsWith('-'))
  .map((argument) => (argument.startsWith('file://') ? fileURLToPath(argument) : resolve(argument)))
  .filter((path) => path !== app.getAppPath());

declareOrigin();
Menu.setApplicationMenu(null);
if (isProbe) {
  void app.whenReady().then(probe);
} else if (app.requestSingleInstanceLock(startPaths)) {
  log.info(
    `Stillgrain ${app.getVersion()}, Electron ${process.versions.electron}, ${process.platform} ${process.arch}`,
  );
  process.on('uncaughtExceptionMonitor', log.error);
  app.on('child-process-gone', (_, { type, reason }) =>
    log.warn(`The ${type} process stopped: ${reason}`),
  );

  const onNoGpu = applyGpuSwitches(remembered.preferences.adapter);
  const workbench = app.whenReady().then(() => openWorkbench(startPaths, onNoGpu));
  app.on(
    'second-instance',
    (_event, _arguments, _folder, paths) => void workbench.then((open) => open(paths as string[])),
  );
  app.on('open-file', (event, path) => {
    event.preventDefault();
    void workbench.then((open) => open([path]));
  });
} else {
  app.quit();
}
