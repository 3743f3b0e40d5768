// The packing and unpacking that is worth spreading over the cores.

import { multiplyOnCpu } from '../../factors/product';
import { Pool } from '../../threads/pool';
import { decodeFrame } from '../dicom/frame';
import { readSlab } from '../hdf5/library';
import { decodeChunks } from '../tiff/chunks';
import { deflate, deflatePart } from './deflate';

export const CODEC_TASKS = {
  decodeChunks,
  decodeFrame,
  readSlab,
  deflate,
  deflatePart,
  multiplyOnCpu,
};

export const codecs = new Pool(CODEC_TASKS);
