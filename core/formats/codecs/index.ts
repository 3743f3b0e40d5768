// The packing and unpacking that is worth spreading over the cores.

import { multiplyOnCpu } from '../../factors/product';
import { rounded } from '../../ops/svd/quantise';
import { Pool } from '../../threads/pool';
import { decodeFrame } from '../dicom/frame';
import { readSlab } from '../hdf5/library';
import { unpackChunk } from '../npz/chunk';
import { chunkMembers } from '../npz/members';
import { decodeChunks } from '../tiff/chunks';
import { deflate, deflatePart } from './deflate';

export const CODEC_TASKS = {
  decodeChunks,
  decodeFrame,
  readSlab,
  deflate,
  deflatePart,
  multiplyOnCpu,
  rounded,
  chunkMembers,
  unpackChunk,
};

export const codecs = new Pool(CODEC_TASKS);
