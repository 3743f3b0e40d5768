// Opens the compressed form as the array that it stands for.

import { blocksOf, inBlocks } from '../../array/blocks';
import { asType } from '../../array/convert';
import { type ArrayInfo, countOf } from '../../array/info';
import { type Region, tileCounts } from '../../array/region';
import { allocate, numbersOf } from '../../array/samples';
import type { Source } from '../../array/source';
import { Table } from '../../array/table';
import { blame } from '../../errors';
import { type Factors, floatTypeOf, ofComponents } from '../../factors/factors';
import { rebuilt } from '../../factors/rebuild';
import { matricesOf, type Side, tableShape, type Unfolding } from '../../factors/unfolding';
import { codecs } from '../codecs';
import type { InputFile } from '../file';
import { limitExpansion } from '../format';
import { newStore } from '../temporary';
import type { Member } from './archive';
import {
  ALPHA,
  check,
  HEADER,
  type Header,
  MISSING,
  parseHeader,
  VERSION,
  WEIGHTS,
} from './header';

const [LONGEST_HEADER, MOST_CHUNK_NUMBERS] = [2 ** 28, 2 ** 24];
/** Factors stand for far more than any codec's bytes do. */
const MOST_EXPANSION = 1e7;
/** Room for an NPY header. */
const SPARE_BYTES = 2 ** 10;

type Members = Map<string, Member>;

function fromMember<T>(
  members: Members,
  name: string,
  use: (member: Member) => Promise<T>,
): Promise<T> {
  const member = members.get(name);
  const result = member ? use(member) : Promise.reject(new Error('it is absent'));
  return result.catch(blame(`it is damaged, in its part "${name}"`));
}

async function readHeader(members: Members) {
  const json = await fromMember(members, HEADER, async ({ load }) =>
    JSON.parse(new TextDecoder().decode((await load(LONGEST_HEADER)).samples)),
  );
  if (json?.version > VERSION)
    throw new Error(
      `it was compressed by a newer Stillgrain (format ${Number(json.version)}, and this one reads up to ${VERSION}); update Stillgrain`,
    );
  return fromMember(members, HEADER, async () => parseHeader(json));
}

/** Unpacks each chunk when it is first needed. */
function tableOf(
  file: InputFile,
  members: Members,
  header: Header,
  unfolding: Unfolding,
  side: Side,
) {
  const [{ rank }, { chunk, differenced }, { parts }] = [header, header[side], unfolding];
  const shape = tableShape(unfolding, side);
  const counts = tileCounts(shape, chunk);
  const fits =
    chunk.length === shape.length &&
    countOf(counts) === differenced.length &&
    countOf(chunk) * rank * parts <= MOST_CHUNK_NUMBERS;
  check(
    fits && differenced.every((_, i) => members.has(`${side}${i}`)),
    `it is damaged: parts of its ${side} are absent or do not fit its shape`,
  );
  const loaded = new Map<number, Promise<void>>();
  let table: Table | undefined;
  file.onClose(() => table?.close());

  async function load(index: number, block: Region): Promise<void> {
    const width = countOf(block.shape) * parts;
    const kept = await fromMember(members, `${side}${index}_kept`, async ({ load }) => {
      const { samples } = await load(8 * width + SPARE_BYTES);
      check(samples.length === width, 'its length is wrong');
      return new Uint32Array(numbersOf(samples));
    });
    const floats = await fromMember(members, `${side}${index}`, async ({ load }) => {
      const { samples: planes, shape } = await load(4 * rank * width + SPARE_BYTES);
      if (!(planes instanceof Uint8Array && shape.length === 2 && shape[0]! <= 4))
        throw new Error('it is not planes of bytes');
      const chunk = { differenced: differenced[index]!, kept, planes, planeCount: shape[0]! };
      return codecs.run.unpackChunk({ ...chunk, rank, parts });
    });
    table!.write(ofComponents(block, 0, rank), floats);
  }

  return async (region: Region): Promise<Float32Array> => {
    table ??= new Table(newStore, [rank, ...shape], floatTypeOf(unfolding));
    for (const { block } of blocksOf(shape, chunk, region)) {
      const index = block.start.reduce((sum, at, i) => sum * counts[i]! + at / chunk[i]!, 0);
      await loaded.getOrInsertComputed(index, () => load(index, block));
    }
    return table.read(ofComponents(region, 0, rank)) as Float32Array;
  };
}

/** Alpha and the missing samples, among zeros. */
async function exceptionsOf(
  members: Members,
  { missing: hasMissing }: Header,
  info: ArrayInfo,
): Promise<Source | undefined> {
  const open = (name: string, shape: number[]) =>
    fromMember(members, name, async (member) => {
      const source = await member.open();
      const { shape: own, dtype, axes, listed } = source.info;
      check(
        String([own, dtype, axes]) === String([shape, info.dtype, listed]),
        'its shape or type is wrong',
      );
      return source;
    });
  const missing = hasMissing ? await open(MISSING, info.shape) : undefined;
  if (!info.alpha) return missing;
  const alpha = await open(ALPHA, info.shape.slice(0, -1));
  return {
    info,
    async read(region) {
      const samples = (await missing?.read(region)) ?? allocate(info.dtype, countOf(region.shape));
      const channels = region.shape.at(-1)!;
      if (region.start.at(-1)! + channels < info.shape.at(-1)!) return samples;
      const opacity = await alpha.read({
        start: region.start.slice(0, -1),
        shape: region.shape.slice(0, -1),
      });
      for (let i = 0; i < opacity.length; i++) samples[(i + 1) * channels - 1] = opacity[i]!;
      return samples;
    },
  };
}

export async function openCompressed(file: InputFile, members: Members): Promise<Source> {
  const { header, info, unfolding } = await readHeader(members);
  limitExpansion(info, file.size, MOST_EXPANSION);
  const { rank, step } = header;
  const tables = {
    coefficients: tableOf(file, members, header, unfolding, 'coefficients'),
    basis: tableOf(file, members, header, unfolding, 'basis'),
  };
  const weights = await fromMember(members, WEIGHTS, async ({ load }) => {
    const length = rank * matricesOf(unfolding).count;
    const values = numbersOf((await load(4 * length + SPARE_BYTES)).samples);
    check(
      values.length === length && values.every((value) => value >= 0 && value < Infinity),
      'its values are wrong',
    );
    return Float64Array.from(values, (weight) => weight * step);
  });
  const factors: Factors = {
    unfolding,
    rank,
    weights,
    read: (side, region) => tables[side](region),
  };
  const { read, tile } = asType(
    rebuilt({
      info,
      factors,
      multiply: codecs.run.multiplyOnCpu,
      original: await exceptionsOf(members, header, info),
    }),
    info.dtype,
  );
  return { info: inBlocks(info, tile), read };
}
