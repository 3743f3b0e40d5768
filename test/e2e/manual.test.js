// Runs each `stillgrain` command of the manual through a shell, on small files with the names that it uses.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { expect, it } from 'vitest';
import { bin } from '../../package.json';
import { canRunSlurm, startSlurm } from '../../scripts/slurm.js';
import { matArray, matFile } from '../support/array-files';
import { dicomFile } from '../support/dicom-files';
import { infoOf, save, savePicture, scratch } from '../support/files';
import { blocksIn, PAGES } from '../support/manual';
import { photoLike } from '../support/random';

const SIDE = 32;
const STACKS = ['cells.tif', 'film.tif', 'fmri.nii.gz', 'series.tif', 'stack.tif'];
const PICTURES = [
  'dark.tif',
  'flat.tif',
  'frames/1.tif',
  'frames/2.tif',
  'maps/a.tif',
  'scans/a.tif',
];
const PHOTOS = ['photo.jpg', 'photo.png', 'photos/a.png'];

async function examples() {
  const values = (planes, seed) => [...photoLike(SIDE, SIDE * planes, seed)];
  const complex = (name, ...planes) =>
    matArray(name, [SIDE, SIDE, ...planes], values(planes[0] ?? 1, 1), values(planes[0] ?? 1, 2));
  const slice = (z) =>
    dicomFile({
      ...{ series: '1', position: [0, 0, z], orientation: [1, 0, 0, 0, 1, 0] },
      pixels: Buffer.alloc(12, z),
    });
  const at = scratch({
    'ct/1.dcm': slice(1),
    'ct/2.dcm': slice(2),
    'iq.mat': matFile([complex('iq', 8)]),
    'scan.mat': matFile([complex('kspace'), matArray('mask', [SIDE, SIDE], values(1, 3))]),
    'recipe.json': blocksIn(PAGES['docs/command-line.md'], 'json')[0],
  });
  const stack = Uint16Array.from(values(12, 1), (value) => 4000 * value);
  for (const name of STACKS)
    await save(at(name), infoOf('TZYX', [4, 3, SIDE, SIDE], 'uint16'), stack);
  await savePicture(at('t1.nii.gz'), 1, SIDE, 3);
  for (const [i, name] of PICTURES.entries()) await savePicture(at(name), i + 1, SIDE);
  const photo = Uint8Array.from(values(48, 1), (value) => 255 * value);
  for (const name of PHOTOS)
    await save(at(name), infoOf('YXC', [4 * SIDE, 4 * SIDE, 3], 'uint8', { rgb: true }), photo);
  mkdirSync(at('bin'));
  symlinkSync(resolve(bin.stillgrain), at('bin/stillgrain'));
  return at;
}

/** The tests of the installed command fetch SwiftShader. */
const BLOCKS = Object.entries(PAGES).flatMap(([page, text]) =>
  blocksIn(text, 'sh')
    .map((block) => ({ page, commands: block.match(/^stillgrain (?!fetch).*/gm) }))
    .filter(({ commands }) => commands),
);

it.for(BLOCKS)('the commands of $page work', async ({ commands }, { skip, onTestFinished }) => {
  const needsSlurm = commands.some((command) => command.includes(' submit '));
  skip(process.platform === 'win32' || (needsSlurm && !canRunSlurm));
  const slurm = needsSlurm ? await startSlurm() : undefined;
  onTestFinished(() => slurm?.stop());

  const at = await examples();
  const env = {
    ...process.env,
    ...slurm?.variables,
    PATH: at('bin') + delimiter + process.env.PATH,
  };
  for (const command of commands) {
    const child = spawn('sh', ['-c', `exec ${command}`], { cwd: at(), env });
    let said = '';
    child.stderr.on('data', (more) => {
      said += more;
      if (command.includes('--watch') && said.includes('→')) child.kill('SIGINT');
    });
    const [status] = await once(child, 'exit');
    expect(status, `${command}\n${said}`).toBe(0);
  }
});
