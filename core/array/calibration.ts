export type Measured = 'X' | 'Y' | 'Z' | 'T';

/** Where the samples lie in space and time. A unit is absent where the file names none. */
export interface Calibration {
  /** From one sample to the next: X, Y and Z in `spacingUnit`, and T in `timeUnit`. */
  spacing?: Partial<Record<Measured, number>>;
  spacingUnit?: string;
  timeUnit?: string;
  /** 4×4, from indices (X, Y, Z, 1) to a position (right, anterior, superior, 1) in `spacingUnit`. */
  affine?: number[][];
}

export const SPACE = ['X', 'Y', 'Z'] as const;

const METRES = { km: 1e3, m: 1, cm: 1e-2, mm: 1e-3, um: 1e-6, nm: 1e-9, Å: 1e-10, pm: 1e-12 };
const SECONDS = { d: 86400, h: 3600, min: 60, s: 1, ms: 1e-3, us: 1e-6, ns: 1e-9, ps: 1e-12 };
const SIZES = new Map(Object.entries({ ...METRES, in: 0.0254, ...SECONDS }));

const SPELLINGS: [RegExp, string | undefined][] = [
  [/^(pixels?|reference frame|)$/i, undefined],
  [/^([µμu]m|microns?|micromet(er|re)s?)$/i, 'um'],
  [/^nanomet(er|re)s?$/i, 'nm'],
  [/^millimet(er|re)s?$/i, 'mm'],
  [/^met(er|re)s?$/i, 'm'],
  [/^inch(es)?$/i, 'in'],
  [/^(\u212b|angstroms?)$/i, 'Å'],
  [/^([µμ]s|usec)$/i, 'us'],
  [/^(msec|milliseconds?)$/i, 'ms'],
  [/^(sec|second)s?$/i, 's'],
  [/^(min|minute)s?$/i, 'min'],
  [/^(hr|hour)s?$/i, 'h'],
];

/** One spelling for each unit. A unit that is not known stays as it is written. */
export function unitOf(text = ''): string | undefined {
  const known = SPELLINGS.find(([pattern]) => pattern.test(text.trim()));
  return known ? known[1] : text.trim();
}

export const isKnownUnit = (unit = ''): boolean => SIZES.has(unit);

/** Drops the digits that only arithmetic has added. */
const tidy = (value: number): number => Number(value.toPrecision(15));

/** NaN if the units differ and either is not known. */
export const inUnit = (value: number, from = '', to = ''): number =>
  from === to ? value : tidy((value * SIZES.get(from)!) / SIZES.get(to)!);

/** From a step and a unit for each axis. Lengths take the first one's unit; steps that are not positive are left out. */
export function calibrationOf(
  steps: Partial<Record<Measured, [step: number | undefined, unit: string | undefined]>>,
): Calibration {
  const found: Calibration = {};
  for (const axis of [...SPACE, 'T'] as const) {
    const [step = NaN, unit] = steps[axis] ?? [];
    if (!(step > 0 && step < Infinity)) continue;
    if (axis === 'T') found.timeUnit = unit;
    else if (!found.spacing) found.spacingUnit = unit;
    const value = axis === 'T' ? step : inUnit(step, unit, found.spacingUnit);
    if (value > 0) found.spacing = { ...found.spacing, [axis]: value };
  }
  return found;
}

/** Sixteen numbers, row by row, as an affine; nothing if they are not one. */
export const affineOf = (values: number[]): number[][] | undefined =>
  values.length === 16 && values.every(Number.isFinite)
    ? [0, 4, 8, 12].map((at) => values.slice(at, at + 4).map((value) => value + 0))
    : undefined;

/** For axes that get new names. A length does not become a time, nor a time a length. */
export function renamed({ spacing, affine }: Calibration, from: string, to: string): Calibration {
  const before = (axis: Measured) => (from[to.indexOf(axis)] ?? '') as Measured;
  const isSpace = (axis: string) => axis !== '' && 'XYZ'.includes(axis);
  const steps = [...SPACE, 'T' as const]
    .filter((axis) => (axis === 'T' ? before(axis) === 'T' : isSpace(before(axis))))
    .flatMap((axis) => (spacing?.[before(axis)] ? [[axis, spacing[before(axis)]]] : []));
  const staysPut = SPACE.every((axis) => !to.includes(axis) || before(axis) === axis);
  return {
    spacing: steps.length > 0 ? Object.fromEntries(steps) : undefined,
    affine: staysPut ? affine : undefined,
  };
}

export const shownUnit = (unit: string): string => unit.replace(/^u(?=[ms]$)/, 'µ');

/** In the metric unit that suits it, such as "500 nm" for 0.5 um. */
export function describeLength(length: number, unit: string): string {
  const suited =
    unit in METRES &&
    ['km', 'm', 'mm', 'um', 'nm', 'pm'].find((each) => inUnit(length, unit, each) >= 1);
  return `${tidy(inUnit(length, unit, suited || unit))} ${shownUnit(suited || unit)}`;
}

/** For example "0.25 × 0.25 × 1.5 µm, every 2 s". */
export function describeSpacing({ spacing = {}, spacingUnit, timeUnit }: Calibration): string {
  const measure = (values: (number | undefined)[], unit = '') =>
    `${values.flatMap((value) => (value ? Number(value.toPrecision(4)) : [])).join(' × ')} ${shownUnit(unit)}`.trim();
  const lengths = SPACE.map((axis) => spacing[axis]);
  return [
    ...(lengths.some(Boolean) ? [measure(lengths, spacingUnit)] : []),
    ...(spacing.T && timeUnit ? [`every ${measure([spacing.T], timeUnit)}`] : []),
  ].join(', ');
}
