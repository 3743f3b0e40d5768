// Files of one picture each, as the planes of one array.

import { basename } from 'node:path';
import { blockSource } from '../array/blocks';
import { type ArrayInfo, describeArray, inOrder, longAxes, requireKnownAxes } from '../array/info';
import { describeSpacing } from '../array/calibration';
import { rearranged } from '../array/rearrange';
import { wholeOf } from '../array/region';
import { blame } from '../errors';
import { limitDecoded, type StoredArray } from './format';
import { mat } from './mat';
import { storedLength } from './raw';

type WithMember = <T>(path: string, use: (member: StoredArray) => T) => Promise<Awaited<T>>;

/** A dash is a sign only where it cannot be what parts the number from a word. */
const SIGNED_DECIMAL = /(?:(?<![\p{L}\d])-)?\d+(?:\.\d+)?/gu;

/** Natural order takes 0.5 before 0.25, and -1 before -2. That is right where dots and dashes only part numbers. */
function doubtsOfOrder(paths: string[]): string[] {
  const names = paths.map((path) => basename(path));
  const numbers = names.map((name) => name.match(SIGNED_DECIMAL)?.map(Number) ?? []);
  const at = numbers.findIndex(
    (own, i) => (numbers[i + 1]?.map((next, k) => next - own[k]!).find(Boolean) ?? 0) < 0,
  );
  if (at < 0) return [];
  return [
    `${names[at]} is stacked before ${names[at + 1]}, since signs and decimal points are not read; if that is wrong, number the files 1, 2, 3`,
  ];
}

/** Pictures are stacked along Z, and volumes along T. Only the first is opened until the others are read. */
export async function openStack(paths: string[], withMember: WithMember): Promise<StoredArray> {
  const [first, isMat] = await withMember(paths[0]!, ({ info, format }) => {
    requireKnownAxes(info);
    limitDecoded('it', storedLength(info));
    return [info, format === mat] as const;
  }).catch(blame(basename(paths[0]!)));
  const axis = [...'ZT'].find(
    (each) => !longAxes(first).includes(each) && !longAxes(first).includes('T'),
  );
  if (!axis)
    throw new Error(`${basename(paths[0]!)} has a T axis already, so the files cannot be stacked`);

  const plane = inOrder(first, axis + first.axes.replace(axis, ''));
  const listed = first.listed.replace(axis, '');
  // NumPy lists planes first even where it stores in Fortran's order. MATLAB and NIfTI list them last.
  const comesFirst =
    first.listed === first.axes || listed.endsWith('C') || (listed.endsWith('X') && !isMat);
  const info: ArrayInfo = {
    ...first,
    ...{ axes: plane.axes, shape: plane.shape.with(0, paths.length), named: true },
    listed: comesFirst ? axis + listed : listed + axis,
    metadata: {
      ...first.metadata,
      header: undefined,
      affine: axis === 'T' ? first.metadata.affine : undefined,
    },
  };
  const source = blockSource(info, plane.shape, ({ start: [index] }) =>
    withMember(paths[index!]!, (member) => {
      if (describeArray(member.info) !== describeArray(first))
        throw new Error(
          `it is ${describeArray(member.info)}, and ${basename(paths[0]!)} is ${describeArray(first)}`,
        );
      const [own, usual] = [member.info, first].map(({ metadata }) =>
        describeSpacing({ ...metadata, timeUnit: undefined }),
      );
      if (own && usual && own !== usual)
        throw new Error(`its spacing is ${own}, unlike the first of the stack, which has ${usual}`);
      return rearranged(member, plane.axes).read(wholeOf(plane.shape));
    }).catch(blame(basename(paths[index!]!))),
  );
  return { ...source, notes: doubtsOfOrder(paths) };
}
