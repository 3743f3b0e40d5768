import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, extname, join, parse, resolve } from 'node:path';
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
const stemOf = (name: string): string => parse(name.replace(/\.gz$/i, '')).name;
const real = (path: string): Promise<string> => realpath(path).catch(() => resolve(path));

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
    const names = (await readdir(folder)).sort(byName);
    const isSidecar = (name: string) => SIDECAR_EXTENSIONS.includes(extname(name).toLowerCase());
    const sidecars = new Map(
      names
        .filter((name) => hasImageName(name) && !isSidecar(name))
        .map((name) => [stemOf(name), [] as string[]]),
    );
    for (const name of names.filter(isSidecar))
      sidecars.get(stemOf(name))?.push(join(folder, name));
    for (const name of names) {
      if (isSidecar(name) && sidecars.has(stemOf(name))) continue;
      if (name.startsWith('.')) found.passedOver++;
      else
        await visit(
          {
            path: join(folder, name),
            relative: join(relative, name),
            sidecars: sidecars.get(stemOf(name)) ?? [],
          },
          false,
        );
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

  for (const path of paths)
    await visit({ path, relative: basename(resolve(path)), sidecars: [] }, true);
  return found;
}
