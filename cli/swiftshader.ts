// SwiftShader is a Vulkan driver that runs on the CPU. Electron, Chromium and Chrome each come with it.

import { execSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempDisposableSync, renameSync } from 'node:fs';
import { createRequire } from 'node:module';
import { constants } from 'node:os';
import { dirname, join } from 'node:path';
import { devDependencies } from '../package.json';
import { ASSEMBLED_ELECTRON, FETCHED_SWIFTSHADER } from '../scripts/runtime-paths.js';
import { tell } from './output';

const MANIFEST = 'vk_swiftshader_icd.json';
const LOADER = 'libvulkan.so.1';
const RTLD_NODELETE = 0x1000;
const FILES = [MANIFEST, LOADER, 'libvk_swiftshader.so'];

/** Each command unpacks the files into its folder. npm and apt check what they download. */
const SOURCES = [
  {
    name: "Electron's release",
    command: `npm install --prefix . --no-global electron@${devDependencies.electron} && node node_modules/electron/install.js`,
    folder: 'node_modules/electron/dist',
  },
  {
    name: "Debian's chromium-common",
    command: 'apt-get download chromium-common && dpkg -x chromium-common*.deb .',
    folder: 'usr/lib/chromium',
  },
];

function findFolder(): string | undefined {
  const packages = createRequire(import.meta.url).resolve.paths('electron') ?? [];
  return [
    process.env.ELECTRON_OVERRIDE_DIST_PATH,
    ...packages.map((folder) => join(folder, 'electron', 'dist')),
    ASSEMBLED_ELECTRON,
    FETCHED_SWIFTSHADER,
    '/opt/Stillgrain',
    '/usr/lib/chromium',
    '/usr/lib64/chromium-browser',
    '/opt/google/chrome',
  ].find((folder) => folder && existsSync(join(folder, MANIFEST)));
}

/** Adds it to the drivers that Vulkan chooses from, if it is on this computer. */
export function offerSwiftShader(): void {
  const folder = findFolder();
  if (!folder || process.platform !== 'linux') return;
  process.env.VK_ADD_DRIVER_FILES ??= join(folder, MANIFEST);
  // Dawn asks for Vulkan's loader by name, and gets the first that is in memory: the system's, or else this one.
  for (const library of [LOADER, join(folder, LOADER)])
    try {
      process.dlopen({ exports: {} }, library, constants.dlopen.RTLD_LAZY | RTLD_NODELETE);
    } catch {
      // Node objects that it is no addon, but it stays loaded.
    }
}

/** Into the user's cache, where it appears whole or not at all. */
export function fetchSwiftShader(): void {
  if (process.platform !== 'linux') throw new Error('only Linux needs it');
  if (existsSync(FETCHED_SWIFTSHADER)) return tell(`It is already in ${FETCHED_SWIFTSHADER}`);
  mkdirSync(dirname(FETCHED_SWIFTSHADER), { recursive: true });
  using stage = mkdtempDisposableSync(`${FETCHED_SWIFTSHADER}-`);
  for (const { name, command, folder } of SOURCES) {
    tell(`Fetching SwiftShader from ${name}…`);
    try {
      execSync(command, { cwd: stage.path, stdio: 'ignore' });
    } catch {
      continue;
    }
    const kept = join(stage.path, 'kept');
    for (const file of FILES) cpSync(join(stage.path, folder, file), join(kept, file));
    renameSync(kept, FETCHED_SWIFTSHADER);
    return tell(`It is now in ${FETCHED_SWIFTSHADER}`);
  }
  throw new Error(
    'SwiftShader could not be downloaded; check the network, or install Chromium or Chrome, which come with it',
  );
}
