/** Fails as the first of them does, but only once none is running, so that their files can be closed. */
export async function allSettled(work: Promise<unknown>[]): Promise<void> {
  for (const outcome of await Promise.allSettled(work))
    if (outcome.status === 'rejected') throw outcome.reason;
}

/** Works on the items in order, several at a time, and stops at the first failure. */
export function inParallel<T>(
  items: Iterable<T>,
  lanes: number,
  work: (item: T) => Promise<void>,
): Promise<void> {
  // Leaving a for-of loop closes a generator, which ends the other lanes too.
  const queue = (function* () {
    yield* items;
  })();
  const lane = async () => {
    for (const item of queue) await work(item);
  };
  return allSettled(Array.from({ length: lanes }, lane));
}

/** Stops waiting for work that cannot itself be cancelled. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const giveUp = () => reject(signal.reason);
    if (signal.aborted) giveUp();
    signal.addEventListener('abort', giveUp);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', giveUp));
  });
}

const BREATH_MS = 30;
let lastBreath = 0;

/** Work that never waits would keep out the request to cancel. */
export async function breathe(signal?: AbortSignal): Promise<void> {
  if (performance.now() - lastBreath > BREATH_MS) {
    await new Promise((resolve) => setTimeout(resolve));
    lastBreath = performance.now();
  }
  signal?.throwIfAborted();
}
