// Where an export's samples go: into one file, or into a folder with a file for each plane.

import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { blockSink, blockSource } from '../array/blocks';
import {
  among,
  type ArrayInfo,
  type Axis,
  inOrder,
  isPicture,
  lengthOf,
  longAxes,
} from '../array/info';
import { permute, rearranged } from '../array/rearrange';
import { cornerOf, type Region, wholeOf } from '../array/region';
import type { Samples } from '../array/samples';
import type { Sink, Source } from '../array/source';
import { closeAfter, writeAt } from '../formats/file';
import {
  type Format,
  limitDecoded,
  requireKnownColour,
  type WritableFormat,
} from '../formats/format';
import { openFile } from '../formats/open';
import { storedLength } from '../formats/raw';
import { fillAtomically, writeAtomically, writeDurably } from './atomic';
import type { Target } from './outputs';

/** Looks at what has been written, before it gets its name. */
export type Inspect = (written: Source, bytes: number) => Promise<void>;

export interface Output {
  /** The array that the sink takes. */
  info: ArrayInfo;
  notes: string[];
  /** If either fails, nothing is left. */
  write(fill: (sink: Sink) => Promise<void>, inspect?: Inspect): Promise<void>;
}

/** Reads a file with the axes that it was written with. WebP stores grey as three equal channels. */
async function readBack<T>(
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

export function saveFile(
  { output, sidecars }: Target,
  format: Format,
  info: ArrayInfo,
  write: (fd: number) => Promise<void>,
  inspect?: Inspect,
): Promise<void> {
  return writeAtomically(output, write, async (partial) => {
    if (inspect)
      await readBack(partial, format, info, (written) => inspect(written, statSync(partial).size));
    for (const [from, to] of sidecars)
      await writeAtomically(to, (copy) => writeAt(copy, 0, readFileSync(from)));
  });
}

export function oneFile(target: Target, format: WritableFormat, array: ArrayInfo): Output {
  const { info, notes } = format.writer.fit(array);
  const write: Output['write'] = (fill, inspect) => {
    const fillFile = async (fd: number) => {
      const sink = await format.writer.create(fd, info, target.extension);
      await fill(sink);
      sink.finish?.();
    };
    return saveFile(target, format, info, fillFile, inspect);
  };
  return { info, notes, write };
}

/** The files are named as the folder is, with their place from 1: cells_t01_z003.png. */
export function filePerPlane(
  { output, extension }: Target,
  format: WritableFormat,
  array: ArrayInfo,
): Output {
  const { writer } = format;
  requireKnownColour(array);
  const inner = isPicture(array) ? 'YXC' : 'YX';
  const outer = [...among('TZC', longAxes(array))].filter(
    (axis) => !inner.includes(axis),
  ) as Axis[];
  const info = { ...array, ...inOrder(array, outer.join('') + inner) };
  const metadata = { ...array.metadata, affine: undefined, header: undefined };
  const plane = {
    ...array,
    ...inOrder(array, inner),
    listed: inner,
    named: true,
    ambiguous: false,
    metadata,
  };
  limitDecoded('a plane of it', storedLength(plane));
  const fitted = writer.fit(plane);

  const stem = basename(output);
  const isPlane = (name: string) =>
    name.startsWith(stem) && name.slice(stem.length).replace(/^(_[tzc]\d+)*/, '') === extension;
  const planeShape = inOrder(plane, info.axes).shape;
  const nameOf = (block: Region) => {
    const place = outer.map((axis) => {
      const number = String(cornerOf(info.axes, block)[axis] + 1);
      return `_${axis.toLowerCase()}${number.padStart(String(lengthOf(info, axis)).length, '0')}`;
    });
    return stem + place.join('') + extension;
  };
  const save = (path: string, samples: Samples) =>
    writeDurably(path, async (fd) => {
      const sink = await writer.create(fd, fitted.info, extension);
      await sink.write(
        wholeOf(fitted.info.shape),
        permute(samples, info.dtype, plane, fitted.info.axes),
      );
      sink.finish?.();
    });
  const load = (path: string) =>
    readBack(path, format, fitted.info, async (file) => {
      const { info, read } = rearranged(file, plane.axes);
      return { info, samples: await read(wholeOf(info.shape)) };
    });

  const write: Output['write'] = (fill, inspect) =>
    fillAtomically(output, isPlane, async (folder) => {
      const pathOf = (block: Region) => join(folder, nameOf(block));
      await fill(blockSink(info, planeShape, (samples, block) => save(pathOf(block), samples)));
      if (!inspect) return;
      const paths = readdirSync(folder).map((name) => join(folder, name));
      const { info: first } = await load(paths[0]!);
      const { shape } = inOrder(first, info.axes);
      const all = {
        ...first,
        axes: info.axes,
        shape: shape.map((length, i) =>
          Math.max(length, outer.includes(info.axes[i] as Axis) ? info.shape[i]! : 1),
        ),
      };
      const written = blockSource(all, shape, async (block) => (await load(pathOf(block))).samples);
      await inspect(
        written,
        paths.reduce((bytes, path) => bytes + statSync(path).size, 0),
      );
    });
  return { info, notes: fitted.notes, write };
}
