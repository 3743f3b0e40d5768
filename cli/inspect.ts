// The commands that only look: `info`, `compare` and `gpu`.

import { compare } from '../core/array/compare';
import type { Source } from '../core/array/source';
import { statisticsOf } from '../core/array/statistics';
import { causeOf } from '../core/errors';
import { openFile, withFile } from '../core/formats';
import { holdsLocation } from '../core/formats/picture/exif';
import { openGpu } from './dawn';
import { print } from './output';

interface Flags {
  axes?: string;
  stats?: boolean;
  json?: boolean;
}

const blame =
  (path: string) =>
  (error: unknown): never => {
    throw new Error(`${path}: ${causeOf(error)}`);
  };

export async function showInfo(path: string, flags: Flags): Promise<void> {
  const fields = await withFile(path, flags.axes, async (file) => {
    const { axes, shape, dtype, rgb, alpha, ambiguous, metadata } = file.info;
    return {
      ...{
        format: file.format.id,
        axes,
        shape,
        dtype,
        spacing: null,
        spacingUnit: null,
        affine: null,
      },
      ...{ rgb, alpha, axesAreGuessed: ambiguous, hasLocation: holdsLocation(metadata) },
      ...(flags.stats ? await statisticsOf(file) : {}),
    };
  }).catch(blame(path));
  print(fields, flags.json);
}

export async function showComparison(pathA: string, pathB: string, flags: Flags): Promise<void> {
  const open = async (path: string): Promise<Source> => {
    const { info, read } = await openFile(path, flags.axes).catch(blame(path));
    return { info, read: (region) => read(region).catch(blame(path)) };
  };
  const [a, b] = [await open(pathA), await open(pathB)];
  print(
    { ...(await compare(a, b).catch(blame(`cannot compare ${pathA} with ${pathB}`))) },
    flags.json,
  );
}

export async function showGpu({ json }: Flags): Promise<void> {
  const { adapter, vendor, software, limits } = (await openGpu()).info;
  print({ adapter, vendor, software, ...(json ? { limits } : limits) }, json);
}
