import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, extname, join, resolve } from 'node:path';
import { formatOfName, hasImageName, sniff } from '../formats';

export const OUTPUT_FOLDER = 'stillgrain-output';
const SIDECAR_EXTENSIONS = ['.bval', '.bvec', '.json'];

export interface Input {
  path: string;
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

const byName = new Intl.Collator('en', { numeric: true }).compare;
const real = (path: string): Promise<string> => realpath(path).catch(() => resolve(path));

/** Takes each sidecar out of the list, and gives it to the image with the same folder and stem. */
function withSidecars(paths: string[]): Pick<Input, 'path' | 'sidecars'>[] {
  const stemOf = (path: string) => resolve(path).replace(/\.\w+(\.gz)?$/i, '');
  const isSidecar = (path: string) => SIDECAR_EXTENSIONS.includes(extname(path).toLowerCase());
  const images = paths.filter((path) => hasImageName(path) && !isSidecar(path));
  const sidecars = new Map(images.map((path) => [stemOf(path), [] as string[]]));
  for (const path of paths.filter(isSidecar)) sidecars.get(stemOf(path))?.push(path);
  return paths
    .filter((path) => !(isSidecar(path) && sidecars.has(stemOf(path))))
    .map((path) => ({ path, sidecars: sidecars.get(stemOf(path)) ?? [] }));
}

/**
 * Lists the files given, and the images below the folders given. It leaves out hidden files and the
 * results of earlier runs: `outputFolder`, and any folder with the default output's name. With several
 * paths, each folder's name becomes part of `relative`.
 */
export async function scan(
  paths: string[],
  outputFolder?: string,
  keepFolderNames = paths.length > 1,
): Promise<Scan> {
  const found: Scan = { inputs: [], passedOver: 0 };
  const seen = new Set<string>();
  const output = outputFolder && (await real(outputFolder));

  const visitFolder = async (folder: string, relative: string): Promise<void> => {
    const entries = (await readdir(folder)).sort(byName).map((name) => join(folder, name));
    for (const entry of withSidecars(entries)) {
      const name = basename(entry.path);
      if (name.startsWith('.')) found.passedOver++;
      else await visit({ ...entry, relative: join(relative, name) }, false);
    }
  };

  const visit = async (input: Input, given: boolean): Promise<void> => {
    try {
      const entry = await stat(input.path);
      const identity = entry.isDirectory() ? await realpath(input.path) : resolve(input.path);
      if (seen.has(identity)) return;
      if (
        entry.isDirectory() &&
        !given &&
        (identity === output || basename(input.path) === OUTPUT_FOLDER)
      )
        return;
      seen.add(identity);
      if (entry.isDirectory())
        await visitFolder(input.path, given && !keepFolderNames ? '' : input.relative);
      else if (given || (entry.isFile() && (hasImageName(input.path) || sniff(input.path))))
        found.inputs.push(input);
      else found.passedOver++;
    } catch (error) {
      const isDeadLink = ['ENOENT', 'ELOOP'].includes((error as NodeJS.ErrnoException).code ?? '');
      if (isDeadLink && !given && !formatOfName(input.path)) found.passedOver++;
      else found.inputs.push({ ...input, error });
    }
  };

  for (const entry of withSidecars(paths))
    await visit({ ...entry, relative: basename(resolve(entry.path)) }, true);
  return found;
}
