// Packs the built app into release/, as the installers of this system, or as those that the arguments name.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, Platform } from 'electron-builder';
import { ASSEMBLED_ELECTRON } from './runtime-paths.js';
import { ensureSystemPackages, root } from './setup.js';

/** With Electron's download out of reach, so are electron-builder's, among them the runtime of an AppImage. */
function offline() {
  ensureSystemPackages(['p7zip-full']);
  process.env.ELECTRON_BUILDER_7ZIP_PATH = '/usr/bin/7za';
  return {
    electronDist: ASSEMBLED_ELECTRON,
    electronVersion: readFileSync(join(ASSEMBLED_ELECTRON, 'version'), 'utf8'),
    linux: { target: ['deb', 'tar.gz'] },
    // Debian's ANGLE links it.
    deb: { depends: ['libxnvctrl0'] },
  };
}

process.env.CUSTOM_FPM_PATH = join(root, 'scripts/fpm.js');
const targets = process.argv.slice(2);
await build({
  projectDir: root,
  targets: Platform.current().createTarget(targets),
  config: process.env.STILLGRAIN_ELECTRON.startsWith(ASSEMBLED_ELECTRON) ? offline() : {},
  publish: 'never',
});
