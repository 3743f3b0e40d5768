import type { ArrayInfo } from '../../array/info';
import { DTYPES, type Dtype, isComplex } from '../../array/samples';
import type { WritableFormat } from '../format';
import { OME_TYPES } from './ome';
import { readTiff } from './read';
import { createTiff, fit } from './write';

const isPlain = ({ metadata }: ArrayInfo): boolean => !metadata.compressed;

export const tiff: WritableFormat = {
  id: 'tiff',
  name: 'TIFF',
  extensions: ['.tif', '.tiff', '.btf'],
  recognises: (head) => /^(II[*+]\0|MM\0[*+])/.test(head.toString('latin1', 0, 4)),
  holdsExif: true,
  async open(file) {
    const { contents, ome } = await readTiff(file);
    return ome ? contents.map((array) => ({ ...array, format: omeTiff })) : contents;
  },
  writer: {
    dtypes: DTYPES.filter((dtype) => dtype !== 'bool' && !isComplex(dtype)),
    fit(info) {
      const fitted = fit(info);
      if (info.metadata.header?.ome)
        fitted.notes.push(
          'of its OME-XML, only axes and calibration are kept; OME-TIFF keeps it all (--format ome-tiff)',
        );
      return fitted;
    },
    isPlain,
    create: (fd, info) => createTiff(fd, info, false),
  },
};

export const omeTiff: WritableFormat = {
  ...tiff,
  id: 'ome-tiff',
  name: 'OME-TIFF',
  extensions: [...tiff.extensions.map((extension) => `.ome${extension}`), ...tiff.extensions],
  writer: {
    dtypes: Object.keys(OME_TYPES) as Dtype[],
    fit,
    isPlain,
    create: (fd, info) => createTiff(fd, info, true),
  },
};
