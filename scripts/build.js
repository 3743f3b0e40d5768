// Builds the command line and the app into dist/. `node scripts/build.js cli` builds one part.

import { chmodSync, copyFileSync } from 'node:fs';
import { join } from 'node:path';
import vue from '@vitejs/plugin-vue';
import { build } from 'vite';

const root = join(import.meta.dirname, '..');

/** Native sharp leaks memory inside Electron, so the app's copy loads the WebAssembly build instead. */
const wasmSharp = {
  name: 'wasm-sharp',
  enforce: 'pre',
  resolveId: (id, importer) =>
    id === './sharp.mjs' && importer.includes('sharp')
      ? join(root, 'electron/sharp-binding.ts')
      : null,
};

const LICENCES = { fileName: 'licences.md' };
const HELPER = 'core/formats/codecs/helper.ts';
/** They find their WebAssembly beside their own files. */
const WASM_PACKAGES = ['h5wasm', '@cornerstonejs/codec-charls', '@cornerstonejs/codec-openjpeg'];

const forNode = (
  outDir,
  input,
  external,
  { plugins = [], output = {}, target = 'node26' } = {},
) => ({
  plugins,
  ssr: { noExternal: true, external: [...external, ...WASM_PACKAGES] },
  build: {
    ssr: true,
    outDir,
    target,
    license: LICENCES,
    rolldownOptions: { input, output: { chunkFileNames: '[name]-[hash].js', ...output } },
  },
});

const PARTS = {
  cli: forNode(
    'dist/cli',
    ['cli/main.ts', 'cli/worker.ts', 'scripts/runtime-paths.js', HELPER],
    ['sharp', 'webgpu'],
  ),
  electron: forNode(
    'dist/electron',
    ['electron/main.ts', 'electron/worker.ts', HELPER],
    ['electron'],
    {
      plugins: [wasmSharp],
      // Electron brings its own Node.
      target: 'node24',
    },
  ),
  preload: forNode('dist/preload', ['electron/preload.ts'], ['electron'], {
    output: { format: 'cjs', entryFileNames: 'preload.cjs' },
  }),
  renderer: {
    root: join(root, 'renderer'),
    plugins: [vue()],
    worker: { format: 'es' },
    build: {
      outDir: join(root, 'dist/renderer'),
      emptyOutDir: true,
      assetsInlineLimit: 0,
      license: LICENCES,
      // In kB. The page loads from the disk.
      chunkSizeWarningLimit: 1000,
    },
  },
  bench: forNode(
    'dist/bench',
    ['bench', 'files', 'stacks', 'compression', 'denoising'].map((name) => `test/bench/${name}.js`),
    ['sharp', 'webgpu'],
  ),
};

process.chdir(root);
const names =
  process.argv.length > 2 ? process.argv.slice(2) : ['cli', 'electron', 'preload', 'renderer'];
for (const name of names)
  await build({ configFile: false, logLevel: 'warn', root, ...PARTS[name] });
if (names.includes('cli')) {
  copyFileSync('cli/launch.cjs', 'dist/cli/stillgrain.cjs');
  chmodSync('dist/cli/stillgrain.cjs', 0o755);
}
