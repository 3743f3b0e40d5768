// Where an export's samples go: into one file, or into a folder with a file for each plane.

import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { blockSink } from '../array/blocks';
import {
  among,
  type ArrayInfo,
  type Axis,
  inOrder,
  isPicture,
  lengthOf,
  longAxes,
} from '../array/info';
import { permute } from '../array/rearrange';
import { cornerOf, wholeOf } from '../array/region';
import type { Sink } from '../array/source';
import { writeAt } from '../formats/file';
import { limitDecoded, requireKnownColour, type Writer } from '../formats/format';
import { storedLength } from '../formats/raw';
import { fillAtomically, writeAtomically, writeDurably } from './atomic';
import type { Target } from './outputs';

export interface Output {
  /** The array that the sink takes. */
  info: ArrayInfo;
  notes: string[];
  /** If `fill` fails, nothing is left. */
  write(fill: (sink: Sink) => Promise<void>): Promise<void>;
}

export function oneFile(
  { output, extension, sidecars }: Target,
  writer: Writer,
  array: ArrayInfo,
): Output {
  const { info, notes } = writer.fit(array);
  const write: Output['write'] = (fill) =>
    writeAtomically(output, async (fd) => {
      const sink = await writer.create(fd, info, extension);
      await fill(sink);
      sink.finish?.();
      for (const [from, to] of sidecars)
        await writeAtomically(to, (copy) => writeAt(copy, 0, readFileSync(from)));
    });
  return { info, notes, write };
}

/** The files are named as the folder is, with their place from 1: cells_t01_z003.png. */
export function filePerPlane(
  { output, extension }: Target,
  writer: Writer,
  array: ArrayInfo,
): Output {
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
  const write: Output['write'] = (fill) =>
    fillAtomically(output, isPlane, (folder) =>
      fill(
        blockSink(info, inOrder(plane, info.axes).shape, (samples, block) => {
          const place = outer.map((axis) => {
            const number = String(cornerOf(info.axes, block)[axis] + 1);
            return `_${axis.toLowerCase()}${number.padStart(String(lengthOf(info, axis)).length, '0')}`;
          });
          return writeDurably(join(folder, stem + place.join('') + extension), async (fd) => {
            const sink = await writer.create(fd, fitted.info, extension);
            await sink.write(
              wholeOf(fitted.info.shape),
              permute(samples, info.dtype, plane, fitted.info.axes),
            );
            sink.finish?.();
          });
        }),
      ),
    );
  return { info, notes: fitted.notes, write };
}
