import { constants, deflateRawSync, deflateSync, type ZlibOptions } from 'node:zlib';

const TRIAL_BYTES = 2 ** 13;
const REPEATS: ZlibOptions = { level: 1, memLevel: 9 };
const RUNS: ZlibOptions = { ...REPEATS, strategy: constants.Z_RLE };

/**
 * Noise holds no repeats, so looking only for runs packs it as well, three times as fast. Higher levels
 * gain about 3% on it. A trial on part of the bytes tells which kind they are.
 */
function optionsFor(bytes: Uint8Array): ZlibOptions {
  const trial = bytes.subarray(bytes.length >> 1).subarray(0, TRIAL_BYTES);
  const sizeWith = (options: ZlibOptions) => deflateRawSync(trial, options).length;
  const chunkSize = Math.max(bytes.length, 64);
  return { ...(sizeWith(RUNS) <= 1.05 * sizeWith(REPEATS) ? RUNS : REPEATS), chunkSize };
}

/** A whole zlib stream. */
export const deflate = (bytes: Uint8Array): Uint8Array => deflateSync(bytes, optionsFor(bytes));

/** Bare, and in short blocks, whose codes follow bytes that change in kind as they go. */
export const deflateVaried = (bytes: Uint8Array): Uint8Array =>
  deflateRawSync(bytes, { ...optionsFor(bytes), memLevel: 6 });

/** Bare blocks that end on a byte, so that more may follow. */
export const deflatePart = (bytes: Uint8Array): Uint8Array =>
  deflateRawSync(bytes, { ...optionsFor(bytes), finishFlush: constants.Z_SYNC_FLUSH });
