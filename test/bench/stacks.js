// Times `stillgrain mean` on a 512 MB series and on one ten times as long, under a small GPU budget and
// beside a plain `convert`. Prints a JSON line for each. It needs 11 GB of space.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { unnamedArray } from '../../core/array/info';
import { withFile } from '../../core/formats/open';
import { meanAt } from '../support/mean-reference';
import { photoLike } from '../support/random';
import { report, stillgrain } from './command';
import { writeStack } from './stack';

const TOLERANCE = 2e-6;
const folder = mkdtempSync(join(tmpdir(), 'stillgrain-'));
const [input, output] = [join(folder, 'in.npy'), join(folder, 'out.npy')];
const read = (path, start, shape) => withFile({ path }, (file) => file.read({ start, shape }));

/** Along a line through the last volume but one, which crosses the seams of many tiles. */
async function errorOf(times) {
  const shape = [3, 64, 256, 256];
  const before = await read(input, [times - 3, 0, 0, 0], shape);
  const after = await read(output, [times - 2, 0, 0, 0], shape.with(0, 1));
  const errorAt = (y) =>
    Math.abs(
      after[((y >> 2) * 256 + y) * 256 + 200] -
        meanAt(shape, before, [3, 3, 3, 3], [1, y >> 2, y, 200]),
    );
  return Math.max(...Array.from({ length: 256 }, (_, y) => errorAt(y)));
}

try {
  for (const times of [32, 320]) {
    await writeStack(
      input,
      unnamedArray([times, 64, 256, 256], 'float32'),
      photoLike(256, 64 * 256),
    );
    const convertMs = stillgrain('convert', input, '-o', output).ms;
    rmSync(output);
    const result = stillgrain('mean', input, '-o', output, '--gpu-memory', '128MB');
    const error = await errorOf(times);
    if (!(error < TOLERANCE)) throw new Error(`the result is wrong by ${error}`);
    report(`mean ${times}x64x256x256`, { ...result, convertMs });
    rmSync(output);
  }
} finally {
  rmSync(folder, { recursive: true });
}
