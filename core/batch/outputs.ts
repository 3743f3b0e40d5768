// Decides where every result goes before any work starts.

import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { causeOf } from '../errors';
import { extensionOf, formatOfName, sniff, withoutExtension } from '../formats';
import { dicom } from '../formats/dicom';
import { isWritable } from '../formats/format';
import type { FileRef, Reading } from '../formats/open';
import { tiff } from '../formats/tiff';
import { hasRecord } from './record';
import type { Input } from './scan';

export interface Target {
  /** What tells it from the others of its batch. */
  key: string | number;
  input: FileRef;
  /** All of the input's files, sidecars included, and their size. */
  sources: string[];
  bytes: number;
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
}

/** Some disks tell names apart neither by case nor by how an accent is encoded. */
const folded = (path: string): string => resolve(path).normalize().toLowerCase();

/** The same for every name of one file, links included. */
export function identity(path: string): string {
  const { dev, ino } = statSync(path, { bigint: true });
  return `${dev}:${ino}`;
}

export const filesOf = ({ path, series }: FileRef): string[] => series?.paths ?? [path];

export const sourcesOf = (input: FileRef & { sidecars?: string[] }): string[] =>
  filesOf(input).concat(input.sidecars ?? []);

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

/** They describe the whole array, and beside DICOM they may name the patient. */
function sidecarsOf(input: Input, { output, split }: Target): Target['sidecars'] {
  if (split || input.sidecars.length === 0 || sniff(input.path) === dicom) return [];
  return input.sidecars.map((path) => [path, withoutExtension(output) + extname(path)]);
}

/** Those that have no true copy yet. */
export const uncopied = (sidecars: Target['sidecars']): Target['sidecars'] =>
  sidecars.filter(([from, to]) => !existsSync(to) || !readFileSync(from).equals(readFileSync(to)));

/** Marks the target with whatever `check` throws. */
export function guarded(target: Target, check: () => void): Target {
  try {
    if (!target.error) check();
  } catch (error) {
    target.error = causeOf(error);
  }
  return target;
}

/**
 * `fixed` are the other files that must not be replaced. An input that is the earlier output of another,
 * as a second run of `*.tif` finds it, is left out.
 */
export function planOutputs(
  inputs: (Input & Reading & { id?: number })[],
  destination: Destination,
  fixed: string[] = [],
): Target[] {
  const { split = false, isFile, extension } = destination;
  const planned = inputs.map((input) => {
    const { id, path, series, axes, variable } = input;
    const target: Target = {
      ...{ key: id ?? path, input: { path, series, axes, variable }, bytes: 0 },
      sources: sourcesOf(input),
      ...{ output: '', extension: '', split, keepsFormat: !isFile && !extension, sidecars: [] },
    };
    return guarded(target, () => {
      if (input.error) throw input.error;
      for (const file of target.sources) target.bytes += statSync(file).size;
      Object.assign(target, placeOf(input, destination));
      target.sidecars = sidecarsOf(input, target);
    });
  });
  const makers = new Map(planned.map((target) => [folded(target.output), target]));
  const targets = planned.filter((target) => {
    const { path } = target.input;
    return (makers.get(folded(path)) ?? target) === target || !hasRecord(path);
  });
  refuseClashes(targets);
  protectInputs(targets, fixed);
  return targets;
}

/** Two outputs under one name, one in place of another's folder, or two sidecars under one name. */
function refuseClashes(targets: Target[]): void {
  const claims = new Map<string, { target: Target; from: string; to: string }>();
  const clash = (a: Target, b: Target, path: string) => {
    const between = (other: Target) =>
      `it and ${other.input.path} would both be written to ${path}; rename one`;
    a.error ??= between(b);
    b.error ??= between(a);
  };
  const sound = targets.filter(({ error }) => !error);
  for (const target of sound) {
    for (const [from, to] of [[String(target.key), target.output] as const, ...target.sidecars]) {
      const earlier = claims.get(folded(to));
      if (!earlier) claims.set(folded(to), { target, from, to });
      else if (earlier.from !== from) clash(earlier.target, target, to);
    }
  }
  for (const target of sound) {
    for (let path = folded(target.output); path !== dirname(path);) {
      const above = claims.get((path = dirname(path)));
      if (above) clash(above.target, target, above.to);
    }
  }
}

function protectInputs(targets: Target[], fixed: string[]): void {
  const folders = targets.flatMap(({ split, sources }) => (split ? dirname(sources[0]!) : []));
  const read = new Set([...fixed, ...folders, ...targets.flatMap(({ sources }) => sources)]);
  const originals = new Set([...read].filter(existsSync).map(identity));
  for (const target of targets)
    guarded(target, () => {
      for (const path of [target.output, ...uncopied(target.sidecars).map(([, to]) => to)])
        if (existsSync(path) && originals.has(identity(path)))
          throw new Error(
            `${path} is an input, and inputs are never replaced; choose another output`,
          );
    });
}
