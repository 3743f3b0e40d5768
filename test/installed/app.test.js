// The Linux installers, as an ordinary user meets them. It installs the .deb, so it needs root or sudo.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, globSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { File, ready } from 'h5wasm/node';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { version } from '../../package.json';
import { ensureSystemPackages, isRoot } from '../../scripts/setup.js';
import { click, exportAll, previewed, rowsOf } from '../support/app';
import { CORPUS, hasCorpus } from '../support/corpus';
import { stillgrain } from '../support/e2e';
import { listed, load, savePicture, scratch } from '../support/files';
import { maxAbs } from '../support/measures';

const NOBODY = isRoot ? { uid: 65534, gid: 65534 } : {};
const installer = (extension) =>
  globSync(resolve(`release/stillgrain-${version}-linux-*.${extension}`))[0];
const apt = (...args) =>
  execFileSync(isRoot ? 'env' : 'sudo', [
    'DEBIAN_FRONTEND=noninteractive',
    'apt-get',
    '-qqy',
    ...args,
  ]);

/** Starts it in the home folder `at`. Its fuses forbid Playwright's usual way in, and would ignore these variables. */
async function start(at, program, ...paths) {
  execFileSync('chmod', ['-R', 'a+rwX', at()]);
  const env = {
    ...{ PATH: '/usr/bin:/bin', HOME: at(), APPIMAGE_EXTRACT_AND_RUN: '1' },
    ...{ ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '--require=/missing' },
  };
  const child = spawn('xvfb-run', ['-a', program, '--remote-debugging-port=0', ...paths], {
    ...{ ...NOBODY, cwd: at(), env, detached: true },
  });
  onTestFinished(() => (process.kill(-child.pid), once(child, 'exit')));
  const address = await new Promise((found, failed) => {
    child.on('exit', (status) => failed(new Error(`it ended with ${status}`)));
    for (const input of [child.stdout, child.stderr])
      createInterface({ input }).on(
        'line',
        (line) => /ws:\S+/.test(line) && found(/ws:\S+/.exec(line)[0]),
      );
  });
  const [context] = (await chromium.connectOverCDP(address)).contexts();
  return context.pages()[0] ?? context.waitForEvent('page');
}

async function exportsAsTheCommandDoes(at, program) {
  const names = ['a.png', 'b.tif', 'c.nii.gz'];
  for (const [seed, name] of names.entries()) await savePicture(at('in', name), seed + 1, 48);
  const page = await start(at, program, 'in');
  await previewed(page);
  await exportAll(page);
  for (const name of names) {
    expect(stillgrain('nlm', at('in', name), '-o', at('expected', name)).status).toBe(0);
    const [actual, expected, input] = await Promise.all(
      ['in/stillgrain-output', 'expected', 'in'].map((folder) => load(at(folder, name))),
    );
    expect(maxAbs(actual.samples, expected.samples)).toBeLessThanOrEqual(1);
    expect(maxAbs(actual.samples, input.samples)).toBeGreaterThan(1);
  }
}

describe.runIf(process.platform === 'linux')('the installers', () => {
  beforeAll(() => {
    ensureSystemPackages([
      'xvfb',
      'xauth',
      'libglib2.0-bin',
      'shared-mime-info',
      'desktop-file-utils',
    ]);
    apt('install', '--reinstall', '--no-install-recommends', installer('deb'));
  }, 300_000);
  afterAll(() => {
    apt('remove', 'stillgrain');
    expect(existsSync('/opt/Stillgrain')).toBe(false);
  });

  it('the .deb denoises a folder', () => exportsAsTheCommandDoes(scratch(), 'stillgrain-app'));

  it('the .tar.gz denoises a folder', async () => {
    const at = scratch();
    execFileSync(
      'tar',
      ['-xf', installer('tar.gz'), '--strip-components=1', '--one-top-level=app'],
      { cwd: at() },
    );
    await exportsAsTheCommandDoes(at, at('app/stillgrain-app'));
  });

  it.runIf(installer('AppImage'))('the AppImage denoises a folder', async () => {
    const at = scratch({ 'app.AppImage': readFileSync(installer('AppImage')) });
    execFileSync('chmod', ['+x', at('app.AppImage')]);
    await exportsAsTheCommandDoes(at, at('app.AppImage'));
  });

  it('has its samples and licences', async () => {
    const page = await start(scratch(), 'stillgrain-app');
    await click(page, 'Try the samples');
    await previewed(page);
    expect(await rowsOf(page).count()).toBe(readdirSync('resources/samples').length);

    const folder = '/opt/Stillgrain/resources/licences';
    const named = readFileSync(`${folder}/README.txt`, 'utf8').match(
      /\b(?<!\.)[\w-]+\.(txt|md)\b/g,
    );
    expect(listed(folder)).toEqual([...new Set([...named, 'README.txt'])].sort());
  });

  it.skipIf(!hasCorpus)('has the WebAssembly for HDF5 and JPEG 2000', async () => {
    const at = scratch({ 'in/a.dcm': readFileSync(`${CORPUS}/dicom/MR_small_jp2klossless.dcm`) });
    await ready;
    const file = new File(at('in/b.h5'), 'w');
    file.create_dataset({ name: 'b', data: new Float32Array(400), shape: [20, 20] });
    file.close();
    const page = await start(at, 'stillgrain-app', 'in');
    await previewed(page);
    await exportAll(page);
    expect(listed(at('in/stillgrain-output'))).toEqual(['a.nii', 'b.npy']);
  });

  it('is what the desktop opens a project with, even by its URL', async () => {
    const at = scratch();
    await savePicture(at('a.png'), 1);
    const project = {
      version: 1,
      files: [{ path: 'a.png', name: 'a.png' }],
      recipe: { version: 1, steps: [{ op: 'mean', size: 3 }] },
      export: {},
    };
    writeFileSync(at('my day.stillgrain'), JSON.stringify(project));
    const gio = (...args) => execFileSync('gio', args, { encoding: 'utf8' });
    expect(gio('info', at('my day.stillgrain'))).toContain('application/x-stillgrain');
    expect(gio('mime', 'application/x-stillgrain')).toContain('stillgrain-app.desktop');
    execFileSync('desktop-file-validate', ['/usr/share/applications/stillgrain-app.desktop']);

    const page = await start(at, 'stillgrain-app', pathToFileURL(at('my day.stillgrain')).href);
    await previewed(page);
    expect(await page.title()).toContain('my day');
  });
});
