// The headers of NIfTI-1 and NIfTI-2, field by field: nifti1.h and nifti2.h, from https://nifti.nimh.nih.gov

import { convert, shortest } from '../../array/convert';
import type { OwnHeader } from '../../array/metadata';
import { bytesOf, type Dtype, storedBytes, toFloat64 } from '../../array/samples';
import { type Bytes, take } from '../file';
import { fromStored, toStored } from '../raw';

type Place = [offset: number, dtype: Dtype];

/** Each field's count, and its place in versions 1 and 2. Text is kept as bytes. */
const FIELDS = {
  dim_info: [1, [39, 'uint8'], [524, 'uint8']],
  dim: [8, [40, 'int16'], [16, 'int64']],
  intent_p: [3, [56, 'float32'], [80, 'float64']],
  intent_code: [1, [68, 'int16'], [504, 'int32']],
  datatype: [1, [70, 'int16'], [12, 'int16']],
  bitpix: [1, [72, 'int16'], [14, 'int16']],
  slice_start: [1, [74, 'int16'], [224, 'int64']],
  pixdim: [8, [76, 'float32'], [104, 'float64']],
  vox_offset: [1, [108, 'float32'], [168, 'int64']],
  scl: [2, [112, 'float32'], [176, 'float64']],
  slice_end: [1, [120, 'int16'], [232, 'int64']],
  slice_code: [1, [122, 'uint8'], [496, 'int32']],
  xyzt_units: [1, [123, 'uint8'], [500, 'int32']],
  cal: [2, [124, 'float32'], [192, 'float64']],
  slice_duration: [1, [132, 'float32'], [208, 'float64']],
  toffset: [1, [136, 'float32'], [216, 'float64']],
  descrip: [80, [148, 'uint8'], [240, 'uint8']],
  aux_file: [24, [228, 'uint8'], [320, 'uint8']],
  qform_code: [1, [252, 'int16'], [344, 'int32']],
  sform_code: [1, [254, 'int16'], [348, 'int32']],
  quatern: [3, [256, 'float32'], [352, 'float64']],
  qoffset: [3, [268, 'float32'], [376, 'float64']],
  srow: [12, [280, 'float32'], [400, 'float64']],
  intent_name: [16, [328, 'uint8'], [508, 'uint8']],
} satisfies Record<string, [count: number, Place, Place]>;

export type Fields = Record<keyof typeof FIELDS, number[]>;
export type Header = NonNullable<OwnHeader['nifti']>;

const SIZES = { 1: 348, 2: 540 };
const MAGIC = { 1: [344, 'n+1\0'], 2: [4, 'n+2\0\r\n\x1a\n'] } as const;
const MOST_EXTENSION_BYTES = 2 ** 26;

/** `paired` means that the samples are in an .img file beside the header. */
export function signatureOf(head: Buffer) {
  for (const version of [1, 2] as const) {
    const [at] = MAGIC[version];
    const mark = new RegExp(`^n([+i])${version}\0`).exec(head.toString('latin1', at, at + 4));
    if (mark)
      return {
        version,
        paired: mark[1] === 'i',
        bigEndian: head.readInt32BE(0) === SIZES[version],
      };
  }
  return undefined;
}

export async function readHeader(bytes: Bytes) {
  const head = await take(bytes, 0, SIZES[2] + 4);
  const signature = signatureOf(head);
  if (!signature || head.length < SIZES[signature.version])
    throw new Error('its NIfTI header is truncated or damaged');
  const { version, paired, bigEndian } = signature;
  const fields = Object.fromEntries(
    Object.entries(FIELDS).map(([name, field]) => {
      const [at, dtype] = field[version];
      const stored = new Uint8Array(head.subarray(at, at + field[0] * storedBytes(dtype)));
      return [name, Array.from(toFloat64(fromStored(stored, dtype, bigEndian)))];
    }),
  ) as Fields;

  const first = SIZES[version] + 4;
  const offset = Math.max(Math.floor(fields.vox_offset[0]!) || 0, paired ? 0 : first);
  if (offset > MOST_EXTENSION_BYTES)
    throw new Error(`its header claims to be ${offset} bytes long, and the limit is 64 MB`);
  const extensions: Header['extensions'] = [];
  const rest = await take(bytes, first, paired ? MOST_EXTENSION_BYTES : offset - first);
  const int = (at: number) => (bigEndian ? rest.readInt32BE(at) : rest.readInt32LE(at));
  // The standard says to ignore an extension that does not fit, and those after it.
  for (let at = 0; head[first - 4] && at + 16 <= rest.length; at += int(at)) {
    if (int(at) < 16 || at + int(at) > rest.length) break;
    extensions.push({ code: int(at + 4), data: rest.subarray(at + 8, at + int(at)) });
  }
  return { ...signature, offset, fields, extensions };
}

/** A value of the header as its author would have typed it. */
export const plainValue = (value: number): number =>
  Math.fround(value) === value ? shortest(value) : value;

/** All that comes before the samples, little-endian. Missing fields are zero. */
export function encodeHeader({ version, fields, extensions }: Header): Buffer {
  const head = Buffer.alloc(SIZES[version] + 4);
  head.writeInt32LE(SIZES[version]);
  head.write(MAGIC[version][1], MAGIC[version][0], 'latin1');
  head[SIZES[version]] = Number(extensions.length > 0);
  const blocks = extensions.map(({ code, data }) => {
    const block = Buffer.alloc(Math.ceil((data.length + 8) / 16) * 16);
    block.set(bytesOf(Int32Array.of(block.length, code)));
    block.set(data, 8);
    return block;
  });
  const all = Buffer.concat([head, ...blocks]);
  const values: Header['fields'] = { ...fields, vox_offset: [all.length] };
  for (const [name, field] of Object.entries(FIELDS)) {
    const [at, dtype] = field[version];
    all.set(toStored(convert(Float64Array.from(values[name] ?? []), dtype).samples, dtype), at);
  }
  return all;
}
