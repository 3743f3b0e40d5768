import { Readable } from 'node:stream';
import { convert } from '../../array/convert';
import { countOf } from '../../array/info';
import { contiguousTile, type Region, tilesOf, wholeOf } from '../../array/region';
import { isMissing, numbersOf, partsOf, type Samples } from '../../array/samples';
import { chunksOf } from '../../array/source';
import { surrender } from '../../array/spares';
import { type Compressed, type Factors, samplesOfTable } from '../../factors/factors';
import { type Side, SIDES, tableShape } from '../../factors/unfolding';
import type { Context } from '../../ops/operation';
import { breathe } from '../../parallel';
import { codecs } from '../codecs';
import { npyHeader } from '../npy';
import { toStored } from '../raw';
import { ALPHA, HEADER, type Header, headerSchema, MISSING, VERSION, WEIGHTS } from './header';
import { type Deflated, memberOf } from './members';

/** The numbers in a chunk, which unpacks only whole. */
const CHUNK_NUMBERS = 2 ** 21;
/** With more numbers than this, a size is estimated from a sample. */
const SAMPLED_NUMBERS = 2 ** 20;
const DEFLATED = 8;
const IN_FLIGHT = 6;

type Progress = Pick<Context, 'signal' | 'progress'>;

async function chunkOf(factors: Factors, side: Side, region: Region) {
  const floats = await factors.read(side, region);
  const [{ rank }, { parts }] = [factors, factors.unfolding];
  return codecs.run.chunkMembers({ floats, rank, parts, transfer: surrender(floats) });
}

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
  const add = (name: string, { bytes, ...unpacked }: Deflated) =>
    zip.add(`${name}.npy`, new Uint8ArrayReader(bytes), {
      ...{ passThrough: true, compressionMethod: DEFLATED, dataDescriptor: false },
      ...unpacked,
    });

  const tables = {} as Pick<Header, Side>;
  for (const side of SIDES) {
    const shape = tableShape(unfolding, side);
    const chunk = contiguousTile(shape, CHUNK_NUMBERS / rank / unfolding.parts);
    const regions = [...tilesOf(wholeOf(shape), chunk)];
    tables[side] = { chunk, differenced: [] };
    const chunks = Readable.from(regions).map(
      (region: Region) => breathe(progress.signal).then(() => chunkOf(factors, side, region)),
      { concurrency: IN_FLIGHT, highWaterMark: 0 },
    );
    for await (const { planes, kept, differenced } of chunks) {
      const i = tables[side].differenced.push(differenced) - 1;
      await add(`${side}${i}`, planes);
      await add(`${side}${i}_kept`, kept);
      if (side === 'coefficients') progress.progress?.(i / regions.length);
    }
  }
  await add(
    WEIGHTS,
    memberOf(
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
  await add(HEADER, memberOf([text.length], 'uint8', text));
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
        size += (planes.bytes.length + kept.bytes.length) / share;
      }
    }
  }
  return Math.round(size);
}
