import { z } from 'zod';
import { fixedFiles, type Parameter, type Values } from '../parameters';

export const NAME = /^[\p{L}_][\p{L}\p{N}_]*$/u;

export const parameters = {
  expression: {
    label: 'Expression',
    help: 'What to calculate',
    allowed: "text in NumPy's syntax",
    schema: z.string(),
  } as Parameter<string>,
  files: fixedFiles({ label: 'Files', help: 'The file that each other name stands for' }),
  input: {
    label: 'Input',
    help: 'The name of the file that is being processed',
    allowed: 'a name',
    schema: z.string().regex(NAME),
  } as Parameter<string>,
};

export type Chosen = Values<typeof parameters>;

export const withDefaults = ({ input = 'a', expression = input, files = {} }: Chosen) => ({
  input,
  expression,
  files,
});
