import { closeSync, openSync } from 'node:fs';
import { tilesOf, wholeOf } from '../../core/array/region';
import { npy } from '../../core/formats/npy';

/** Writes an NPY in which each index of the first axis holds `slab`, with the index at its start. */
export async function writeStack(path, info, slab) {
  const fd = openSync(path, 'w');
  const sink = npy.writer.create(fd, info);
  for (const region of tilesOf(wholeOf(info.shape), info.shape.with(0, 1)))
    await sink.write(region, slab.fill(region.start[0], 0, 99));
  closeSync(fd);
}
