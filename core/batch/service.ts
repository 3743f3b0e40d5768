// What the scheduler and its worker threads ask of each other.

import type { Source } from '../array/source';
import { statisticsOf } from '../array/statistics';
import { withFile } from '../formats/open';
import { leavesRange } from '../recipe/recipe';
import type { Compute } from '../recipe/task';
import type { Remote } from '../rpc';
import { exportFile, type FileContext, type FileJob, forecast } from './export-file';
import { withResult } from './result';

export type BatchHost = Compute & Required<Pick<FileContext, 'reserve' | 'progress'>>;

const PROGRESS_MS = 50;

/** Passes on progress only now and then, since every lane's goes through one thread. */
function sparingly({ progress }: Remote<BatchHost>): (share: number) => void {
  let last = performance.now();
  return (share) => {
    if (performance.now() - last < PROGRESS_MS) return;
    last = performance.now();
    void progress(share);
  };
}

export const batchService = (host: Remote<BatchHost>) => ({
  exportFile: (job: FileJob, signal: AbortSignal) =>
    exportFile(job, {
      compute: host,
      signal,
      reserve: host.reserve,
      progress: sparingly(host),
    }),
  forecast,
  /** Of the input, or of the result if that has a range of its own. */
  statistics: ({ input, recipe }: Pick<FileJob, 'input' | 'recipe'>, signal: AbortSignal) => {
    const measure = (source: Source) => statisticsOf(source, { skipAlpha: true, signal });
    return withFile(input, (file) =>
      leavesRange(recipe)
        ? withResult(file, recipe, { compute: host, signal }, measure)
        : measure(file),
    );
  },
});

export type BatchService = ReturnType<typeof batchService>;
