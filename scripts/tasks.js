// The npm scripts. Each does its own set-up, so any of them can be the first command in a fresh clone.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join, resolve } from 'node:path';
import {
  ensureElectron,
  ensurePackages,
  ensureSystemPackages,
  hasDisplay,
  isRoot,
  root,
  undoGlobalLink,
} from './setup.js';

const VITEST = 'node_modules/vitest/vitest.mjs';
const NO_DISPLAY = `There is no display, so the window cannot open. The command line needs none:
  npm run build && npx stillgrain nlm resources/samples -o denoised`;

/** Runs a program, and ends with its status if it fails. */
async function run(program, args, options) {
  const child = spawn(program, args, { stdio: 'inherit', ...options });
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => child.kill(signal));
  const [status] = await once(child, 'exit');
  if (status !== 0) process.exit(status ?? 1);
}

const build = (...parts) => run(process.execPath, [join(root, 'scripts/build.js'), ...parts]);

/** Without a GPU the command line borrows Electron's SwiftShader. With one, it can do without. */
function offerSwiftShader() {
  try {
    ensureElectron();
  } catch (error) {
    console.error(
      `${error.message}\nUntil then the window cannot open, and the command line needs a GPU.`,
    );
  }
}

/** Runs a script that starts the built app, on a virtual display if there is no real one. */
async function driveApp(script, args) {
  ensurePackages();
  const env = { ...process.env, STILLGRAIN_ELECTRON: ensureElectron() };
  await build();
  if (hasDisplay) return run(process.execPath, [script, ...args], { env });
  ensureSystemPackages(['xvfb', 'xauth']);
  const display = ['--auto-servernum', '--server-args=-screen 0 1440x900x24'];
  await run('xvfb-run', [...display, process.execPath, script, ...args], { env });
}

/** Runs a benchmark that needs building, and may start the built command. */
async function timeCommand(script, args) {
  ensurePackages();
  offerSwiftShader();
  await build('cli', 'bench');
  await run(process.execPath, [join(root, 'dist/bench', script), ...args]);
}

const TASKS = {
  async start(args) {
    if (!hasDisplay) throw new Error(NO_DISPLAY);
    ensurePackages();
    const electron = ensureElectron();
    await build();
    // npm runs scripts in the package's folder; relative paths are meant from where the user stands.
    await run(electron, [root, ...(isRoot ? ['--no-sandbox'] : []), ...args], {
      cwd: resolve(process.env.INIT_CWD ?? '.'),
    });
  },

  async build() {
    ensurePackages();
    offerSwiftShader();
    await build();
  },

  /** npm runs it on installing in a clone, on packing, and on installing from a git URL. */
  async prepare() {
    ensurePackages();
    await build('cli');
    undoGlobalLink();
  },

  async package(targets) {
    ensurePackages();
    const env = { ...process.env, STILLGRAIN_ELECTRON: ensureElectron() };
    await build();
    await run(process.execPath, [join(root, 'scripts/package.js'), ...targets], { env });
  },

  async docs() {
    await TASKS.build();
    await run(process.execPath, ['scripts/make-pictures.js']);
    await run(process.execPath, [VITEST, 'run', 'unit/manual', '--update']);
  },

  test: (args) => driveApp(VITEST, ['run', ...args]),

  'test:installed': (args) => driveApp(VITEST, ['run', '--mode=installed', ...args]),

  bench: (args) => timeCommand('bench.js', args),
};
for (const name of ['batch', 'browsing', 'everyday', 'window'])
  TASKS[`bench:${name}`] = (args) => driveApp(`test/bench/${name}.js`, args);
for (const name of ['compression', 'denoising', 'files', 'stacks'])
  TASKS[`bench:${name}`] = (args) => timeCommand(`${name}.js`, args);

const [task, ...args] = process.argv.slice(2);
try {
  await TASKS[task](args);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
