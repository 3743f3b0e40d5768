import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { wholeOf } from '../../core/array/region';
import { withFile } from '../../core/formats/open';

/** Real files with known values, kept outside the project. Tests that need them are skipped without. */
export const CORPUS = resolve(process.env.STILLGRAIN_CORPUS ?? '../shared/corpus');
export const hasCorpus = existsSync(CORPUS);

/** The PNGs in one of its folders, as float32. */
export const picturesIn = (folder) =>
  Promise.all(
    readdirSync(join(CORPUS, folder))
      .filter((name) => name.endsWith('.png'))
      .map((name) =>
        withFile({ path: join(CORPUS, folder, name) }, async ({ info, read }) => ({
          info: { ...info, dtype: 'float32' },
          clean: Float32Array.from(await read(wholeOf(info.shape))),
        })),
      ),
  );
