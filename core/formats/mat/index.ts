import { DTYPES } from '../../array/samples';
import type { InputFile } from '../file';
import { attempt, type Contents, type WritableFormat } from '../format';
import { isHdf5 } from '../hdf5';
import { datasetSource, type Found, openDatasets } from '../hdf5/datasets';
import { matlabArray } from './elements';
import { readMat } from './read';
import { createMat, fit } from './write';

/** Version 7.3 is HDF5, with the axes backwards. Cells and objects keep their insides in groups named with #. */
function readVersion73(file: InputFile): Promise<Contents> {
  const open = (found: Found) => {
    const { MATLAB_class: kind, MATLAB_empty, MATLAB_sparse } = found.attributes;
    if (!/^(double|single|logical|u?int\d+)$/.test(String(kind)) || MATLAB_empty || MATLAB_sparse)
      return undefined;
    const name = found.name.replaceAll('/', '.');
    const dtype = kind === 'logical' && found.dtype === 'uint8' ? 'bool' : found.dtype;
    return attempt(name, () =>
      datasetSource(file, found, matlabArray(found.shape.toReversed(), dtype, name)),
    );
  };
  return openDatasets(file, open, (name) => !name.startsWith('#'));
}

export const mat: WritableFormat = {
  id: 'mat',
  name: 'MAT',
  extensions: ['.mat'],
  // After 124 bytes of text come the version, and a mark that shows the byte order.
  recognises: (head) =>
    head[0] !== 0 && /^(000[12]494d|0[12]004d49)$/.test(head.toString('hex', 124, 128)),
  open: (file) => (isHdf5(file.head(520)) ? readVersion73(file) : readMat(file)),
  writer: {
    dtypes: DTYPES.filter((dtype) => dtype !== 'float16'),
    fit,
    isPlain: () => true,
    create: createMat,
  },
};
