// The files that the window knows by number. One that leaves its list keeps its number, since undo may bring it back.

import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { app } from 'electron';
import { filesOf } from '../core/batch/outputs';
import { type Input, OUTPUT_FOLDER } from '../core/batch/scan';
import { causeOf } from '../core/errors';
import { fileWithPaths, type ProjectFile } from '../core/project/format';
import type { Listed } from './contract';
import { movedLike } from './relink';

/** Installed, they are real files beside the app's archive. */
export const SAMPLES = join(
  app.getAppPath().replace(/\.asar$/, '$&.unpacked'),
  'resources/samples',
);

function bytesOf(input: Input): number | undefined {
  try {
    return filesOf(input).reduce((sum, path) => sum + statSync(path).size, 0);
  } catch {
    return undefined;
  }
}

/** Beside where its name starts. */
function homeOf({ path, relative }: Input): string {
  const top = relative.split(sep).reduce((below) => dirname(below), path);
  return join(path.startsWith(SAMPLES) ? app.getPath('pictures') : top, OUTPUT_FOLDER);
}

const inputOf = ({ path, name, series, sidecars = [], problem }: ProjectFile): Input => ({
  ...{ path, series, relative: join(name), sidecars },
  error: problem && new Error(problem),
});

export class Inputs {
  private readonly all = new Map<number, Input>();
  private nextId = 0;

  get(id: number): Input {
    const input = this.all.get(id);
    if (!input) throw new Error('it is not open');
    return input;
  }

  firstFileOf(id: number): string {
    return filesOf(this.get(id))[0]!;
  }

  /** One that has a number already keeps its name too. */
  add(input: Input, id = this.nextId++): Listed {
    const relative = this.all.get(id)?.relative ?? input.relative;
    this.all.set(id, { ...input, relative });
    return this.listed(id);
  }

  listed(id: number): Listed {
    const input = this.get(id);
    return {
      id,
      name: input.relative,
      path: input.path,
      bytes: bytesOf(input),
      home: homeOf(input),
    };
  }

  clear(): void {
    this.all.clear();
  }

  /** Only a series' fault is kept, since any other is met again on opening. */
  saved(id: number): ProjectFile {
    const { path, relative, series, sidecars, error } = this.get(id);
    return {
      ...{ path, name: relative.replaceAll(sep, '/'), series },
      sidecars: sidecars.length > 0 ? sidecars : undefined,
      problem: series && error ? causeOf(error) : undefined,
    };
  }

  restore(file: ProjectFile): Listed {
    return this.add(inputOf(file));
  }

  /** `found` is the first file of `id`. Gives those that are now whole, each under a new number. */
  relink(id: number, found: string, others: number[]): Map<number, Listed> {
    const move = movedLike(this.firstFileOf(id), found);
    const relinked = new Map<number, Listed>();
    for (const each of new Set([id, ...others])) {
      const input = inputOf(fileWithPaths(this.saved(each), move));
      if (!input.series) input.relative = join(dirname(input.relative), basename(input.path));
      if (filesOf(input).every(existsSync)) relinked.set(each, this.add(input));
    }
    return relinked;
  }
}
