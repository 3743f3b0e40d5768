import { existsSync, statSync } from 'node:fs';
import { readdir, realpath } from 'node:fs/promises';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { formatOfName, hasImageName, sniff, withoutExtension } from '../formats';
import type { FileRef } from '../formats/open';
import { breathe } from '../parallel';
import { hasRecord, RECORDS } from './record';
import { joinSeries } from './series';

export const OUTPUT_FOLDER = 'stillgrain-output';
const SIDECAR_EXTENSIONS = ['.bval', '.bvec', '.json'];

export interface Input extends Pick<FileRef, 'path' | 'series'> {
  /** Where it goes below an output folder. */
  relative: string;
  /** Files that travel with it unchanged. */
  sidecars: string[];
  /** Why it cannot be used, if that is known already. */
  error?: unknown;
}

export interface Scan {
  inputs: Input[];
  /** How many files in the folders are not images. */
  passedOver: number;
}

export interface ScanOptions {
  /** It is not searched, nor any folder with the default output's name. If it is the input too, its earlier outputs are left out. */
  outputFolder?: string;
  /** Each folder's own name becomes part of `relative`, as it does when there are several paths. */
  keepFolderNames?: boolean;
  /** Numbered files make stacks. */
  stack?: boolean;
}

const byName = new Intl.Collator('en', { numeric: true }).compare;
const real = (path: string): Promise<string> => realpath(path).catch(() => resolve(path));
const isSidecar = (path: string): boolean =>
  SIDECAR_EXTENSIONS.includes(extname(path).toLowerCase());
const isImage = (path: string): boolean => hasImageName(path) && !isSidecar(path);

/** Takes each sidecar out of the list, and gives it to the image with the same folder and stem. */
function withSidecars(paths: string[]): Pick<Input, 'path' | 'sidecars'>[] {
  const stemOf = (path: string) => withoutExtension(resolve(path)).replace(/\.json$/i, '');
  const sidecars = new Map(paths.filter(isImage).map((path) => [stemOf(path), [] as string[]]));
  for (const path of paths.filter(isSidecar)) sidecars.get(stemOf(path))?.push(path);
  return paths
    .filter((path) => !(isSidecar(path) && sidecars.has(stemOf(path))))
    .map((path) => ({ path, sidecars: sidecars.get(stemOf(path)) ?? [] }));
}

/** An image that is given by name brings its sidecars, whether or not they are given too. */
function withNeighbours(paths: string[]): string[] {
  const beside = paths
    .filter(isImage)
    .flatMap((path) => SIDECAR_EXTENSIONS.map((each) => withoutExtension(path) + each));
  return [
    ...new Map(
      [...beside.filter(existsSync), ...paths].map((path) => [resolve(path), path]),
    ).values(),
  ];
}

/** Lists the files given, and the images below the folders given. It leaves out hidden files. */
export async function scan(paths: string[], options: ScanOptions = {}): Promise<Scan> {
  const { outputFolder, keepFolderNames = paths.length > 1, stack = false } = options;
  const output = outputFolder && (await real(outputFolder));
  const seen = new Set<string>();
  let passedOver = 0;

  /** The folder's own images, and then those of the folders in it. */
  const visitFolder = async (folder: Input, relative: string): Promise<Input[]> => {
    const entries = (await readdir(folder.path))
      .sort(byName)
      .map((name) => join(folder.path, name));
    const [files, deeper]: [Input[], Input[][]] = [[], []];
    const holdsOutputs =
      output && (await real(join(output, relative))) === (await real(folder.path));
    for (const entry of withSidecars(entries)) {
      const name = basename(entry.path);
      if (name === RECORDS || (holdsOutputs && hasRecord(entry.path))) continue;
      if (name.startsWith('.')) passedOver++;
      else {
        const found = await visit({ ...entry, relative: join(relative, name) }, false);
        if (Array.isArray(found)) deeper.push(found);
        else files.push(found);
      }
    }
    const joined = await joinSeries(files, { path: folder.path, relative: folder.relative }, stack);
    passedOver += joined.reduce(
      (left, { series }) => left - (series?.paths.length ?? 1),
      files.length,
    );
    return [...joined, ...deeper.flat()];
  };

  /** A file to list, or else whatever has been found in its place. */
  const visit = async (input: Input, given: boolean): Promise<Input | Input[]> => {
    try {
      await breathe();
      const entry = statSync(input.path);
      const identity = entry.isDirectory() ? await realpath(input.path) : resolve(input.path);
      const isOutput =
        entry.isDirectory() && (identity === output || basename(input.path) === OUTPUT_FOLDER);
      if (seen.has(identity) || (isOutput && !given)) return [];
      seen.add(identity);
      if (entry.isDirectory())
        return await visitFolder(input, given && !keepFolderNames ? '' : input.relative);
      if (given || (entry.isFile() && (hasImageName(input.path) || sniff(input.path))))
        return input;
    } catch (error) {
      const isDeadLink = ['ENOENT', 'ELOOP'].includes((error as NodeJS.ErrnoException).code ?? '');
      if (!isDeadLink || given || formatOfName(input.path)) return { ...input, error };
    }
    passedOver++;
    return [];
  };

  const found: (Input | Input[])[] = [];
  for (const entry of withSidecars(withNeighbours(paths)))
    found.push(await visit({ ...entry, relative: basename(resolve(entry.path)) }, true));
  const files = found.flatMap((each) => (Array.isArray(each) ? [] : each));
  if (!stack || files.length < 2) return { inputs: found.flat(), passedOver };

  const folder = dirname(resolve(files[0]!.path));
  files.sort((a, b) => byName(a.path, b.path));
  const stacks = await joinSeries(files, { path: folder, relative: basename(folder) }, true);
  return { inputs: [...stacks, ...found.filter(Array.isArray).flat()], passedOver };
}
