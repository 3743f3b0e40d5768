// Times every operation at its defaults on files as users bring them, through the command from start to exit, and
// through the window. Arguments keep the cases whose names hold all of them, such as `large svd command`.

import { mkdirSync, mkdtempDisposableSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { drop, exportAll, launch, previewed } from '../support/app.js';
import { npyFile } from '../support/array-files.js';
import { gaussian, photoLike } from '../support/random.js';
import { timed } from './app.js';
import { report, stillgrain } from './command.js';

const KINDS = [
  { file: 'colour.jpg', dtype: 'uint8', axes: 'YXC', small: [421, 587, 3], large: [3919, 5881, 3] },
  { file: 'grey.png', dtype: 'uint16', axes: 'YX', small: [487, 541], large: [4001, 4999] },
  {
    file: 'deflate.tif',
    dtype: 'uint16',
    axes: 'TYX',
    small: [11, 149, 173],
    large: [151, 811, 997],
  },
  {
    file: 'volume.nii.gz',
    dtype: 'int16',
    axes: 'ZYX',
    small: [23, 109, 91],
    large: [227, 311, 283],
  },
  {
    file: 'complex.mat',
    dtype: 'complex64',
    axes: 'TYX',
    small: [9, 127, 113],
    large: [199, 257, 191],
  },
];
const PRESETS = {
  nlm: 'automatic',
  denoise: 'best',
  mean: 'smooth',
  svd: 'compress',
  calc: 'spectrum',
};

using folder = mkdtempDisposableSync(join(tmpdir(), 'stillgrain-'));
const at = (...names) => join(folder.path, ...names);

/** Every plane is a changing mixture of two scenes, with noise. */
function make({ file, dtype, axes }, shape) {
  const [height, width] = [...'YX'].map((axis) => shape[axes.indexOf(axis)]);
  const [one, other, normal] = [
    photoLike(width, height, 11),
    photoLike(width, height, 12),
    gaussian(13),
  ];
  const [parts, white] = [dtype === 'complex64' ? 2 : 1, dtype === 'uint8' ? 255 : 3000];
  const interleaved = parts * (axes.endsWith('C') ? shape.at(-1) : 1);
  const samples = new Float32Array(shape.reduce((a, b) => a * b, parts)).map((_, i) => {
    const pixel = Math.floor(i / interleaved);
    const share = Math.cos(Math.floor(pixel / one.length) / 7 + (i % interleaved) / 3) ** 2;
    const k = pixel % one.length;
    return white * (share * one[k] + (1 - share) * other[k] + 0.04 * normal());
  });
  writeFileSync(
    at('raw.npy'),
    npyFile(parts > 1 ? "'<c8'" : "'<f4'", `(${shape})`, samples.buffer),
  );
  rmSync(at('in'), { recursive: true, force: true });
  mkdirSync(at('in'));
  stillgrain(
    'convert',
    at('raw.npy'),
    '-o',
    at('in', file),
    '--axes',
    axes,
    '--dtype',
    dtype,
    '--compress',
  );
  return at('in', file);
}

const WAYS = {
  command(path, op) {
    const format = { svd: ['--format=npz'], calc: ['--format=tiff'] }[op] ?? [];
    return stillgrain('run', PRESETS[op], path, '-o', at('in/stillgrain-output'), ...format);
  },

  async window(path, op) {
    const { app, page } = await launch(at('profile'));
    await page.getByLabel('Presets').selectOption(PRESETS[op]);
    if (op === 'svd') await page.getByLabel('Format').selectOption('Compressed (NPZ)');
    const previewMs = await timed(() => drop(page, [path]).then(() => previewed(page)));
    const exportMs = await timed(() => exportAll(page));
    await app.close();
    return { previewMs, exportMs };
  },
};

const cases = Object.keys(PRESETS).flatMap((op) => Object.keys(WAYS).map((way) => ({ op, way })));
for (const size of ['small', 'large'])
  for (const kind of KINDS) {
    let path;
    for (const { op, way } of cases) {
      const name = `${size} ${kind.file} ${kind[size].join('x')} ${op} ${way}`;
      if (!process.argv.slice(2).every((word) => name.includes(word))) continue;
      path ??= make(kind, kind[size]);
      report(name, await WAYS[way](path, op));
      rmSync(at('in/stillgrain-output'), { recursive: true });
    }
  }
