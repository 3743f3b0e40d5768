// An export into a folder, with a file for each plane.

import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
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
import { limitDecoded, requireKnownColour, type WritableFormat } from '../formats/format';
import { storedLength } from '../formats/raw';
import { writeDurably } from './atomic';
import { type Output, readBack } from './destination';
import type { Target } from './outputs';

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

  const write: Output['write'] = async (folder, fill, inspect) => {
    mkdirSync(folder);
    const pathOf = (block: Region) => join(folder, nameOf(block));
    await fill(blockSink(info, planeShape, (samples, block) => save(pathOf(block), samples)));
    if (!inspect) return;
    const paths = readdirSync(folder).map((name) => join(folder, name));
    const bytes = paths.reduce((sum, path) => sum + statSync(path).size, 0);
    // A plane comes back without its alpha if the format has none.
    const { info: first } = await load(paths[0]!);
    const block = inOrder(first, info.axes).shape;
    const shape = block.map((length, i) => (i < outer.length ? info.shape[i]! : length));
    const loadBlock = async (region: Region) => (await load(pathOf(region))).samples;
    await inspect(blockSource({ ...first, axes: info.axes, shape }, block, loadBlock), bytes);
  };
  const { affine, spacing } = array.metadata;
  const isPlaced = affine || outer.some((axis) => axis !== 'C' && spacing?.[axis]);
  const lost = isPlaced ? ['split planes hold no affine, nor the spacing between them'] : [];
  return { info, notes: [...fitted.notes, ...lost], write };
}

/** Gives a folder of planes its name. In one that exists, only the earlier planes are replaced. */
export function namePlanes(partial: string, { output, extension }: Target): void {
  if (!existsSync(output)) return renameSync(partial, output);
  const stem = basename(output);
  const isPlane = (name: string) =>
    name.startsWith(stem) && name.slice(stem.length).replace(/^(_[tzc]\d+)*/, '') === extension;
  for (const name of readdirSync(output).filter(isPlane)) rmSync(join(output, name));
  for (const name of readdirSync(partial)) renameSync(join(partial, name), join(output, name));
}
