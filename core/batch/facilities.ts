import { codecs } from '../formats/codecs';
import { compressedSize } from '../formats/npz/write';
import { newStore } from '../formats/temporary';
import type { Facilities } from '../ops/operation';

export const FACILITIES: Facilities = {
  newStore,
  multiply: codecs.run.multiplyOnCpu,
  sizeOf: compressedSize,
};
