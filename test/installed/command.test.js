// The command, installed away from the checkout and with an empty cache. The git URL gives what is committed.

import { spawnSync } from 'node:child_process';
import { copyFileSync, globSync, mkdirSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { root } from '../../scripts/setup.js';
import { stillgrain } from '../support/e2e';
import { scratch } from '../support/files';

const SAMPLE = 'resources/samples/cells.png';
const SOURCES = {
  'a packed file': (at) => {
    spawnSync('npm', ['pack', '--pack-destination', at()]);
    return globSync(at('*.tgz'))[0];
  },
  'a git URL': () => `git+${pathToFileURL(root)}`,
};
const PLACES = {
  globally: { flags: ['--global'], bin: 'bin/stillgrain' },
  'in a folder': { flags: [], bin: 'node_modules/.bin/stillgrain' },
};
const WAYS = Object.keys(SOURCES).flatMap((from) => Object.keys(PLACES).map((to) => [to, from]));

it.runIf(process.platform === 'linux').each(WAYS)(
  'installs %s from %s, and denoises',
  (to, from) => {
    const at = scratch();
    const { flags, bin } = PLACES[to];
    // npm's own variables would tie the installation to this run.
    const outside = Object.entries(process.env).filter(
      ([name]) => !/^(npm_|ELECTRON_|VK_)/.test(name),
    );
    const env = { ...Object.fromEntries(outside), XDG_CACHE_HOME: at('cache') };
    const run = (program, ...args) =>
      spawnSync(program, args, { cwd: at(), env, encoding: 'utf8' });
    mkdirSync(at('prefix'));
    const installing = run('npm', 'install', ...flags, '--prefix', at('prefix'), SOURCES[from](at));
    expect(installing.status, installing.stderr).toBe(0);

    copyFileSync(SAMPLE, at('cells.png'));
    const denoise = () => run(at('prefix', bin), 'nlm', 'cells.png', '-o', 'clean.png');
    const first = denoise();
    if (first.status !== 0) {
      const [, advice] = /run "stillgrain ([\w-]+)"/.exec(first.stderr);
      expect(run(at('prefix', bin), advice).status).toBe(0);
      expect(denoise().status).toBe(0);
    }
    stillgrain('nlm', SAMPLE, '-o', at('expected.png'));
    expect(
      stillgrain('compare', at('expected.png'), at('clean.png'), '--json').json.maxAbs,
    ).toBeLessThanOrEqual(1);
  },
);
