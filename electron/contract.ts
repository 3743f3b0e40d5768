// All that the window and the main process say to each other. The window names files by number, and a
// recipe may hold only paths that the user chose, so it can reach only what the user opened.

import { z } from 'zod';
import { areAxes } from '../core/array/info';
import { PART_NAMES } from '../core/array/parts';
import type { Operands } from '../core/batch/operands';
import type { Described, Pixels } from '../core/batch/display';
import type { FileStatus } from '../core/batch/scheduler';
import { OUTPUT_EXTENSIONS } from '../core/formats';
import type { ComponentView, Settled } from '../core/batch/preview';
import type { Summary } from '../core/ops/svd/insight';
import { parseRecipe } from '../core/recipe/recipe';

const index = z.int().min(0);
const length = z.int().min(1);
const file = z.object({
  id: index,
  axes: z.string().refine(areAxes).optional(),
  variable: z.string().optional(),
});
const recipe = z.unknown().transform(parseRecipe);
const tuning = z.object({ recipe, compressed: z.boolean() });
const part = z.enum(PART_NAMES);
const plane = z.object({ T: index, Z: index, C: index });
const view = z.object({
  plane,
  left: index,
  top: index,
  width: length,
  height: length,
  step: length,
});

export const REQUESTS = {
  /** The window is ready for the paths that the app was started with. */
  start: z.void(),
  open: z.enum(['files', 'folder', 'stack', 'samples']),
  close: z.array(index),
  chooseOutput: z.void(),
  showOutput: z.void(),
  describe: file.extend({ keep: z.boolean() }),
  hasLocation: file,
  /** Of the recipe's last step. */
  operands: z.object({ file: file.optional(), recipe }),
  resolve: file.extend({ tuning, part }),
  view: file.extend({ tuning: tuning.optional(), view, part }),
  summary: file.extend({ tuning, step: index }),
  component: file.extend({ tuning, step: index, index, plane }),
  /** For a name in an expression. */
  chooseFile: z.string(),
  openRecipe: z.void(),
  saveRecipe: recipe,
  exportAll: z.object({
    files: z.array(file),
    recipe,
    extension: z.enum(OUTPUT_EXTENSIONS).optional(),
    mapRange: z.boolean(),
    stripMetadata: z.boolean(),
    split: z.boolean(),
    compress: z.boolean().optional(),
    overwrite: z.boolean(),
  }),
};

export type Request<Name extends keyof typeof REQUESTS> = z.output<(typeof REQUESTS)[Name]>;

interface Replies {
  describe: Described;
  hasLocation: boolean;
  operands: Operands;
  chooseFile: string | undefined;
  resolve: Settled;
  view: Pixels;
  summary: Summary;
  component: ComponentView;
  openRecipe: Request<'saveRecipe'> | undefined;
}

export type MainService = {
  [Name in keyof typeof REQUESTS]: (
    request: Request<Name>,
    signal: AbortSignal,
  ) => Promise<Name extends keyof Replies ? Replies[Name] : void>;
};

export interface WindowService {
  opened(news: { files: { id: number; name: string }[]; passedOver: number }): void;
  outputChanged(folder: string): void;
  previewAdvanced(share: number): void;
  statusChanged(news: { id: number; status: FileStatus }): void;
}
