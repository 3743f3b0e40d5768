// How a file stores its frames, and where each one's bytes are.

import type { DataSet } from 'dicom-parser';
import { dtypeOf, storedBytes } from '../../array/samples';
import { startsJpeg } from '../codecs/jpeg';
import type { Palette } from '../colour';
import { take } from '../file';
import { limitDecoded } from '../format';
import { fromStored, swap } from '../raw';
import { type Dataset, itemOf, SYNTAX } from './dataset';
import { isHalved, type Storage } from './frame';
import { PALETTE_TAGS, TAG } from './tags';

/** Baseline, extended and lossless JPEG, JPEG-LS, JPEG 2000 and its high-throughput kind. */
const JPEG_SYNTAXES = /^1\.2\.840\.10008\.1\.2\.4\.(5[017]|70|8[01]|9[01]|20[123])$/;
const SAMPLES: Record<string, number> = {
  ...{ MONOCHROME1: 1, MONOCHROME2: 1, 'PALETTE COLOR': 1 },
  ...{ RGB: 3, YBR_FULL: 3, YBR_FULL_422: 3, YBR_RCT: 3, YBR_ICT: 3 },
};
const [ITEM, END_OF_ITEMS] = [0xe000fffe, 0xe0ddfffe];
const ADVICE = 'convert it with dcm2niix or gdcmconv';

/** Part 3, C.7.6.3.1.5 and C.11.1.1.1. */
function tableOf(
  elements: DataSet,
  descriptor: string,
  data: string,
  signed: boolean,
  bigEndian: boolean,
) {
  const { dataOffset = 0, length = 0 } = elements.elements[data] ?? {};
  const entries = elements.uint16(descriptor, 0) || 2 ** 16;
  const stored = new Uint8Array(
    elements.byteArray.subarray(dataOffset, dataOffset + length - (length % 2)),
  );
  if (bigEndian) swap(stored, 2);
  if (length < entries) throw new Error(`its lookup table is segmented or damaged; ${ADVICE}`);
  return {
    table: fromStored(stored, length < 2 * entries ? 'uint8' : 'uint16').subarray(
      0,
      entries,
    ) as Uint16Array,
    firstIndex: elements[signed ? 'int16' : 'uint16'](descriptor, 1) ?? 0,
  };
}

function lookUpOf(
  elements: DataSet,
  photometric: string,
  signed: boolean,
  bigEndian: boolean,
): Storage['table'] {
  const modality = itemOf(elements, TAG.modalityTable);
  const found =
    photometric === 'PALETTE COLOR'
      ? PALETTE_TAGS.map(([descriptor, data]) =>
          tableOf(elements, descriptor, data, signed, bigEndian),
        )
      : modality && [tableOf(modality, TAG.tableDescriptor, TAG.tableData, signed, bigEndian)];
  if (!found) return undefined;
  const palette: Palette = {
    tables: found.map(({ table }) => table),
    firstIndex: found[0]!.firstIndex,
  };
  return { ...palette, dtype: found[0]!.table.BYTES_PER_ELEMENT === 1 ? 'uint8' : 'uint16' };
}

