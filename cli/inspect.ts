// The commands that only look: `info`, `compare` and `gpu`.

import { compare } from '../core/array/compare';
import { asListed } from '../core/array/info';
import type { Source } from '../core/array/source';
import { statisticsOf } from '../core/array/statistics';
import { openSingle } from '../core/batch/single';
import { blame } from '../core/errors';
import { codecs } from '../core/formats/codecs';
import { ChoiceNeeded, type OpenFile, type Reading } from '../core/formats/open';
import { holdsLocation } from '../core/formats/picture/exif';
import { openGpu } from './dawn';
import { print } from './output';

interface Flags extends Reading {
  stack?: boolean;
  stats?: boolean;
  json?: boolean;
}

codecs.script = new URL(/* @vite-ignore */ './helper.js', import.meta.url);

async function fieldsOf(file: OpenFile, { stats }: Flags): Promise<Record<string, unknown>> {
  const { info, name, choices, notes } = file;
  const { dtype, rgb, alpha, ambiguous, metadata } = info;
  const { spacing = null, spacingUnit = null, timeUnit = null, affine = null } = metadata;
  return {
    ...{ format: file.format.id, variable: name ?? null, ...asListed(info), dtype },
    ...{ spacing, spacingUnit, timeUnit, affine },
    ...{ rgb, alpha, axesAreGuessed: ambiguous, hasLocation: holdsLocation(metadata) },
    ...(stats ? await statisticsOf(file) : {}),
    ...{ variables: choices, notes },
  };
}

export async function showInfo(path: string, flags: Flags): Promise<void> {
  const listChoices = (error: unknown) =>
    error instanceof ChoiceNeeded && !flags.variable
      ? { variables: error.choices }
      : Promise.reject(error);
  const fields = await openSingle({ ...flags, path })
    .then((file) => fieldsOf(file, flags), listChoices)
    .catch(blame(path));
  print(fields, flags.json);
}

export async function showComparison(pathA: string, pathB: string, flags: Flags): Promise<void> {
  const open = async (path: string): Promise<Source> => {
    const { info, read } = await openSingle({ ...flags, path }).catch(blame(path));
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
