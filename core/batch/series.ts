// Which of a folder's files make one array together.

import { basename, dirname, extname, join } from 'node:path';
import { sniff } from '../formats';
import { dicom } from '../formats/dicom';
import { groupSeries } from '../formats/dicom/grouping';
import type { Input } from './scan';

interface Group {
  /** A name for it, if it has to be told from others in the folder. */
  name: string;
  paths: string[];
  error?: Error;
}

function isDicom({ path, error }: Input): boolean {
  try {
    return !error && sniff(path) === dicom;
  } catch {
    return false;
  }
}

/** Names that differ only in their numbers and letter case. */
function numbered(paths: string[]): Group[] {
  const groups = new Map<string, Group>();
  for (const path of paths) {
    const key = basename(path).toLowerCase().replaceAll(/\d+/g, '0');
    const name = basename(path, extname(path)).replace(/[\W_]*\d+$/, '') || 'stack';
    groups.getOrInsert(key, { name, paths: [] }).paths.push(path);
  }
  return [...groups.values()];
}

/**
 * Joins DICOM slices into series and, with `stack`, numbered pictures into stacks. It leaves out DICOM
 * files that hold no image. A series that is all the folder holds takes the folder's name.
 */
export async function joinSeries(
  files: Input[],
  folder: Pick<Input, 'path' | 'relative'>,
  stack: boolean,
): Promise<Input[]> {
  const slices = new Set(files.filter(isDicom).map(({ path }) => path));
  const others = files.map(({ path }) => path).filter((path) => !slices.has(path));
  const series = await groupSeries([...slices]);
  const groups: Group[] = [
    ...(stack ? numbered(others) : others.map((path) => ({ name: '', paths: [path] }))),
    ...series.map(({ number, ...group }) => ({ name: `series-${number ?? 0}`, ...group })),
  ];

  const places = new Map(files.map(({ path }, i) => [path, i]));
  groups.sort((a, b) => places.get(a.paths[0]!)! - places.get(b.paths[0]!)!);
  const uses = new Map<string, number>();
  return groups.map(({ name, paths, error }) => {
    const first = files[places.get(paths[0]!)!]!;
    if (paths.length === 1) return { ...first, error: first.error ?? error };
    uses.set(name, (uses.get(name) ?? 0) + 1);
    const distinct = uses.get(name)! > 1 ? `${name}-${uses.get(name)}` : name;
    const place =
      groups.length === 1
        ? folder
        : {
            path: join(dirname(first.path), distinct),
            relative: join(dirname(first.relative), distinct),
          };
    return { ...place, series: { paths, byPosition: !stack }, sidecars: [], error };
  });
}
