// Decides where every result goes before any work starts.

import { existsSync, statSync } from 'node:fs';
import { extname, join, parse, resolve } from 'node:path';
import { causeOf } from '../errors';
import { formatOfName, sniff } from '../formats';
import type { Input } from './scan';

export interface Target {
  input: string;
  output: string;
  /** `[from, to]` */
  sidecars: [string, string][];
  /** Why it must not be written. */
  error?: string;
}

export interface Destination {
  path: string;
  isFile: boolean;
  /** For every output in a folder, in place of the input's. */
  extension?: string;
  overwrite: boolean;
}

const withExtension = (path: string, extension: string): string =>
  join(parse(path).dir, parse(path).name + extension);

/** Some disks tell names apart neither by case nor by how an accent is encoded. */
const folded = (path: string): string => resolve(path).normalize().toLowerCase();

/** The same for every name of one file, links included. */
function identity(path: string): string {
  const { dev, ino } = statSync(path, { bigint: true });
  return `${dev}:${ino}`;
}

function outputOf(input: Input, { path, isFile, extension }: Destination): string {
  if (isFile) return path;
  const mirrored = join(path, input.relative);
  if (formatOfName(input.path)) return extension ? withExtension(mirrored, extension) : mirrored;
  const own = sniff(input.path)?.extensions[0];
  return own ? mirrored + (extension ?? own) : mirrored;
}

export function planOutputs(inputs: Input[], destination: Destination): Target[] {
  const originals = new Set<string>();
  const claims = new Map<string, string[]>();
  const guarded = (target: Target, check: () => void): Target => {
    try {
      if (!target.error) check();
    } catch (error) {
      target.error = causeOf(error);
    }
    return target;
  };

  const targets = inputs.map((input) => {
    const target: Target = { input: input.path, output: '', sidecars: [] };
    return guarded(target, () => {
      if (input.error) throw input.error;
      for (const path of [input.path, ...input.sidecars]) originals.add(identity(path));
      target.output = outputOf(input, destination);
      target.sidecars = input.sidecars.map((path) => [
        path,
        withExtension(target.output, extname(path)),
      ]);
      claims.set(folded(target.output), [
        ...(claims.get(folded(target.output)) ?? []).slice(0, 1),
        input.path,
      ]);
    });
  });

  return targets.map((target) =>
    guarded(target, () => {
      const rival = claims.get(folded(target.output))!.find((path) => path !== target.input);
      if (rival)
        throw new Error(`it and ${rival} would both be written to ${target.output}; rename one`);
      for (const path of [target.output, ...target.sidecars.map(([, to]) => to)]) {
        if (!existsSync(path)) continue;
        if (originals.has(identity(path)))
          throw new Error(
            `${path} is an input, and inputs are never replaced; choose another output`,
          );
        if (!destination.overwrite)
          throw new Error(
            `${path} already exists; choose another output, or replace it (--overwrite)`,
          );
      }
    }),
  );
}
