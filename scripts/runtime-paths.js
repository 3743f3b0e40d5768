import { homedir } from 'node:os';
import { join } from 'node:path';

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'stillgrain');

/** Where set-up assembles Electron when its download is out of reach. */
export const ASSEMBLED_ELECTRON = join(CACHE, 'electron-41');
export const FETCHED_SWIFTSHADER = join(CACHE, 'swiftshader');
export const COMPILED_CODE = join(CACHE, 'compiled');
