import { join } from 'node:path';
import { app } from 'electron';
import log from 'electron-log/node';

export const logPath = (): string => join(app.getPath('userData'), 'logs', 'stillgrain.log');

log.transports.file.resolvePathFn = logPath;
log.transports.console.level = false;

export { log };
