// How the window exports. The user chooses these, and a project keeps them.

import { z } from 'zod';
import { DTYPES } from '../array/samples';
import type { Recipe } from '../recipe/recipe';

export const [USUAL_NAME, USUAL_QUALITY] = ['{name}', 95];
export const NAME_RULE =
  'a file name with no / \\ : * ? " < > or |, which may hold {name}, {steps} and {date}';

const FIELD = /\{(name|steps|date)\}/g;

/** A name that starts with a dot would be hidden, or lead out of the folder. */
export const isNamePattern = (pattern: string): boolean =>
  /^(?![. ])[^/\\:*?"<>|{}\p{Cc}]+$/u.test(pattern.replaceAll(FIELD, '_'));

/** Gives what turns an input's name into its output's, both less their extension. */
export function namer(pattern: string, { steps }: Recipe): (name: string) => string {
  const fields = {
    steps: steps.map(({ op }) => op).join('-') || 'converted',
    // Swedish dates are ISO 8601's, and unlike `toISOString` this gives the local one.
    date: new Date().toLocaleDateString('sv'),
  };
  return (name) => pattern.replaceAll(FIELD, (_, field: 'name') => ({ ...fields, name })[field]);
}

export const exportSettings = z.strictObject({
  folder: z.string().min(1).optional(),
  name: z.string().refine(isNamePattern).default(USUAL_NAME),
  /** An extension, with its dot. */
  format: z
    .string()
    .regex(/^[.a-z]+$/)
    .optional(),
  dtype: z.enum(DTYPES).optional(),
  quality: z.int().min(1).max(100).default(USUAL_QUALITY),
  mapRange: z.boolean().default(false),
  split: z.boolean().default(false),
  compress: z.boolean().optional(),
  stripMetadata: z.boolean().default(false),
});

export type ExportSettings = z.output<typeof exportSettings>;