export function storageOf({ elements, syntax, pixels }: Dataset): Storage {
  const short = (tag: string) =>
    elements.elements[tag]?.length ? elements.uint16(tag) : undefined;
  const [height, width, allocated = 0] = [
    short(TAG.rows),
    short(TAG.columns),
    short(TAG.bitsAllocated),
  ];
  if (!pixels || !height || !width)
    throw new Error('it is truncated, or is DICOM without an image');
  const [samples, photometric] = [
    short(TAG.samplesPerPixel) ?? 1,
    elements.string(TAG.photometric) ?? 'MONOCHROME2',
  ];
  const signed = short(TAG.pixelRepresentation) === 1;
  const dtype = dtypeOf(
    pixels.isFloat ? 'f' : signed ? 'i' : 'u',
    allocated === 1 ? 1 : allocated / 8,
  );
  if (
    !dtype ||
    SAMPLES[photometric] !== samples ||
    (allocated > 32 && !pixels.isFloat && photometric !== 'MONOCHROME2')
  )
    throw new Error(
      `Stillgrain does not read ${photometric} pixels of ${samples}×${allocated} bits; ${ADVICE}`,
    );

  const codec = pixels.length !== undefined ? 'none' : syntax === SYNTAX.rle ? 'rle' : 'jpeg';
  if (codec === 'jpeg' && !(JPEG_SYNTAXES.test(syntax) && allocated <= 16))
    throw new Error(`Stillgrain does not read its compression (${syntax}); ${ADVICE}`);
  limitDecoded('a frame of it', height * width * samples * storedBytes(dtype));
  const bits = Math.min(short(TAG.bitsStored) || allocated, allocated);
  const below = (short(TAG.highBit) ?? 0) + 1 - bits;
  const bigEndian = syntax === SYNTAX.bigEndian;
  return {
    ...{ height, width, samples, dtype, bits, photometric, codec, bigEndian },
    shift: codec !== 'jpeg' && below > 0 && below + bits <= allocated ? below : 0,
    planar: short(TAG.planarConfiguration) === 1,
    table: lookUpOf(elements, photometric, signed, bigEndian),
  };
}

type FrameBytes = (index: number) => Promise<Uint8Array>;

/** Refuses a file that does not hold `count` frames. */
export const frameBytes = (
  dataset: Dataset,
  storage: Storage,
  count: number,
): Promise<FrameBytes> =>
  (storage.codec === 'none' ? nativeFrames : fragmentedFrames)(dataset, storage, count);

async function nativeFrames(
  { elements, bytes, pixels }: Dataset,
  storage: Storage,
  count: number,
): Promise<FrameBytes> {
  const { start, length = 0, vr } = pixels!;
  const allocated = elements.uint16(TAG.bitsAllocated)!;
  const values = storage.height * storage.width * (isHalved(storage) ? 2 : storage.samples);
  const needed = Math.ceil((count * values * allocated) / 8);
  if (length < needed)
    throw new Error(`it is truncated: its frames need ${needed} bytes, and it has ${length}`);
  await bytes.expect(start + needed);

  // Bytes that are stored as big-endian words are swapped in pairs.
  const word = storage.bigEndian && vr === 'OW' && allocated <= 8 ? 2 : 1;
  return async (index) => {
    const [first, last] = [index * values * allocated, (index + 1) * values * allocated];
    const [from, to] = [Math.floor(first / 8 / word) * word, Math.ceil(last / 8 / word) * word];
    const stored = await take(bytes, start + from, to - from);
    if (stored.length < to - from) throw new Error('it is truncated');
    swap(stored, word);
    const skipped = first - 8 * from;
    if (allocated > 1) return stored.subarray(skipped / 8, (last - 8 * from) / 8);
    return new Uint8Array(values).map(
      (_, i) => (stored[(skipped + i) >> 3]! >> ((skipped + i) & 7)) & 1,
    );
  };
}

async function fragmentedFrames(
  { bytes, pixels }: Dataset,
  _: Storage,
  count: number,
): Promise<FrameBytes> {
  const fragments: { start: number; length: number; isFirst: boolean }[] = [];
  for (let at = pixels!.start; ;) {
    const item = await take(bytes, at, 16);
    const tag = item.length >= 8 && item.readUInt32LE(0);
    if (tag === END_OF_ITEMS) break;
    if (tag !== ITEM) throw new Error('its compressed pixels are truncated or damaged');
    const fragment = {
      start: at + 8,
      length: item.readUInt32LE(4),
      isFirst: startsJpeg(item.subarray(8)),
    };
    // The first item is a table of offsets, which is often empty.
    if (at > pixels!.start) fragments.push(fragment);
    at = fragment.start + fragment.length;
  }
  const firsts = fragments.flatMap(({ isFirst }, i) =>
    i === 0 || fragments.length === count || (isFirst && count > 1) ? i : [],
  );
  if (firsts.length < count)
    throw new Error(`it is truncated: it should have ${count} frames, and it has ${firsts.length}`);
  return async (index) => {
    const own = fragments.slice(firsts[index], firsts[index + 1]);
    return Buffer.concat(
      await Promise.all(own.map(({ start, length }) => take(bytes, start, length))),
    );
  };
}
