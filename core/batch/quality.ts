// How large an export is and how close to its input, measured by reading back what was written.

import { differenceOf, psnrOf } from '../array/difference';
import { type ArrayInfo, lengthOf } from '../array/info';
import type { Quality } from '../array/quality';
import { balancedTile, rearranged } from '../array/rearrange';
import type { Source } from '../array/source';
import { peakOf } from '../array/statistics';
import { storedLength } from '../formats/raw';
import type { Context } from '../ops/operation';

const TILE_SAMPLES = 2 ** 21;

export async function qualityOf(
  input: ArrayInfo,
  reference: Source,
  written: Source,
  bytes: number,
  { signal, progress }: Context,
): Promise<Quality> {
  const { info } = reference;
  const least = { ...written.info.block, C: lengthOf(info, 'C') };
  const tile = balancedTile(info, written.info.axes, TILE_SAMPLES, least);
  const found = await differenceOf(
    reference,
    { ...rearranged(written, info.axes), tile },
    signal,
    progress,
  );
  return {
    bytes,
    ratio: storedLength(input) / bytes,
    psnr: psnrOf(found.meanSquare, peakOf(info.dtype, found)),
  };
}
