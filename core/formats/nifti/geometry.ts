// Between a NIfTI header's spacing, units, qform and sform, and a calibration.

import {
  affineOf,
  type Calibration,
  calibrationOf,
  inUnit,
  isKnownUnit,
  SPACE,
} from '../../array/calibration';
import { cross, dot, norm, times } from '../../array/vector';
import { type Fields, plainValue } from './header';

/** By the low three bits of `xyzt_units`, and by the next three. */
const LENGTH_UNITS = [undefined, 'm', 'mm', 'um'];
const TIME_UNITS = [undefined, 's', 'ms', 'us', 'Hz', 'ppm', 'rad/s'];
const SCANNER_COORDINATES = 1;

export function readGeometry(fields: Fields): Calibration {
  const {
    dim,
    pixdim,
    xyzt_units: [units = 0],
  } = fields;
  const step = (i: number) => (i <= dim[0]! ? Math.abs(plainValue(pixdim[i]!)) : undefined);
  const spacingUnit = LENGTH_UNITS[units & 7];
  // The sform wins where there are both, as in nibabel, FSL and SPM.
  const rows = fields.sform_code[0]! > 0 ? fields.srow.map(plainValue) : qformRows(fields);
  return {
    ...calibrationOf({
      X: [step(1), spacingUnit],
      Y: [step(2), spacingUnit],
      Z: [step(3), spacingUnit],
      T: [step(4), TIME_UNITS[(units >> 3) & 7]],
    }),
    affine: affineOf([...rows, 0, 0, 0, 1]),
  };
}

function qformRows({ qform_code, quatern, qoffset, pixdim }: Fields): number[] {
  if (!(qform_code[0]! > 0)) return [];
  const rest = 1 - dot(quatern, quatern);
  const a = rest < 1e-7 ? 0 : Math.sqrt(rest);
  const [b, c, d] = times(quatern, a ? 1 : 1 / norm(quatern)) as [number, number, number];
  const steps = [1, 2, 3].map((i) => Math.abs(plainValue(pixdim[i]!)) || 1);
  if (pixdim[0]! < 0) steps[2]! *= -1;
  return [
    [a * a + b * b - c * c - d * d, 2 * (b * c - a * d), 2 * (b * d + a * c)],
    [2 * (b * c + a * d), a * a + c * c - b * b - d * d, 2 * (c * d - a * b)],
    [2 * (b * d - a * c), 2 * (c * d + a * b), a * a + d * d - b * b - c * c],
  ].flatMap((row, i) => [...row.map((value, j) => value * steps[j]!), plainValue(qoffset[i]!)]);
}

/** A unit that NIfTI has a code for. Another that is known becomes `usual`. */
const nearest = (unit: string | undefined, coded: unknown[], usual: string) =>
  coded.includes(unit) ? unit : isKnownUnit(unit) ? usual : undefined;

export function geometryFields({ spacing = {}, affine, ...units }: Calibration): Partial<Fields> {
  const isSmall = inUnit(1, units.spacingUnit, 'mm') < 1;
  const lengthUnit = nearest(units.spacingUnit, LENGTH_UNITS, isSmall ? 'um' : 'mm');
  const timeUnit = nearest(units.timeUnit, TIME_UNITS, 's');
  const scale = lengthUnit ? inUnit(1, units.spacingUnit, lengthUnit) : 1;
  const rows = affine?.slice(0, 3).map((row) => times(row, scale));
  const columns = rows && [0, 1, 2].map((j) => rows.map((row) => row[j]!));
  const steps = SPACE.map(
    (axis, j) => spacing[axis]! * scale || (columns && norm(columns[j]!)) || 1,
  );
  const interval = spacing.T! * (timeUnit ? inUnit(1, units.timeUnit, timeUnit) : 1) || 1;
  const rotation = columns && rotationOf(columns.map((column, j) => times(column, 1 / steps[j]!)));
  return {
    xyzt_units: [LENGTH_UNITS.indexOf(lengthUnit) | (TIME_UNITS.indexOf(timeUnit) << 3)],
    pixdim: [rotation?.handedness ?? 1, ...steps, interval, 1, 1, 1],
    ...(rows && { sform_code: [SCANNER_COORDINATES], srow: rows.flat() }),
    ...(rotation && {
      qform_code: [SCANNER_COORDINATES],
      quatern: rotation.quaternion,
      qoffset: rows.map((row) => row[3]!),
    }),
  };
}

/** Nothing unless the columns are at right angles and of length 1, since a qform cannot shear. */
function rotationOf(columns: number[][]) {
  const isRigid = columns.every((a, i) =>
    columns.every((b, j) => Math.abs(dot(a, b) - Number(i === j)) < 1e-4),
  );
  if (!isRigid) return undefined;
  const handedness = Math.sign(dot(cross(columns[0]!, columns[1]!), columns[2]!));
  const r = (i: number, j: number) => columns[j]![i]! * (j === 2 ? handedness : 1);
  // Row k is the quaternion times four times its own part k. The longest is the most exact.
  const multiples = [
    [1 + r(0, 0) + r(1, 1) + r(2, 2), r(2, 1) - r(1, 2), r(0, 2) - r(2, 0), r(1, 0) - r(0, 1)],
    [r(2, 1) - r(1, 2), 1 + r(0, 0) - r(1, 1) - r(2, 2), r(0, 1) + r(1, 0), r(0, 2) + r(2, 0)],
    [r(0, 2) - r(2, 0), r(0, 1) + r(1, 0), 1 - r(0, 0) + r(1, 1) - r(2, 2), r(1, 2) + r(2, 1)],
    [r(1, 0) - r(0, 1), r(0, 2) + r(2, 0), r(1, 2) + r(2, 1), 1 - r(0, 0) - r(1, 1) + r(2, 2)],
  ];
  const best = multiples.sort((a, b) => norm(b) - norm(a))[0]!;
  return { handedness, quaternion: times(best, (best[0]! < 0 ? -1 : 1) / norm(best)).slice(1) };
}
