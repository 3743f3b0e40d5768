// A batch of wide matrices as blocks of columns. They stay on the GPU if they fit, and are read again for each
// pass if they do not.

import type { Job } from '../../gpu/job';
import { add } from '../../matrix/entries';
import {
  columnsOf,
  emptyMatrix,
  floatsOf,
  type Matrix,
  type MatrixShape,
  uploadMatrix,
} from '../../matrix/matrix';
import { sum } from './spectrum';
import { blockRoom, isResident } from './strategy';

/** `keep` is 0 for the first block and then 1, as a sum over them needs. The visit's buffers are taken back. */
type Visit = (block: Matrix, keep: number) => Promise<void>;

export interface Wide extends MatrixShape {
  forEach(visit: Visit): Promise<void>;
}

/** `read` gives a piece of `widths[index]` columns, packed. */
export async function loadWide(
  job: Job,
  shape: MatrixShape,
  widths: number[],
  read: (index: number) => Promise<Float32Array>,
): Promise<Wide> {
  const stream = async (visit: (piece: Matrix, index: number) => Promise<void>) => {
    let coming = read(0);
    for (const [index, columns] of widths.entries()) {
      job.submit();
      const floats = await coming;
      if (index + 1 < widths.length) (coming = read(index + 1)).catch(() => {});
      await job.scope(async () =>
        visit(await uploadMatrix(job, { ...shape, columns }, floats), index),
      );
    }
  };
  if (!isResident(shape, job.gpu.info))
    return {
      ...shape,
      forEach: (visit) => stream((piece, index) => visit(piece, Number(index > 0))),
    };

  const widest = floatsOf({ ...shape, columns: widths[0]! });
  const perBlock = Math.max(1, Math.floor(blockRoom(job.gpu.info) / widest));
  const blocks = Array.from({ length: Math.ceil(widths.length / perBlock) }, (_, i) =>
    emptyMatrix(job, shape, shape.rows, sum(widths.slice(i * perBlock, (i + 1) * perBlock))),
  );
  await stream((piece, index) => {
    const start = sum(widths.slice(index - (index % perBlock), index));
    return add(
      job,
      piece,
      columnsOf(blocks[Math.floor(index / perBlock)]!, start, piece.columns),
      0,
    );
  });
  return {
    ...shape,
    async forEach(visit) {
      for (const [i, block] of blocks.entries()) await job.scope(() => visit(block, Number(i > 0)));
    },
  };
}
