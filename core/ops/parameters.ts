import { z } from 'zod';
import { areAxes, AXES } from '../array/info';
import type { PerAxis } from '../array/region';

/** One parameter of an operation. Flags, help, panels and recipe validation all come from it. */
export interface Parameter<T = unknown> {
  label: string;
  help: string;
  /** What is allowed, to follow "must be". */
  allowed: string;
  schema: z.ZodType<T>;
  unit?: string;
  /** A parameter with no default is found from the data. */
  default?: number;
  /** What leaving it out means, if not "auto". */
  unset?: string;
  /** All that it may be, for a parameter that suits a menu. */
  choices?: readonly string[];
  /** It is on or off, or it may have a value for each axis, or it names files. */
  kind?: 'switch' | 'perAxis' | 'files';
  /** Few need it, so a panel folds it away under this title. */
  fold?: string;
  /** The useful part of the range, for a parameter that suits a slider. */
  slider?: { min: number; max: number; step: number };
}

type Labels = Pick<Parameter, 'label' | 'help' | 'unit' | 'default' | 'unset' | 'slider' | 'fold'>;

export const between = (min: number, max: number, labels: Labels): Parameter<number> => ({
  ...labels,
  allowed: `a number from ${min} to ${max}`,
  schema: z.number().min(min).max(max),
});

export const wholeFrom = (min: number, labels: Labels, max?: number): Parameter<number> => ({
  ...labels,
  allowed: `a whole number from ${min} ${max ? `to ${max}` : 'up'}`,
  schema: z
    .int()
    .min(min)
    .max(max ?? Infinity),
});

export const share = (labels: Labels): Parameter<number> => ({
  ...labels,
  allowed: 'a number above 0 and up to 1',
  schema: z.number().positive().max(1),
});

export const oneOf = <Word extends string>(
  choices: readonly Word[],
  labels: Labels,
): Parameter<Word> => ({
  ...labels,
  choices,
  allowed: `one of ${choices.join(', ')}`,
  schema: z.enum(choices),
});

export const oddBetween = (min: number, max: number, labels: Labels): Parameter<number> => ({
  ...labels,
  allowed: `an odd number from ${min} to ${max}`,
  schema: z
    .int()
    .min(min)
    .max(max)
    .refine((value) => value % 2 === 1),
});

/** From a text such as "T=3,Y=5", or an object. A malformed text gives what fails validation. */
export function perAxisOf(value: string | PerAxis<number>): PerAxis<number> {
  if (typeof value !== 'string') return value;
  const pairs = value
    .toUpperCase()
    .replace(/\s*=\s*/g, '=')
    .trim()
    .split(/[\s,;]+/);
  const sides: PerAxis<number> = Object.fromEntries(
    pairs.map((pair) => [pair[0], pair[1] === '=' ? Number(pair.slice(2)) : NaN]),
  );
  return Object.keys(sides).length === pairs.length ? sides : {};
}

export function oddPerAxis(labels: Labels): Parameter<number | string | PerAxis<number>> {
  const odd = z.int().refine((value) => value % 2 === 1);
  const sides = z.partialRecord(z.enum(AXES), odd).refine((all) => Object.keys(all).length > 0);
  return {
    ...labels,
    kind: 'perAxis',
    allowed: 'an odd number, or odd numbers by axis such as T=3,Y=5,X=5',
    schema: z.union([
      odd,
      sides,
      z.string().refine((text) => sides.safeParse(perAxisOf(text)).success),
    ]),
  };
}

export const onOff = (labels: Labels): Parameter<boolean> => ({
  ...labels,
  kind: 'switch',
  allowed: 'true or false',
  schema: z.boolean(),
});

export const fixedFile = z.strictObject({
  path: z.string().min(1),
  variable: z.string().optional(),
  axes: z.string().refine(areAxes).optional(),
});

/** A file that a step uses for every input. */
export type FixedFile = z.output<typeof fixedFile>;
export type FixedFiles = Record<string, string | FixedFile>;

export const fixedFileOf = (given: string | FixedFile): FixedFile =>
  typeof given === 'string' ? { path: given } : given;

export const fixedFiles = (labels: Labels): Parameter<FixedFiles> => ({
  ...labels,
  kind: 'files',
  allowed: 'paths by name, such as {"flat": "flat.tif"}',
  schema: z.record(z.string(), z.union([z.string().min(1), fixedFile])),
});

export const positive = (labels: Labels): Parameter<number> => ({
  ...labels,
  allowed: 'a number above 0',
  schema: z.number().positive(),
});

export function perChannel(labels: Labels, least = 0): Parameter<number | number[]> {
  const one = z.number().min(least);
  return {
    ...labels,
    allowed: `a number${least > -Infinity ? ` from ${least} up` : ''}, or one for each channel with commas between them`,
    schema: z.union([one, z.array(one).min(1)]),
  };
}

export const oneOrEach = <T>(values: T[]): T | T[] =>
  new Set(values).size === 1 ? values[0]! : values;

export const orWord = <T, Word extends string>(
  word: Word,
  parameter: Parameter<T>,
): Parameter<T | Word> => ({
  ...parameter,
  allowed: `${parameter.allowed}, or "${word}"`,
  schema: z.union([parameter.schema, z.literal(word)]),
});

/** The values that a user chose for some of an operation's parameters. */
export type Values<P> = { [Name in keyof P]?: P[Name] extends Parameter<infer T> ? T : never };

/** Reads a value as typed in a flag or a field: a number, a list of numbers, or a word in any case. */
export function parseValue(text: string, { choices, kind }: Parameter): unknown {
  const numbers = text.split(',').map((part) => (part.trim() === '' ? NaN : Number(part)));
  const word = kind === 'perAxis' ? text.trim().toUpperCase() : text.trim().toLowerCase();
  if (numbers.some(Number.isNaN))
    return choices?.find((each) => each.toLowerCase() === word) ?? word;
  return numbers.length === 1 ? numbers[0] : numbers;
}

/** A value to four significant figures, in the form that `parseValue` reads. */
export function formatValue(value: unknown): string {
  if (Array.isArray(value)) return value.map(formatValue).join(',');
  return String(
    typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(4)) : value,
  );
}
