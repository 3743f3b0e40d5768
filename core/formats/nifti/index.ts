import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { constants, gunzipSync } from 'node:zlib';
import { scaled } from '../../array/convert';
import {
  type ArrayInfo,
  asListed,
  backwards,
  columnMajor,
  inOrder,
  lengthOf,
  namedArray,
} from '../../array/info';
import { type Dtype, isComplex, storedBytes } from '../../array/samples';
import type { Source } from '../../array/source';
import { type Bytes, InputFile, writeAt } from '../file';
import { requireKnownColour, type WritableFormat, type Writer } from '../format';
import { gzipSink } from '../gzip';
import { Inflated } from '../inflated';
import { rawSink, rawSource, storedLength } from '../raw';
import { geometryFields, readGeometry } from './geometry';
import { encodeHeader, type Fields, readHeader, signatureOf } from './header';

const DATATYPES = new Map<number, Dtype>([
  [2, 'uint8'],
  [4, 'int16'],
  [8, 'int32'],
  [16, 'float32'],
  [32, 'complex64'],
  [64, 'float64'],
  [256, 'int8'],
  [512, 'uint16'],
  [768, 'uint32'],
  [1024, 'int64'],
  [1280, 'uint64'],
  [1792, 'complex128'],
]);
/** Types whose voxel is three or four bytes of colour. */
const [RGB24, RGBA32] = [128, 2304];
const DIMENSIONS = 'XYZTC';
const LONGEST_IN_VERSION_1 = 32767;

const isGzip = (head: Buffer): boolean => head[0] === 0x1f && head[1] === 0x8b;

const bytesOf = (file: InputFile): Bytes =>
  isGzip(file.head(2))
    ? new Inflated(file, { wrapping: 'gzip', start: 0, length: file.size })
    : file;

function recognises(head: Buffer): boolean {
  try {
    const start = isGzip(head) ? gunzipSync(head, { finishFlush: constants.Z_SYNC_FLUSH }) : head;
    return signatureOf(start) !== undefined;
  } catch {
    return false;
  }
}

function describe({ dim: [rank = 0, ...lengths], datatype: [code] }: Fields): ArrayInfo {
  if (rank < 1 || rank > 7) throw new Error(`its header is damaged: it claims ${rank} axes`);
  const colours = code === RGB24 ? 3 : code === RGBA32 ? 4 : 0;
  const dtype = colours ? 'uint8' : DATATYPES.get(code!);
  if (!dtype) throw new Error(`its sample type (code ${code}) is not one that Stillgrain reads`);
  const shape = lengths.slice(0, Math.min(rank, colours ? 4 : 5));
  if (lengths.slice(shape.length, rank).some((length) => length !== 1))
    throw new Error(
      `its shape, ${lengths.slice(0, rank).join('×')}, has more axes than XYZT and C`,
    );
  const info = columnMajor(namedArray({ axes: DIMENSIONS.slice(0, shape.length), shape }, dtype));
  if (!colours) return info;
  const layout = { axes: info.axes + 'C', shape: [...info.shape, colours] };
  return namedArray(layout, dtype, { listed: info.listed + 'C', rgb: true, alpha: colours === 4 });
}

/** The .img of a .hdr, open for as long as that is. */
function partnerOf(header: InputFile): InputFile {
  const path = header.path.replace(/(\.hdr)?(\.gz)?$/i, (ending) =>
    /HDR/.test(ending) ? '.IMG' : '.img',
  );
  const found = [path, `${path}.gz`].find(existsSync);
  if (!found) throw new Error(`its samples belong in ${basename(path)}, which is missing`);
  const partner = new InputFile(found);
  header.onClose(() => partner.close());
  return partner;
}

async function open(file: InputFile): Promise<Source> {
  const own = bytesOf(file);
  const { version, fields, extensions, paired, offset, bigEndian } = await readHeader(own);
  const metadata = { ...readGeometry(fields), header: { nifti: { version, fields, extensions } } };
  const info = { ...describe(fields), metadata };
  const bytes = paired ? bytesOf(partnerOf(file)) : own;
  await bytes.expect(offset + storedLength(info));
  const stored = rawSource(bytes, offset, info, bigEndian);

  const [slope = 0, intercept = 0] = fields.scl.map((value) =>
    Number.isFinite(value) ? value : 0,
  );
  if (info.rgb || slope === 0 || (slope === 1 && intercept === 0)) return stored;
  const dtype = isComplex(info.dtype) || info.dtype === 'float64' ? info.dtype : 'float32';
  return {
    info: { ...info, dtype },
    read: async (region) => scaled(await stored.read(region), slope, intercept, dtype),
  };
}

const fit: Writer['fit'] = (info) => {
  requireKnownColour(info);
  const rgb = info.rgb && info.dtype === 'uint8';
  const rank = [...DIMENSIONS].findLastIndex(
    (axis) => info.axes.includes(axis) && !(rgb && axis === 'C'),
  );
  const dimensions = DIMENSIONS.slice(0, Math.max(rank, 0) + 1);
  const colours = rgb ? 'C' : '';
  const { spacing } = info.metadata;
  const lacksDepth = spacing?.X && !spacing.Z && lengthOf(info, 'Z') > 1;
  return {
    info: {
      ...info,
      ...inOrder(info, backwards(dimensions) + colours),
      listed: dimensions + colours,
      rgb,
    },
    notes: lacksDepth ? ['its Z spacing is not known, and NIfTI must have one, so it is 1'] : [],
  };
};

function headerFor(info: ArrayInfo): Buffer {
  const own = info.metadata.header?.nifti;
  const lengths = asListed(info).shape.slice(0, info.rgb ? -1 : undefined);
  const [code] = [...DATATYPES].find(([, dtype]) => dtype === info.dtype)!;
  return encodeHeader({
    version: Math.max(...lengths) > LONGEST_IN_VERSION_1 ? 2 : (own?.version ?? 1),
    extensions: own?.extensions ?? [],
    fields: {
      ...(own?.fields ?? geometryFields(info.metadata)),
      dim: [lengths.length, ...lengths, 1, 1, 1, 1, 1, 1].slice(0, 8),
      datatype: [info.rgb ? (info.alpha ? RGBA32 : RGB24) : code],
      bitpix: [8 * (info.rgb ? lengthOf(info, 'C') : storedBytes(info.dtype))],
      scl: [1, 0],
    },
  });
}

export const nifti: WritableFormat = {
  id: 'nifti',
  name: 'NIfTI',
  extensions: ['.nii', '.nii.gz'],
  recognises,
  open: async (file) => [await open(file)],
  writer: {
    dtypes: [...DATATYPES.values()],
    fit,
    isPlain: (_, extension) => !extension.endsWith('.gz'),
    create: (fd, info, extension) =>
      extension.endsWith('.gz')
        ? gzipSink(fd, headerFor(info), info)
        : rawSink(fd, writeAt(fd, 0, headerFor(info)), info),
  },
};
