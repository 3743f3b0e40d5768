// What a result keeps of its inputs: the names of its axes, their calibration, and the rest of the metadata.

import { dtypeFor } from '../../algebra/elementwise';
import { type Node, transpose } from '../../algebra/graph';
import { isSame } from '../../algebra/shape';
import { type Calibration, SPACE } from '../../array/calibration';
import {
  among,
  type ArrayInfo,
  asListed,
  inOrder,
  lengthOf,
  namedArray,
  signalChannels,
  unnamedArray,
} from '../../array/info';
import { namesOf } from './axes';
import type { Label, Operand } from './values';

/** In an affine matrix. */
const column = (name: string): number => (SPACE as readonly string[]).indexOf(name);
const isSpace = (name: string): boolean => column(name) >= 0;

/** `listed` names the result's axes, and `labels` say what they were. */
function calibrationAfter(
  source: Calibration,
  listed: string,
  labels: Label[],
  dropped: Label[],
): Calibration {
  const { spacing = {}, spacingUnit, timeUnit, affine } = source;
  const steps = labels.flatMap(({ name, step }, i) =>
    name !== 'C' && spacing[name] ? [[listed[i], spacing[name] * Math.abs(step)]] : [],
  );
  const moved = affine?.map((row) => [
    ...SPACE.map((axis) => {
      const { name = axis, step = 1 } = labels[listed.indexOf(axis)] ?? {};
      return step * row[column(name)]! + 0;
    }),
    [...labels, ...dropped].reduce(
      (sum, { name, start }) => sum + start * (row[column(name)] ?? 0),
      row[3]!,
    ),
  ]);
  return {
    ...(steps.length > 0 && { spacing: Object.fromEntries(steps) }),
    ...(/[XYZ]/.test(listed) && { spacingUnit, affine: moved }),
    ...(listed.includes('T') && { timeUnit }),
  };
}

/** What makes it a colour picture, if its last axis is all of a file's channels, or all but alpha. */
function coloursOf(
  { name, input, start, step }: Label,
  length: number,
  inputs: Map<string, ArrayInfo>,
) {
  const source = inputs.get(input)!;
  if (
    name !== 'C' ||
    start !== 0 ||
    step !== 1 ||
    ![signalChannels(source), lengthOf(source, 'C')].includes(length)
  )
    return undefined;
  const alpha = source.alpha && length === lengthOf(source, 'C');
  const { icc, pngChunks, premultiplied } = source.metadata;
  return { rgb: source.rgb, alpha, metadata: { icc, pngChunks, premultiplied } };
}

function infoOf({ node, labels, dropped }: Operand, inputs: Map<string, ArrayInfo>): ArrayInfo {
  const { shape } = node;
  const dtype = dtypeFor(node);
  const known = labels.filter((label) => label !== undefined);
  const [leading] = known.toSorted((a, b) => a.precedence - b.precedence);
  const source = leading && inputs.get(leading.input);
  const alike = [...inputs.values()].find(
    (info, i) =>
      (i === 0 || info === (source ?? info)) &&
      isSame(asListed(info).shape, shape) &&
      labels.every((label, axis) => !label || label.name === info.listed[axis]),
  );
  if (alike) return { ...alike, dtype, block: undefined };

  const names = namesOf(labels);
  const isUsable =
    source?.named || (source && /YX/.test(names) && among(source.listed, names) === names);
  if (!source || !isUsable || known.length < shape.length) return unnamedArray(shape, dtype);

  // A writer puts X, Y and Z in its own order, which would undo a transposition. So those names stay in place.
  const spatial = [...among(source.listed + 'ZYX', names)].filter(isSpace);
  const inPlace = [...new Set(spatial)];
  const listed = [...names].map((name) => (isSpace(name) ? inPlace.shift() : name)).join('');
  const { exif, xmp, density, variable, compressed } = source.metadata;
  const colours = coloursOf(known.at(-1)!, shape.at(-1)!, inputs);
  const lost = dropped.filter(
    ({ name, input }) => input === leading!.input && !names.includes(name),
  );
  const array = namedArray({ axes: listed, shape }, dtype, {
    named: source.named,
    ambiguous: known.some(({ basis }) => basis === 'doubtful'),
    diffusion: source.diffusion && listed.includes('T'),
    ...colours,
    metadata: {
      ...{ exif, xmp, density, variable, compressed },
      ...colours?.metadata,
      ...calibrationAfter(source.metadata, listed, known, lost),
    },
  });
  const isStoredAlike =
    [...listed].every((name) => source.axes.includes(name)) &&
    among(source.listed, listed) === listed;
  return isStoredAlike ? { ...array, ...inOrder(array, among(source.axes, listed)) } : array;
}

/** The result's description, and a calculation that gives its samples in the order that it is stored in. */
export function resultOf(
  operand: Operand,
  inputs: Map<string, ArrayInfo>,
): { info: ArrayInfo; root: Node } {
  const info = infoOf(operand, inputs);
  return {
    info,
    root: transpose(
      operand.node,
      [...info.axes].map((axis) => info.listed.indexOf(axis)),
    ),
  };
}
