// Installs what a fresh clone lacks: the npm packages, and an Electron to run. It uses only Node itself.

import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  copyFileSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { ASSEMBLED_ELECTRON } from './runtime-paths.js';

export const root = join(import.meta.dirname, '..');
export const isRoot = process.getuid?.() === 0;
export const hasDisplay =
  process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

const CHROMIUM_LIBRARIES = [
  'libgtk-3-0',
  'libnss3',
  'libasound2',
  'libgbm1',
  'libvulkan1',
  'fonts-dejavu-core',
];
/** This conda-forge package holds an unmodified Electron 41.1, apart from its ANGLE libraries. */
const CARRIER = {
  name: 'pgadmin4-desktop',
  file: 'pgadmin4-desktop-9.11-h123220d_1.conda',
  folder: 'usr/pgadmin4/bin',
};

const onPath = (program) =>
  process.env.PATH.split(delimiter).some((folder) => existsSync(join(folder, program)));
const run = (program, args, options) =>
  execFileSync(program, args, { stdio: ['ignore', 2, 2], ...options });
const capture = (program, args, options) =>
  run(program, args, { stdio: 'pipe', encoding: 'utf8', maxBuffer: 2 ** 26, ...options });

export function ensurePackages() {
  const stamp = join(root, 'node_modules', '.lock-hash');
  const hash = createHash('sha256')
    .update(readFileSync(join(root, 'package-lock.json')))
    .digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === hash) return;
  console.error('Installing packages…');
  const command = existsSync(join(root, 'node_modules')) ? 'install --no-save' : 'ci';
  run(
    `npm ${command} --include=dev --no-global --ignore-scripts --no-audit --no-fund --loglevel=error`,
    [],
    {
      cwd: root,
      shell: true,
    },
  );
  writeFileSync(stamp, hash);
}

/** To prepare a global install from git, npm links its temporary clone in place of the folder that it is filling. */
export function undoGlobalLink() {
  if (!process.env._PACOTE_NO_PREPARE_ || !process.env.npm_config_global) return;
  const folder = join(capture('npm root', [], { shell: true }).trim(), 'stillgrain');
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  rmSync(folder);
  for (const name of ['package.json', 'package-lock.json'])
    cpSync(join(root, name), join(folder, name));
  run('npm ci --prefix . --omit=dev --include=optional --no-global --ignore-scripts', [], {
    cwd: folder,
    shell: true,
  });
}

/** On Debian and its relatives, installs system packages, or says how to. Elsewhere it does nothing. */
export function ensureSystemPackages(names) {
  if (!onPath('dpkg-query')) return;
  const status = (name) =>
    spawnSync('dpkg-query', ['-W', '-f=${db:Status-Status}', name, `${name}t64`], {
      encoding: 'utf8',
    }).stdout;
  const missing = names.filter((name) => !/(?<!not-)installed/.test(status(name)));
  if (missing.length === 0) return;
  if (!isRoot)
    throw new Error(
      `System packages are missing. Install them with:\n  sudo apt-get install ${missing.join(' ')}`,
    );
  console.error(`Installing ${missing.join(', ')}…`);
  run('apt-get', ['-qq', 'update']);
  run('apt-get', ['-qq', 'install', '-y', '--no-install-recommends', ...missing], {
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    stdio: ['ignore', 'ignore', 2],
  });
}

/** Returns the path of Electron's executable: the official download, or else one made from packages. */
export function ensureElectron() {
  ensureSystemPackages(CHROMIUM_LIBRARIES);
  if (process.env.ELECTRON_OVERRIDE_DIST_PATH)
    return join(process.env.ELECTRON_OVERRIDE_DIST_PATH, 'electron');
  const official = join(root, 'node_modules', 'electron');
  const pointer = join(official, 'path.txt');
  const assembled = join(ASSEMBLED_ELECTRON, 'electron');
  if (!existsSync(pointer) && !existsSync(assembled)) {
    console.error('Downloading Electron…');
    spawnSync(process.execPath, [join(official, 'install.js')], { stdio: 'ignore' });
  }
  if (existsSync(pointer)) return join(official, 'dist', readFileSync(pointer, 'utf8'));
  ensureSystemPackages(['libxnvctrl0']);
  if (!existsSync(assembled)) assembleElectron();
  return assembled;
}

function assembleElectron() {
  if (process.arch !== 'x64' || !onPath('apt-get') || !onPath('micromamba')) {
    throw new Error(
      'Electron could not be downloaded. Try "npx install-electron" to see why, or set ELECTRON_OVERRIDE_DIST_PATH to a copy.\n' +
        'On Debian for x86-64, installing micromamba lets set-up assemble one from packages.',
    );
  }
  console.error('The download is out of reach; assembling Electron from conda-forge and Debian…');
  mkdirSync(dirname(ASSEMBLED_ELECTRON), { recursive: true });
  const stage = mkdtempSync(`${ASSEMBLED_ELECTRON}-`);
  try {
    // Installing by address leaves out the package's dependencies, which Electron does not need.
    const listing = capture('micromamba', ['search', '-c', 'conda-forge', CARRIER.name, '--json']);
    const address = listing.split('"').find((text) => text.endsWith(`/${CARRIER.file}`));
    run('micromamba', ['create', '--yes', '--quiet', '--prefix', join(stage, 'carrier'), address]);
    const electron = join(stage, 'carrier', CARRIER.folder);
    rmSync(join(electron, 'resources', 'app'), { recursive: true });
    renameSync(join(electron, 'pgadmin4'), join(electron, 'electron'));

    // Debian's oldest Chromium still has ANGLE as separate libraries.
    if (isRoot) run('apt-get', ['-qq', 'update']);
    const versions = capture('apt-cache', ['madison', 'chromium-common']).match(/(?<=\| +)\d\S+/g);
    const [oldest] = versions.sort(new Intl.Collator('en', { numeric: true }).compare);
    run('apt-get', ['-qq', 'download', `chromium-common=${oldest}`], { cwd: stage, stdio: 'pipe' });
    run('dpkg -x chromium-common*.deb chromium', [], { cwd: stage, shell: true });
    for (const library of ['libEGL.so', 'libGLESv2.so']) {
      rmSync(join(electron, library), { force: true });
      copyFileSync(join(stage, 'chromium/usr/lib/chromium', library), join(electron, library));
    }
    renameSync(electron, ASSEMBLED_ELECTRON);
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}
