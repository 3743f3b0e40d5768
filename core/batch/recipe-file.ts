// A recipe on disk. The paths in it start from its own folder, so that it can be moved along with its files.

import { readFileSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { writeAt } from '../formats/file';
import { parseRecipe, type Recipe, withPaths } from '../recipe/recipe';
import { writeAtomically } from './atomic';

export function readRecipe(path: string): Recipe {
  const recipe = parseRecipe(JSON.parse(new TextDecoder().decode(readFileSync(path))));
  return withPaths(recipe, (each) => resolve(dirname(path), each));
}

export function writeRecipe(path: string, recipe: Recipe): Promise<void> {
  const portable = withPaths(recipe, (each) => relative(dirname(path), each).replaceAll(sep, '/'));
  return writeAtomically(path, (fd) =>
    writeAt(fd, 0, Buffer.from(JSON.stringify(portable, null, 2) + '\n')),
  );
}
