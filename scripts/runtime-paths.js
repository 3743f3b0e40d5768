import { homedir } from 'node:os';
import { join } from 'node:path';

/** Where set-up assembles Electron when its download is out of reach. The command line finds SwiftShader there. */
export const ASSEMBLED_ELECTRON = join(
  process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
  'stillgrain',
  'electron-41',
);
