import { type ArrayInfo, describeArray, unnamedArray } from '../array/info';
import { DTYPES, isComplex, type Samples } from '../array/samples';
import { memorySink, memorySource } from '../array/source';
import { readHead, sizeOf, writeAt } from './file';
import type { Format } from './format';
import { parseMatrix } from './text-parser';

const MOST_BYTES = 500e6;
const SEPARATORS: Record<string, string> = { '.csv': ',', '.tsv': '\t' };

/** The shortest digits that read back as the same value, with NumPy's words for the rest. */
function spell(value: number | bigint, isFloat32: boolean): string {
  if (typeof value === 'bigint') return String(value);
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf';
  return String(isFloat32 ? Number(value.toPrecision(9)) : value);
}

/** Keeps a header's cells from being run as formulas by a spreadsheet. */
const asPlainText = (line: string): string =>
  line.replaceAll(/(^|[,;\t|])(\s{0,9}"?)(?=[=+@-])/g, "$1$2'");

function save(file: number, info: ArrayInfo, extension: string, samples: Samples): void {
  const layout = info.metadata.text;
  const usual = SEPARATORS[extension];
  const keepsLayout = layout && (!usual || (extension === '.csv' && layout.separator === ';'));
  const separator = keepsLayout ? layout.separator : (usual ?? ' ');
  const decimalMark = keepsLayout && layout.decimalComma && separator !== ',' ? ',' : '.';
  const header = (layout?.header ?? []).map((line) =>
    separator === layout?.separator || line.startsWith('#') ? line : `# ${line}`,
  );

  let position = 0;
  const writeLine = (line: string) => {
    const bytes = Buffer.from(line + '\n');
    writeAt(file, bytes, position);
    position += bytes.length;
  };
  header.map(asPlainText).forEach(writeLine);
  const columns = info.shape[1] ?? 1;
  for (let start = 0; start < samples.length; start += columns) {
    const row = Array.from<number | bigint>(samples.subarray(start, start + columns));
    writeLine(
      row
        .map((value) => spell(value, info.dtype === 'float32').replace('.', decimalMark))
        .join(separator),
    );
  }
}

export const text: Format = {
  id: 'text',
  name: 'text',
  extensions: ['.txt', '.csv', '.tsv', '.bval', '.bvec'],
  dtypes: DTYPES.filter((dtype) => !isComplex(dtype)),
  fit(info) {
    const shape = info.shape.length > 2 ? info.shape.filter((length) => length > 1) : info.shape;
    if (shape.length > 2)
      throw new Error(
        `text holds one matrix, and this is ${describeArray(info)}; export it as NPY (--format npy)`,
      );
    return { info: { ...info, shape, axes: 'YX'.slice(2 - shape.length) }, notes: [] };
  },
  open(file) {
    if (sizeOf(file) > MOST_BYTES) throw new Error('the limit for text is 500 MB; save it as NPY');
    const { shape, values, layout } = parseMatrix(new TextDecoder().decode(readHead(file)));
    return memorySource(unnamedArray(shape, 'float64', { text: layout }), () => values);
  },
  create: (file, info, extension) =>
    memorySink(info, async (samples) => save(file, info, extension, samples)),
};
