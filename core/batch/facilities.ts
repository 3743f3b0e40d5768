import { codecs } from '../formats/codecs';
import { compressedSize } from '../formats/npz/write';
import { newStore } from '../formats/temporary';
import type { Facilities } from '../ops/operation';
import { openSingle } from './single';

export const FACILITIES: Facilities = {
  newStore,
  open: openSingle,
  multiply: codecs.run.multiplyOnCpu,
  round: codecs.run.rounded,
  sizeOf: compressedSize,
};
