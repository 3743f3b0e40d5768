// What a project file holds. `docs/projects.md` describes it.

import { z } from 'zod';
import { fixedFile } from '../ops/parameters';
import { parseRecipe, type Recipe, withPaths } from '../recipe/recipe';
import { exportSettings } from './settings';

export const PROJECT_EXTENSION = '.stillgrain';
const VERSION = 1;

const path = z.string().min(1);

/** What the user has said about a file. */
export const choices = fixedFile.omit({ path: true }).extend({
  /** The file that it is scored against. */
  reference: fixedFile.optional(),
});

const file = choices.extend({
  path,
  /** Where it goes below the output folder, which it must not lead out of. */
  name: path.refine((name) => !name.split(/[/\\]/).includes('..')),
  series: z.strictObject({ paths: z.array(path).min(1), byPosition: z.boolean() }).optional(),
  sidecars: z.array(path).optional(),
  /** What was wrong with the series when it was gathered. */
  problem: z.string().optional(),
});

const contents = z.strictObject({
  version: z.literal(VERSION),
  files: z.array(file),
  recipe: z.unknown(),
  export: exportSettings,
});

export type ProjectFile = z.output<typeof file>;

export interface Project extends Pick<z.output<typeof contents>, 'files' | 'export'> {
  recipe: Recipe;
}

export const textOf = (project: Project): string =>
  JSON.stringify({ version: VERSION, ...project }, null, 2) + '\n';

export function parseProject(text: string): Project {
  let data: { version?: unknown } | null;
  try {
    data = JSON.parse(text);
  } catch (cause) {
    throw new Error('it is damaged or not a project, since it is not complete JSON', { cause });
  }
  if (typeof data?.version === 'number' && data.version > VERSION)
    throw new Error(
      `it is from a newer Stillgrain, with project version ${data.version}; this one reads version ${VERSION}, so update it`,
    );
  const { data: project, error } = contents.safeParse(data);
  if (error) {
    const { path, message } = error.issues[0]!;
    throw new Error(`it is damaged or not a project (${path.join('.') || 'its top'}: ${message})`);
  }
  return { files: project.files, recipe: parseRecipe(project.recipe), export: project.export };
}

type Change = (path: string) => string;

export const fileWithPaths = (file: ProjectFile, change: Change): ProjectFile => ({
  ...file,
  path: change(file.path),
  series: file.series && { ...file.series, paths: file.series.paths.map(change) },
  sidecars: file.sidecars?.map(change),
  reference: file.reference && { ...file.reference, path: change(file.reference.path) },
});

export const projectWithPaths = (project: Project, change: Change): Project => ({
  files: project.files.map((file) => fileWithPaths(file, change)),
  recipe: withPaths(project.recipe, change),
  export: { ...project.export, folder: project.export.folder && change(project.export.folder) },
});
