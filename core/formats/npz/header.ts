// The compressed form's header, which is JSON. `docs/compressed-files.md` describes it. Files outlive releases, so a
// change to this schema needs a new version, and a way to read the old one.

import { z } from 'zod';
import {
  areAxes,
  type ArrayInfo,
  inOrder,
  isPicture,
  lengthOf,
  namedArray,
} from '../../array/info';
import type { Metadata } from '../../array/metadata';
import { DTYPES, partsOf } from '../../array/samples';
import { fullRank, KINDS, signalOf, type Unfolding } from '../../factors/unfolding';
import { asBuffer } from '../file';

/** The archive's members, besides the chunks of the two tables. */
export const [HEADER, WEIGHTS, ALPHA, MISSING] = ['stillgrain', 'weights', 'alpha', 'missing'];
export const VERSION = 1;

const bytes = z.codec(z.base64(), z.custom<Uint8Array>(), {
  decode: (text) => new Uint8Array(Buffer.from(text, 'base64')),
  encode: (data) => asBuffer(data).toString('base64'),
});
/** JSON has no infinity or NaN, and a NIfTI header may. */
const anyNumber = z.codec(
  z.union([z.number(), z.enum(['NaN', 'Infinity', '-Infinity'])]),
  z.custom<number>(),
  {
    decode: Number,
    encode: (value) => (Number.isFinite(value) ? value : (String(value) as 'NaN')),
  },
);
const lengths = z.array(z.int().min(1)).max(5);
const axes = z.string().refine((text) => text === '' || areAxes(text));

const metadata = z
  .object({
    spacing: z.partialRecord(z.enum(['X', 'Y', 'Z', 'T']), z.number().optional()),
    spacingUnit: z.string(),
    timeUnit: z.string(),
    affine: z.array(z.array(anyNumber).length(4)).length(4),
    icc: bytes,
    exif: bytes,
    xmp: z.string(),
    density: z.number(),
    premultiplied: z.boolean(),
    pngChunks: z.array(z.object({ type: z.string().length(4), data: bytes })),
    text: z.object({
      header: z.array(z.string()),
      separator: z.string(),
      decimalComma: z.boolean(),
    }),
    variable: z.string(),
    compressed: z.boolean(),
    header: z
      .object({
        nifti: z.object({
          version: z.literal([1, 2]),
          fields: z.record(z.string(), z.array(anyNumber)),
          extensions: z.array(z.object({ code: z.int(), data: bytes })),
        }),
        tiff: z.array(z.object({ tag: z.int(), type: z.int(), data: bytes })),
        imagej: z.record(z.string(), z.string()),
        ome: z.object({ xml: z.string(), image: z.int().min(0) }),
      } satisfies Record<keyof NonNullable<Metadata['header']>, unknown>)
      .partial(),
  } satisfies Record<Exclude<keyof Metadata, 'quality'>, unknown>)
  .partial();

const table = z.object({ chunk: lengths, differenced: z.array(z.int().min(0)) });

export const headerSchema = z.object({
  version: z.literal(VERSION),
  array: z.object({
    ...{ axes, shape: lengths, listed: axes, dtype: z.enum(DTYPES) },
    ...{ rgb: z.boolean(), alpha: z.boolean(), named: z.boolean(), metadata },
  }),
  unfolding: z.object({
    kind: z.enum(KINDS),
    axes,
    shape: lengths,
    apart: z.int().min(0),
    cell: lengths,
  }),
  rank: z.int().min(1),
  step: z.number().positive(),
  missing: z.boolean(),
  coefficients: table,
  basis: table,
});

export type Header = z.output<typeof headerSchema>;

export function check(holds: boolean, cause: string): void {
  if (!holds) throw new Error(cause);
}

export function parseHeader(json: unknown): {
  header: Header;
  info: ArrayInfo;
  unfolding: Unfolding;
} {
  const { data: header, error } = headerSchema.safeParse(json);
  if (!header) throw new Error(`${error.issues[0]!.path.join('.') || 'it'} is not valid`);
  const { array, rank } = header;
  const sorted = (axes: string) => String([...axes].sort());
  check(
    array.axes.length === array.shape.length && sorted(array.axes) === sorted(array.listed),
    'its axes do not fit its shape',
  );
  const info = namedArray(array, array.dtype, array);
  const colours = lengthOf(info, 'C') - Number(info.alpha);
  check(
    !isPicture(info) || (info.axes.endsWith('C') && colours >= (info.rgb ? 3 : 1)),
    'its colours do not fit its shape',
  );
  const unfolding = { ...header.unfolding, parts: partsOf(info.dtype) };
  const { axes, shape, cell, apart } = unfolding;
  const isOfArray =
    sorted(axes) === sorted(info.axes) &&
    String(shape) === String(inOrder(signalOf(info), axes).shape);
  const hasCells =
    cell.length === shape.length &&
    cell.every((length, i) => length <= (i < apart ? 1 : shape[i]!));
  check(
    isOfArray && hasCells && apart <= axes.length && rank <= fullRank(unfolding),
    'its unfolding does not fit its shape',
  );
  return { header, info, unfolding };
}
