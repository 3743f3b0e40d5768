import { blockSink, blockSource } from '../array/blocks';
import {
  type ArrayInfo,
  asListed,
  describeArray,
  inOrder,
  longAxes,
  unnamedArray,
} from '../array/info';
import { DTYPES, isComplex, type Samples } from '../array/samples';
import { writeAt } from './file';
import { calibrationLost, limitDecoded, type WritableFormat } from './format';
import { storedLength } from './raw';
import { parseMatrix } from './text-parser';

const MOST_BYTES = 500e6;
const SEPARATORS: Record<string, string> = { '.csv': ',', '.tsv': '\t' };

/** Enough digits to read back as the same value, with NumPy's words for the rest. */
function spell(value: number | bigint, isFloat32: boolean): string {
  if (typeof value === 'bigint') return String(value);
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf';
  if (Object.is(value, -0)) return '-0';
  return String(isFloat32 ? Number(value.toPrecision(9)) : value);
}

/** Keeps a header's cells from being run as formulas by a spreadsheet. */
const asPlainText = (line: string): string =>
  line.replaceAll(/(^|[,;\t|])(\s{0,9}"?)(?=[=+@-])/g, "$1$2'");

function save(fd: number, info: ArrayInfo, extension: string, samples: Samples): void {
  const layout = info.metadata.text;
  const usual = SEPARATORS[extension];
  const keepsLayout = layout && (!usual || (extension === '.csv' && layout.separator === ';'));
  const separator = keepsLayout ? layout.separator : (usual ?? ' ');
  const decimalMark = keepsLayout && layout.decimalComma && separator !== ',' ? ',' : '.';
  const header = (layout?.header ?? []).map((line) =>
    separator === layout?.separator || line.startsWith('#') ? line : `# ${line}`,
  );

  let position = 0;
  const writeLine = (line: string) => (position = writeAt(fd, position, Buffer.from(line + '\n')));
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

export const text: WritableFormat = {
  id: 'text',
  name: 'text',
  extensions: ['.txt', '.csv', '.tsv', '.bval', '.bvec'],
  open(file) {
    if (file.size > MOST_BYTES) throw new Error('the limit for text is 500 MB; save it as NPY');
    const { shape, values, layout } = parseMatrix(new TextDecoder().decode(file.head(Infinity)));
    const info = { ...unnamedArray(shape, 'float64'), metadata: { text: layout } };
    return [blockSource(info, shape, () => values)];
  },
  writer: {
    dtypes: DTYPES.filter((dtype) => !isComplex(dtype)),
    fit(info) {
      const axes = info.listed.length > 2 ? longAxes(asListed(info)) : info.listed;
      if (axes.length > 2)
        throw new Error(
          `text holds one matrix, and this is ${describeArray(info)}; export it as NPY (--format npy)`,
        );
      limitDecoded('as text it', storedLength(info));
      return { info: { ...info, ...inOrder(info, axes) }, notes: calibrationLost(info, 'text') };
    },
    create: (fd, info, extension) =>
      blockSink(info, info.shape, (samples) => save(fd, info, extension, samples)),
  },
};
