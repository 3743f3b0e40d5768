// What the scheduler and its worker threads ask of each other.

import { statisticsOf } from '../array/statistics';
import { withFile } from '../formats';
import type { Compute } from '../recipe/task';
import type { Remote } from '../rpc';
import { exportFile, type FileJob } from './export-file';

export interface BatchHost extends Compute {
  /** Resolves once there is room for this many bytes beside the other files in progress. */
  reserve(bytes: number): Promise<void>;
  progress(share: number): void;
}

export const batchService = (host: Remote<BatchHost>) => ({
  exportFile: (job: FileJob, signal: AbortSignal) =>
    exportFile(job, {
      compute: host,
      signal,
      reserve: host.reserve,
      progress: (share) => void host.progress(share),
    }),
  statistics: ({ input, axes }: Pick<FileJob, 'input' | 'axes'>) =>
    withFile(input, axes, (file) => statisticsOf(file, true)),
});

export type BatchService = ReturnType<typeof batchService>;
