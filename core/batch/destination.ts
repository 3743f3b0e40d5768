// Where an export goes, and how it is read back.

import { statSync } from 'node:fs';
import { type ArrayInfo, longAxes } from '../array/info';
import { rearranged } from '../array/rearrange';
import type { Sink, Source } from '../array/source';
import { closeAfter } from '../formats/file';
import type { Format, WritableFormat } from '../formats/format';
import { openFile } from '../formats/open';
import { writeDurably } from './atomic';
import type { Target } from './outputs';

/** Looks at what has been written, before it gets its name. */
export type Inspect = (written: Source, bytes: number) => Promise<void>;

export interface Output {
  /** The array that the sink takes. */
  info: ArrayInfo;
  notes: string[];
  /** Makes a new file or folder at `path`. */
  write(path: string, fill: (sink: Sink) => Promise<void>, inspect?: Inspect): Promise<void>;
}

/** Reads a file with the axes that it was written with. WebP stores grey as three equal channels. */
export async function readBack<T>(
  path: string,
  format: Format,
  info: ArrayInfo,
  use: (source: Source) => Promise<T>,
): Promise<T> {
  return closeAfter(await openFile({ path }, format), (file) => {
    const isWidened = file.info.rgb && !info.rgb;
    const first = isWidened
      ? { ...file.info, shape: file.info.shape.with(-1, 1), alpha: false }
      : file.info;
    const { info: found, read } = rearranged({ info: first, read: file.read }, longAxes(first));
    return use({
      info: found.named ? found : { ...found, axes: longAxes(info), block: undefined },
      read,
    });
  });
}

export async function saveFile(
  path: string,
  format: Format,
  info: ArrayInfo,
  write: (fd: number) => Promise<void>,
  inspect?: Inspect,
): Promise<void> {
  await writeDurably(path, write);
  if (inspect)
    await readBack(path, format, info, (written) => inspect(written, statSync(path).size));
}

export function oneFile(target: Target, format: WritableFormat, array: ArrayInfo): Output {
  const { info, notes } = format.writer.fit(array);
  const write: Output['write'] = (path, fill, inspect) => {
    const fillFile = async (fd: number) => {
      const sink = await format.writer.create(fd, info, target.extension);
      await fill(sink);
      sink.finish?.();
    };
    return saveFile(path, format, info, fillFile, inspect);
  };
  return { info, notes, write };
}
