// Decides where every result goes before any work starts.

import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { causeOf } from '../errors';
import { extensionOf, formatOfName, sniff, withoutExtension } from '../formats';
import { dicom } from '../formats/dicom';
import { isWritable } from '../formats/format';
import type { FileRef, Reading } from '../formats/open';
import { tiff } from '../formats/tiff';
import type { Input } from './scan';

export interface Target {
  input: FileRef;
  /** A file, or with `split` a folder. */
  output: string;
  /** Of the file, or of those in the folder. */
  extension: string;
  /** Each plane gets a file of its own. */
  split: boolean;
  /** The user has asked for no format, so one that shares the extension stays what it is. */
  keepsFormat: boolean;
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
  /** Gives an output's name from its input's, both less their extension. */
  rename?: (name: string) => string;
  split?: boolean;
  overwrite: boolean;
}

/** Some disks tell names apart neither by case nor by how an accent is encoded. */
const folded = (path: string): string => resolve(path).normalize().toLowerCase();

/** The same for every name of one file, links included. */
export function identity(path: string): string {
  const { dev, ino } = statSync(path, { bigint: true });
  return `${dev}:${ino}`;
}

export const filesOf = ({ path, series }: FileRef): string[] => series?.paths ?? [path];

/** The input's own, as it is spelt, or else that of the format which stands in for it. */
function ownExtension(input: Input): string {
  const named = formatOfName(input.path);
  if (named && isWritable(named) && !input.series)
    return input.path.slice(withoutExtension(input.path).length);
  const content = sniff(filesOf(input)[0]!);
  const format = input.series && content !== dicom ? tiff : (content ?? named);
  return (
    (format && 'standIn' in format.writer ? format.writer.standIn : format)?.extensions[0] ?? ''
  );
}

function placeOf(
  input: Input,
  { path, isFile, extension, rename = String, split = false }: Destination,
) {
  if (isFile) return { output: path, extension: extensionOf(path) };
  const own = input.series ? input.relative : withoutExtension(input.relative);
  const stem = join(path, dirname(own), rename(basename(own)));
  const ending = extension ?? ownExtension(input);
  return { output: split ? stem : stem + ending, extension: ending.toLowerCase() };
}

/** They describe the whole array, and beside DICOM they may name the patient. One that is there already stays. */
function sidecarsOf(input: Input, { output, split }: Target): Target['sidecars'] {
  if (split || input.sidecars.length === 0 || sniff(input.path) === dicom) return [];
  return input.sidecars
    .map((path): [string, string] => [path, withoutExtension(output) + extname(path)])
    .filter(([from, to]) => !existsSync(to) || !readFileSync(from).equals(readFileSync(to)));
}

/** `fixed` are the other files that the recipe reads. */
export function planOutputs(
  inputs: (Input & Reading)[],
  destination: Destination,
  fixed: string[] = [],
): Target[] {
  const { split = false, overwrite } = destination;
  const keepsFormat = !destination.isFile && !destination.extension;
  const originals = new Set(fixed.filter(existsSync).map(identity));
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
    const { path, series, axes, variable } = input;
    const target: Target = {
      input: { path, series, axes, variable },
      output: '',
      extension: '',
      split,
      keepsFormat,
      sidecars: [],
    };
    return guarded(target, () => {
      if (input.error) throw input.error;
      for (const file of [...filesOf(input), ...input.sidecars]) originals.add(identity(file));
      if (split) originals.add(identity(dirname(filesOf(input)[0]!)));
      Object.assign(target, placeOf(input, destination));
      target.sidecars = sidecarsOf(input, target);
      claims.set(folded(target.output), [
        ...(claims.get(folded(target.output)) ?? []).slice(0, 1),
        path,
      ]);
    });
  });

  return targets.map((target) =>
    guarded(target, () => {
      const [first, last] = claims.get(folded(target.output))!;
      if (last)
        throw new Error(
          `it and ${first === target.input.path ? last : first} would both be written to ${target.output}; rename one`,
        );
      for (const path of [target.output, ...target.sidecars.map(([, to]) => to)]) {
        if (!existsSync(path)) continue;
        if (originals.has(identity(path)))
          throw new Error(
            `${path} is an input, and inputs are never replaced; choose another output`,
          );
        if (!overwrite)
          throw new Error(
            `${path} already exists; choose another output, or replace it (--overwrite)`,
          );
      }
    }),
  );
}
