import type { Input } from '../core/batch/scan';
import { blame, firstFew } from '../core/errors';

const MOST_NAMED = 5;

/** Why these are not the one input that is needed. A damaged file, which may be a slice of the rest, comes first. */
export function severalInputs(inputs: Input[]): string {
  const damaged = inputs.find(({ error }) => error);
  if (damaged) blame(damaged.path)(damaged.error);
  const names = inputs.map(({ relative }) => relative);
  return `there are ${inputs.length} images or series (${firstFew(names, MOST_NAMED)})`;
}
