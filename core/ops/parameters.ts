import { z } from 'zod';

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
  /** The useful part of the range, for a parameter that suits a slider. */
  slider?: { min: number; max: number; step: number };
}

type Labels = Pick<Parameter, 'label' | 'help' | 'unit' | 'default' | 'unset' | 'slider'>;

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

export const positive = (labels: Labels): Parameter<number> => ({
  ...labels,
  allowed: 'a number above 0',
  schema: z.number().positive(),
});

export const perChannel = (labels: Labels): Parameter<number | number[]> => ({
  ...labels,
  allowed: 'a number from 0 up, or one for each channel with commas between them',
  schema: z.union([z.number().min(0), z.array(z.number().min(0)).min(1)]),
});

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
export function parseValue(text: string, { choices }: Parameter): unknown {
  const numbers = text.split(',').map((part) => (part.trim() === '' ? NaN : Number(part)));
  const word = text.trim().toLowerCase();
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
