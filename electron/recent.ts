// Where projects are found again. One that has no name yet is kept as a draft, in the app's own folder.

import { existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { app } from 'electron';
import { PROJECT_EXTENSION } from '../core/project/format';
import type { ProjectNews } from './contract';
import { remember, remembered } from './memory';

const [MOST_NAMED, MOST_DRAFTS] = [10, 20];
const DRAFTS = join(app.getPath('userData'), 'drafts');

export const nameOf = (path: string): string => basename(path, PROJECT_EXTENSION);
export const isDraft = (path: string): boolean => dirname(path) === DRAFTS;

/** The newest first. */
const drafts = (): string[] =>
  (existsSync(DRAFTS) ? readdirSync(DRAFTS) : [])
    .filter((name) => name.endsWith(PROJECT_EXTENSION))
    .map((name) => join(DRAFTS, name))
    .sort()
    .reverse();

export function newDraft(): string {
  for (const path of drafts().slice(MOST_DRAFTS - 1)) rmSync(path);
  return join(DRAFTS, Date.now() + PROJECT_EXTENSION);
}

export function noteOpen(path?: string): Promise<void> {
  const named = path && !isDraft(path) ? [path] : [];
  return remember({
    open: path,
    recent: [...new Set([...named, ...remembered.recent])].slice(0, MOST_NAMED),
  });
}

export const recentProjects = (): ProjectNews['recent'] => [
  ...remembered.recent
    .filter(existsSync)
    .map((path) => ({ path, name: nameOf(path), place: dirname(path) })),
  ...drafts().map((path) => ({
    path,
    name: 'Untitled',
    isDraft: true,
    place: new Date(Number(nameOf(path))).toLocaleString([], {
      dateStyle: 'medium',
      timeStyle: 'short',
    }),
  })),
];
