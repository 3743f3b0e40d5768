import { blame, firstFew } from '../errors';
import { type OpenFile, openFile, type Reading } from '../formats/open';
import { type Input, scan } from './scan';

const MOST_NAMED = 5;

/** Why these are not the one input that is needed. A damaged file, which may be a slice of the rest, comes first. */
export function severalInputs(inputs: Input[]): string {
  const damaged = inputs.find(({ error }) => error);
  if (damaged) blame(damaged.path)(damaged.error);
  const names = inputs.map(({ relative }) => relative);
  return `there are ${inputs.length} images or series (${firstFew(names, MOST_NAMED)})`;
}

/** A file, or a folder that holds one series. */
export async function openSingle({
  path,
  axes,
  variable,
  stack,
}: Reading & { path: string; stack?: boolean }): Promise<OpenFile> {
  const { inputs } = await scan([path], { stack });
  const [input] = inputs;
  if (!input) throw new Error('there are no images in it');
  if (inputs.length > 1)
    throw new Error(`${severalInputs(inputs)}; name one, or join numbered pictures (--stack)`);
  if (input.error) throw input.error;
  return openFile({ ...input, axes, variable });
}
