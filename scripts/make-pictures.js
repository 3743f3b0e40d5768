// Makes the manual's before and after picture of each operation, from the samples, with the built command.

import { execFileSync } from 'node:child_process';
import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';

const [CELLS, DUSK] = ['cells.png', 'dusk.jpg'].map((name) => join('resources/samples', name));
const [WIDTH, HEIGHT, GAP] = [440, 330, 8];
const CLOSE = { left: 150, top: 170, width: WIDTH / 2, height: HEIGHT / 2 };
const SPECTRUM = 'log(abs(fftshift(fft2(mean(a, axis="C")))) + 1)';

const PICTURES = {
  denoise: { input: DUSK, args: ['denoise', DUSK], part: CLOSE },
  nlm: { input: CELLS, args: ['nlm', CELLS], part: CLOSE },
  mean: { input: CELLS, args: ['mean', CELLS, '--size=5'], part: CLOSE },
  svd: { input: DUSK, args: ['svd', DUSK, '--rank=20'] },
  calc: { input: DUSK, args: ['calc', SPECTRUM, `a=${DUSK}`], window: '7:11' },
};

using folder = mkdtempDisposableSync(join(tmpdir(), 'stillgrain-'));

function panel(args, window, part) {
  const path = join(folder.path, 'panel.png');
  const output = ['-o', path, '--overwrite', '--dtype=uint8', `--window=${window}`];
  execFileSync(process.execPath, ['dist/cli/stillgrain.cjs', ...args, ...output]);
  const whole = sharp(path);
  return (part ? whole.extract(part) : whole)
    .resize(WIDTH, HEIGHT, { kernel: part ? 'nearest' : 'lanczos3' })
    .toBuffer();
}

sharp.cache(false);
for (const [id, { input, args, part, window }] of Object.entries(PICTURES)) {
  const range = input === CELLS ? '0:3600' : '0:255';
  const before = await panel(['convert', input], range, part);
  const after = await panel(args, window ?? range, part);
  await sharp([before, after], { join: { across: 2, shim: GAP, background: 'white' } })
    .webp({ quality: 88 })
    .toFile(`docs/pictures/${id}-result.webp`);
}
