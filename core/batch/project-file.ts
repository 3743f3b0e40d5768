// A project on disk. The paths in it start from its own folder, so that it can be moved along with its data.

import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { parseProject, type Project, projectWithPaths, textOf } from '../project/format';
import { portable } from './recipe-file';

/** Enough for a million files. */
const MOST_BYTES = 2 ** 28;

export function readProject(path: string): { project: Project; text: string } {
  if (statSync(path).size > MOST_BYTES) throw new Error('the limit for a project is 256 MB');
  const text = new TextDecoder().decode(readFileSync(path));
  const project = projectWithPaths(parseProject(text), (each) => resolve(dirname(path), each));
  return { project, text };
}

/** As it would be saved at `path`. */
export const projectText = (path: string, project: Project): string =>
  textOf(projectWithPaths(project, (each) => portable(path, each)));
