import { calibrationOf } from '../../array/calibration';
import { areAxes, type ArrayInfo, unnamedArray, withAxes } from '../../array/info';
import { attempt, type Format } from '../format';
import { npy } from '../npy';
import { datasetSource, type Found, openDatasets } from './datasets';

const SIGNATURE = '\x89HDF\r\n\x1a\n';

/** A block of the user's own may come first. */
export const isHdf5 = (head: Buffer): boolean =>
  [0, 512, 1024, 2048].some((at) => head.toString('latin1', at, at + 8) === SIGNATURE);

/** Axes may be named by dimension labels, and the voxel's size given as Fiji's HDF5 plug-in does. */
function describe({ shape, dtype, labels, attributes }: Found): ArrayInfo {
  const plain = unnamedArray(shape, dtype);
  const info = areAxes(labels) && labels.length === shape.length ? withAxes(plain, labels) : plain;
  const [X, Y, Z] = [attributes.element_size_um].flat().reverse().map(Number);
  return { ...info, metadata: calibrationOf({ X: [X, 'um'], Y: [Y, 'um'], Z: [Z, 'um'] }) };
}

export const hdf5: Format = {
  id: 'hdf5',
  name: 'HDF5',
  extensions: ['.h5', '.hdf5'],
  recognises: isHdf5,
  open: (file) =>
    openDatasets(file, (found) =>
      attempt(found.name, () => datasetSource(file, found, describe(found))),
    ),
  writer: { standIn: npy },
};
