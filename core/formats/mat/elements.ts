// What MAT-files of levels 5 and 7 are made of: https://www.mathworks.com/help/pdf_doc/matlab/matfile_format.pdf

import { type ArrayInfo, columnMajor, unnamedArray } from '../../array/info';
import type { Dtype } from '../../array/samples';

export const HEADER_BYTES = 128;

export const TYPE = { int8: 1, uint16: 4, int32: 5, uint32: 6, matrix: 14, compressed: 15 };

/** By an element's type. MATLAB stores an array in the narrowest that holds its values. */
export const NUMBER_TYPES: (Dtype | undefined)[] = [
  ...([undefined, 'int8', 'uint8', 'int16', 'uint16', 'int32', 'uint32', 'float32'] as const),
  ...([undefined, 'float64', undefined, undefined, 'int64', 'uint64'] as const),
];

export const CLASS = { struct: 2, char: 4, sparse: 5, firstNumeric: 6 };

/** From `CLASS.firstNumeric` on. */
export const NUMERIC_CLASSES: Dtype[] = [
  ...(['float64', 'float32', 'int8', 'uint8', 'int16', 'uint16'] as const),
  ...(['int32', 'uint32', 'int64', 'uint64'] as const),
];

export const FLAG = { complex: 0x800, logical: 0x200 };

export const padded = (length: number): number => Math.ceil(length / 8) * 8;

/** The axes that a MATLAB array is taken to have. */
export const usualAxes = (rank: number): string => (rank === 5 ? 'YXCZT' : 'YXZT'.slice(0, rank));

export const matlabArray = (shape: number[], dtype: Dtype, variable: string): ArrayInfo => ({
  ...columnMajor(unnamedArray(shape, dtype, usualAxes(shape.length))),
  metadata: { variable },
});
