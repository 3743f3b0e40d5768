// What the scheduler and its worker threads ask of each other.

import { statisticsOf } from '../array/statistics';
import { type FileRef, withFile } from '../formats/open';
import type { Compute } from '../recipe/task';
import type { Remote } from '../rpc';
import { exportFile, type FileContext, type FileJob } from './export-file';

export type BatchHost = Compute & Required<Pick<FileContext, 'reserve' | 'progress'>>;

export const batchService = (host: Remote<BatchHost>) => ({
  exportFile: (job: FileJob, signal: AbortSignal) =>
    exportFile(job, {
      compute: host,
      signal,
      reserve: host.reserve,
      progress: (share) => void host.progress(share),
    }),
  statistics: (input: FileRef) => withFile(input, (file) => statisticsOf(file, true)),
});

export type BatchService = ReturnType<typeof batchService>;
