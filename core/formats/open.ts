// Opens one array: from a file, from among a file's several, or from the files of a series.

import { existsSync } from 'node:fs';
import { countOf, describeArray, isPicture, lengthOf, withAxes } from '../array/info';
import { rearranged } from '../array/rearrange';
import { firstFew } from '../errors';
import { formatOf, sniff, withoutExtension } from '.';
import { dicom, openSeries } from './dicom';
import { closeAfter, InputFile } from './file';
import type { Contents, Format, StoredArray } from './format';
import { openStack } from './stack';
import { tiff } from './tiff';

const MOST_LISTED = 20;
const B_VALUES = ['.bval', '.BVAL'];

/** What the user has said of how to read a file. */
export interface Reading {
  axes?: string;
  /** Which of its arrays, if it has several. */
  variable?: string;
}

export interface FileRef extends Reading {
  path: string;
  /** Files that make one array together, for which `path` is only a name. `byPosition` is for DICOM. */
  series?: { paths: string[]; byPosition: boolean };
}

/** One of a file's arrays, with its shape and type in words, or why it cannot be read. */
export interface Choice {
  name: string;
  summary: string;
}

export interface OpenFile extends StoredArray {
  format: Format;
  notes: string[];
  /** Empty if the file has only this array. */
  choices: Choice[];
  close(): void;
}

export class ChoiceNeeded extends Error {
  constructor(
    readonly choices: Choice[],
    missing?: string,
  ) {
    const listed = choices.map(({ name, summary }) => `${name} [${summary}]`);
    const start =
      missing === undefined
        ? `it holds ${choices.length} arrays`
        : `it has no array named "${missing}"`;
    super(`${start}; choose one (--variable): ${firstFew(listed, MOST_LISTED)}`);
  }
}

/** Single numbers, such as a voxel size saved beside an image, do not call for a choice. */
function choose(contents: Contents, variable?: string): StoredArray & Pick<OpenFile, 'choices'> {
  if (contents.length === 0) throw new Error('it holds no array of numbers');
  const choices = contents.map((each) => ({
    name: each.name ?? '',
    summary: 'info' in each ? describeArray(each.info) : each.cause,
  }));
  const isChosen = variable !== undefined && contents[0]!.name !== undefined;
  const candidates = isChosen
    ? contents.filter(({ name }) => name === variable || `/${name}` === variable).slice(0, 1)
    : contents.filter(
        (each) => contents.length === 1 || !('info' in each) || countOf(each.info.shape) > 1,
      );
  const [chosen] = candidates;
  if (!chosen || candidates.length > 1)
    throw new ChoiceNeeded(choices, isChosen ? variable : undefined);
  if (!('info' in chosen))
    throw new Error(`its array ${chosen.name} cannot be read: ${chosen.cause}`);
  return { ...chosen, choices: contents.length > 1 ? choices : [] };
}

/** Whatever works on colour finds its channels on the last axis. */
function named(array: StoredArray, axes?: string): StoredArray {
  const info = axes ? withAxes(array.info, axes) : array.info;
  const source = { info, read: array.read };
  return isPicture(info) ? rearranged(source, info.axes.replace('C', '') + 'C') : source;
}

/** A table of b-values beside a series says that its volumes are diffusion directions. */
function withDirections(array: StoredArray, path: string): StoredArray {
  const isSeries = array.info.named && lengthOf(array.info, 'T') > 1;
  const isDiffusion =
    isSeries && B_VALUES.some((ending) => existsSync(withoutExtension(path) + ending));
  return isDiffusion ? { ...array, info: { ...array.info, diffusion: true } } : array;
}

async function openMembers(
  { paths, byPosition }: NonNullable<FileRef['series']>,
  { axes, variable }: Reading,
): Promise<OpenFile> {
  const format = sniff(paths[0]!) ?? tiff;
  const array =
    format === dicom
      ? await openSeries(paths, !byPosition)
      : await openStack(paths, (path, use) => withFile({ path, variable }, use));
  return {
    notes: [],
    ...array,
    ...named(array, axes),
    format,
    choices: [],
    close() {},
  };
}

/** `known` is for a file whose name does not tell its format. */
export async function openFile(
  { path, series, ...reading }: FileRef,
  known?: Format,
): Promise<OpenFile> {
  if (series) return openMembers(series, reading);
  const file = new InputFile(path);
  try {
    const format = known ?? formatOf(file);
    const array = choose(await format.open(file), reading.variable);
    return {
      format,
      notes: [],
      ...array,
      ...withDirections(named(array, reading.axes), path),
      close: () => file.close(),
    };
  } catch (error) {
    file.close();
    throw error;
  }
}

export const withFile = async <T>(ref: FileRef, use: (file: OpenFile) => T): Promise<Awaited<T>> =>
  closeAfter(await openFile(ref), use);
