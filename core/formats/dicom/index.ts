import { basename } from 'node:path';
import { blockSource } from '../../array/blocks';
import { among, inOrder, longAxes, namedArray } from '../../array/info';
import { cornerOf } from '../../array/region';
import type { Dtype, Samples } from '../../array/samples';
import { blame } from '../../errors';
import { codecs } from '../codecs';
import { type InputFile, withInput } from '../file';
import { type Format, limitExpansion, type StoredArray } from '../format';
import { nifti } from '../nifti';
import { isDicom, readDataset, SYNTAX } from './dataset';
import { decodeFrame, type Storage } from './frame';
import { frameCountOf, type Slice, slicesOf } from './slices';
import { frameBytes, storageOf } from './storage';
import { TAG } from './tags';
import { arrange, arrangeFrames, byOrder, calibrationOfVolume, type Volume } from './volume';

async function imageOf(file: InputFile) {
  const dataset = await readDataset(file);
  const storage = storageOf(dataset);
  const bytesOf = await frameBytes(dataset, storage, frameCountOf(dataset.elements));
  const slices = slicesOf(dataset.elements);
  const text = (tag: string) => dataset.elements.string(tag) ?? '';
  const notes = [
    storage.photometric === 'MONOCHROME1' &&
      'its low values are meant to show as white, and are not inverted',
    text(TAG.imageType).includes('MOSAIC') &&
      'it is a mosaic of slices, and is read as one picture',
    text(TAG.burnedInAnnotation) === 'YES' &&
      'its pixels hold burned-in text, which may name the patient',
  ].filter((note) => note !== false);

  /** With `dtype`, the values are rescaled into it. */
  const read = async ({ frame, slope, intercept }: Slice, dtype?: Dtype): Promise<Samples> => {
    // sharp has threads of its own.
    const decode =
      storage.codec === 'none' || dataset.syntax === SYNTAX.baseline
        ? decodeFrame
        : codecs.run.decodeFrame;
    return decode({
      storage,
      bytes: await bytesOf(frame),
      rescale: dtype && [slope, intercept, dtype],
    });
  };
  return { storage, slices, notes, read };
}

function volumeSource<S extends Slice>(
  storage: Storage,
  volume: Volume<S>,
  read: (slice: S, dtype?: Dtype) => Promise<Samples>,
): StoredArray {
  const { height, width, table } = storage;
  const { slices, times } = volume;
  const channels = table?.tables.length ?? storage.samples;
  const all = { axes: 'TZYXC', shape: [times, slices.length / times, height, width, channels] };
  const layout = inOrder(all, among(all.axes, longAxes(all) + 'YX'));
  const isScaled =
    channels === 1 &&
    !table &&
    slices.some(({ slope, intercept }) => slope !== 1 || intercept !== 0);
  const scaledType = isScaled ? (storage.dtype === 'float64' ? 'float64' : 'float32') : undefined;
  const info = namedArray(layout, scaledType ?? table?.dtype ?? storage.dtype, {
    rgb: channels === 3,
    diffusion: slices[0]!.diffusion,
    metadata: calibrationOfVolume(volume),
  });
  const plane = inOrder({ axes: 'YXC', shape: [height, width, channels] }, layout.axes);
  return blockSource(info, plane.shape, (block) => {
    const { T, Z } = cornerOf(layout.axes, block);
    return read(slices[T * all.shape[1]! + Z]!, scaledType);
  });
}

/** Files of one frame each, as one array. With `asStack` they go by number, and their positions are not used. */
export async function openSeries(paths: string[], asStack: boolean): Promise<StoredArray> {
  const withImage = <T>(path: string, use: (image: Awaited<ReturnType<typeof imageOf>>) => T) =>
    withInput(path, async (file) => use(await imageOf(file))).catch(blame(basename(path)));
  const slices: (Slice & { path: string })[] = [];
  const first = await withImage(paths[0]!, (image) => image);
  const kindOf = ({ height, width, samples, dtype, table }: Storage) =>
    String([height, width, samples, dtype, table?.dtype]);
  for (const path of paths) {
    await withImage(path, ({ storage, slices: [slice] }) => {
      if (kindOf(storage) !== kindOf(first.storage))
        throw new Error(`it differs from ${basename(paths[0]!)} in size or type`);
      slices.push({ ...slice!, path });
    });
  }
  let volume;
  try {
    volume = asStack ? { slices: slices.sort(byOrder), times: 1 } : arrange(slices);
  } catch (error) {
    throw new Error(
      `${(error as Error).message}; to use those that are there, open the folder as a stack (--stack)`,
      { cause: error },
    );
  }
  const source = volumeSource(first.storage, volume, (slice, dtype) =>
    withImage(slice.path, ({ read }) => read(slice, dtype)),
  );
  return { ...source, notes: first.notes };
}

export const dicom: Format = {
  id: 'dicom',
  name: 'DICOM',
  extensions: ['.dcm', '.dicom', '.ima'],
  recognises: isDicom,
  async open(file) {
    const { storage, slices, notes, read } = await imageOf(file);
    const source = volumeSource(storage, arrangeFrames(slices), read);
    limitExpansion(source.info, file.size);
    return [{ ...source, notes }];
  },
  writer: { standIn: nifti },
};
