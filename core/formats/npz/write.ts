import { Readable } from 'node:stream';
import { crc32 } from 'node:zlib';
import { convert } from '../../array/convert';
import { countOf } from '../../array/info';
import { contiguousTile, type Region, tilesOf, wholeOf } from '../../array/region';
import { bytesOf, isMissing, numbersOf, partsOf, type Samples } from '../../array/samples';
import { chunksOf } from '../../array/source';
import { type Compressed, type Factors, samplesOfTable } from '../../factors/factors';
import { type Side, SIDES, tableShape } from '../../factors/unfolding';
import type { Context } from '../../ops/operation';
import { breathe } from '../../parallel';
import { deflateVaried } from '../codecs/deflate';
import { npyHeader } from '../npy';
import { toStored } from '../raw';
import { type Chunk, packChunk } from './chunk';
import { ALPHA, HEADER, type Header, headerSchema, MISSING, VERSION, WEIGHTS } from './header';

/** The numbers in a chunk, which unpacks only whole. */
const CHUNK_NUMBERS = 2 ** 21;
/** With more numbers than this, a size is estimated from a sample. */
const SAMPLED_NUMBERS = 2 ** 20;
const DEFLATED = 8;

type Progress = Pick<Context, 'signal' | 'progress'>;

const npyOf = (shape: number[], dtype: 'uint8' | 'uint32' | 'float32', samples: Samples): Buffer =>
  Buffer.concat([npyHeader(shape, dtype), bytesOf(samples)]);

const chunkOf = async (factors: Factors, side: Side, region: Region): Promise<Chunk> =>
  packChunk(await factors.read(side, region), factors.rank, factors.unfolding.parts);

const npysOf = ({ planes, planeCount, kept }: Chunk, rank: number): [Buffer, Buffer] => [
  npyOf([planeCount, planes.length / planeCount], 'uint8', planes),
  rank < 256
    ? npyOf([kept.length], 'uint8', new Uint8Array(kept))
    : npyOf([kept.length], 'uint32', kept),
];

/** What the factors leave out, as NPY files in pieces: alpha, and the missing samples among zeros. */
function exceptionsOf({ info, original, hasMissing }: Compressed, { signal }: Progress) {
  const { shape, dtype } = info;
  async function* pieces(own: number[], pick: (samples: Samples) => Samples) {
    yield npyHeader(own, dtype);
    for (const region of chunksOf(shape)) {
      await breathe(signal);
      yield toStored(convert(pick(await original.read(region)), dtype).samples, dtype);
    }
  }
  const [channels, parts] = [shape.at(-1)!, partsOf(dtype)];
  const alpha = (samples: Samples) =>
    numbersOf(samples).filter((_, i) => i % channels === channels - 1);
  const missing = (samples: Samples) => {
    const values = numbersOf(samples);
    return values.map((value, i) => (isMissing(values, i - (i % parts), parts) ? value : 0));
  };
  return [
    ...(info.alpha ? [{ name: ALPHA, pieces: pieces(shape.slice(0, -1), alpha) }] : []),
    ...(hasMissing ? [{ name: MISSING, pieces: pieces(shape, missing) }] : []),
  ];
}

/** Gives the bytes of the file to `write`, in order. The same factors always give the same bytes. */
export async function writeCompressed(
  compressed: Compressed,
  write: (bytes: Uint8Array) => void,
  progress: Progress,
): Promise<void> {
  const { info, factors, step, hasMissing } = compressed;
  const { unfolding, rank, weights } = factors;
  const { Uint8ArrayReader, ZipWriter } = await import('@zip.js/zip.js/lib/zip-core-native.js');
  const zip = new ZipWriter(new WritableStream({ write }), {
    useWebWorkers: false,
    extendedTimestamp: false,
    lastModDate: new Date(1980, 0, 1),
  });
  const add = (name: string, bytes: Uint8Array) =>
    zip.add(`${name}.npy`, new Uint8ArrayReader(deflateVaried(bytes)), {
      ...{ passThrough: true, compressionMethod: DEFLATED, dataDescriptor: false },
      ...{ uncompressedSize: bytes.length, crc32: crc32(bytes) },
    });

  const tables = {} as Pick<Header, Side>;
  for (const side of SIDES) {
    const shape = tableShape(unfolding, side);
    const chunk = contiguousTile(shape, CHUNK_NUMBERS / rank / unfolding.parts);
    const regions = [...tilesOf(wholeOf(shape), chunk)];
    tables[side] = { chunk, differenced: [] };
    for (const [i, region] of regions.entries()) {
      await breathe(progress.signal);
      const packed = await chunkOf(factors, side, region);
      const [planes, kept] = npysOf(packed, rank);
      await add(`${side}${i}`, planes);
      await add(`${side}${i}_kept`, kept);
      tables[side].differenced.push(packed.differenced);
      if (side === 'coefficients') progress.progress?.(i / regions.length);
    }
  }
  await add(
    WEIGHTS,
    npyOf(
      [rank, weights.length / rank],
      'float32',
      Float32Array.from(weights, (weight) => weight / step),
    ),
  );
  for (const { name, pieces } of exceptionsOf(compressed, progress))
    await zip.add(`${name}.npy`, Readable.toWeb(Readable.from(pieces)) as ReadableStream);
  const header = headerSchema.encode({
    version: VERSION,
    array: info,
    unfolding,
    rank,
    step,
    missing: hasMissing,
    ...tables,
  });
  const text = Buffer.from(JSON.stringify(header));
  await add(HEADER, npyOf([text.length], 'uint8', text));
  await zip.close();
}

/** An estimate counts the tables alone. */
export async function compressedSize(
  compressed: Compressed,
  exactly: boolean,
  signal: AbortSignal,
): Promise<number> {
  const { factors, info, hasMissing } = compressed;
  const samples = SIDES.map((side) => ({
    side,
    ...samplesOfTable(factors, side, SAMPLED_NUMBERS),
  }));
  const isQuick =
    samples.every(({ share }) => share === 1) &&
    (!(info.alpha || hasMissing) || countOf(info.shape) <= 4 * SAMPLED_NUMBERS);
  let size = 0;
  if (exactly || isQuick)
    await writeCompressed(compressed, (bytes) => void (size += bytes.length), { signal });
  else {
    for (const { side, regions, share } of samples) {
      for (const region of regions) {
        const { planes, kept } = await chunkOf(factors, side, region);
        size += (deflateVaried(planes).length + deflateVaried(new Uint8Array(kept)).length) / share;
      }
    }
  }
  return Math.round(size);
}
