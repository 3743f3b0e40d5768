import { compressedSize } from '../formats/npz/write';
import { newStore } from '../formats/temporary';
import type { Facilities } from '../ops/operation';

export const FACILITIES: Facilities = { newStore, sizeOf: compressedSize };
