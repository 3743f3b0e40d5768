// How far a batch has come, and the words for it that the window and the command share.

import { describeBytes } from './array/quality';
import { counted } from './words';

export interface Tally {
  total: number;
  done: number;
  /** Complete from an earlier run. */
  skipped: number;
  failed: number;
  cancelled: number;
  /** Of the work that was last begun. */
  share: number;
  /** Absent until there is enough to go by. */
  pace?: { filesPerSecond: number; bytesPerSecond: number; secondsLeft: number };
}

export const finishedOf = ({ done, skipped, failed, cancelled }: Tally): number =>
  done + skipped + failed + cancelled;

function describeDuration(seconds: number): string {
  const minutes = Math.round(seconds / 60);
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** For example "42 files/s, 350 MB/s, about 3 min left". */
export function describePace({ pace }: Tally): string {
  if (!pace) return '';
  const { filesPerSecond, bytesPerSecond, secondsLeft } = pace;
  return [
    ...(filesPerSecond >= 1.5 ? [`${Math.round(filesPerSecond)} files/s`] : []),
    `${describeBytes(Math.round(bytesPerSecond))}/s`,
    `about ${describeDuration(secondsLeft)} left`,
  ].join(', ');
}

/** For example "Exported 3 files, 2 already complete". It leaves the failures to its caller. */
export const describeOutcome = ({ done, skipped, cancelled }: Tally): string =>
  [
    `Exported ${counted(done, 'file')}`,
    ...(skipped > 0 ? [`${skipped} already complete`] : []),
    ...(cancelled > 0 ? [`${cancelled} cancelled`] : []),
  ].join(', ');
