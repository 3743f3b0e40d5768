// Packs the built app into release/, as the installers of this system, or as those that the arguments name.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, Platform } from 'electron-builder';
import { ASSEMBLED_ELECTRON } from './runtime-paths.js';
import { ensureSystemPackages, root } from './setup.js';

const targets = process.argv.slice(2);
const config = {};
process.env.CUSTOM_FPM_PATH = join(root, 'scripts/fpm.js');

// With Electron's download out of reach, so are electron-builder's, among them the runtime of an AppImage.
if (process.env.STILLGRAIN_ELECTRON.startsWith(ASSEMBLED_ELECTRON)) {
  ensureSystemPackages(['p7zip-full']);
  process.env.ELECTRON_BUILDER_7ZIP_PATH = '/usr/bin/7za';
  if (targets.length === 0) targets.push('deb', 'tar.gz');
  config.electronDist = ASSEMBLED_ELECTRON;
  config.electronVersion = readFileSync(join(ASSEMBLED_ELECTRON, 'version'), 'utf8');
  // Debian's ANGLE links it.
  config.deb = { depends: ['libxnvctrl0'] };
}

await build({ targets: Platform.current().createTarget(targets), config, publish: 'never' });
