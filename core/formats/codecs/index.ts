// The packing and unpacking that is worth spreading over the cores.

import { constants, deflateRawSync } from 'node:zlib';
import { Pool } from '../../threads/pool';
import { decodeFrame } from '../dicom/frame';
import { readSlab } from '../hdf5/library';
import { decodeChunks, encodeStrip } from '../tiff/chunks';
import { deflateOptions } from './deflate';

export const CODEC_TASKS = {
  decodeChunks,
  encodeStrip,
  decodeFrame,
  readSlab,
  /** Deflate blocks that end on a byte, so that more may follow. */
  deflatePart: (bytes: Uint8Array): Uint8Array =>
    deflateRawSync(bytes, { ...deflateOptions(bytes), finishFlush: constants.Z_SYNC_FLUSH }),
};

export const codecs = new Pool(CODEC_TASKS);
