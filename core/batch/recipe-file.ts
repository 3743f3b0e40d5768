// A recipe on disk. The paths in it start from its own folder, so that it can be moved along with its files.

import { readFileSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { parseRecipe, type Recipe, withPaths } from '../recipe/recipe';
import { writeWhole } from './atomic';

/** A path as it is written in the file `holder`. */
export const portable = (holder: string, path: string): string =>
  relative(dirname(holder), path).replaceAll(sep, '/') || '.';

export function readRecipe(path: string): Recipe {
  const recipe = parseRecipe(JSON.parse(new TextDecoder().decode(readFileSync(path))));
  return withPaths(recipe, (each) => resolve(dirname(path), each));
}

export function writeRecipe(path: string, recipe: Recipe): Promise<void> {
  const saved = withPaths(recipe, (each) => portable(path, each));
  return writeWhole(path, JSON.stringify(saved, null, 2) + '\n');
}
