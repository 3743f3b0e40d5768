// All that the window and the main process say to each other. The window names files by number, and a request
// may hold only paths that the user chose, so it can reach only what the user opened.

import { z } from 'zod';
import { ORDERS } from '../core/array/orientation';
import { PART_NAMES } from '../core/array/parts';
import { type Dtype, DTYPES } from '../core/array/samples';
import type { FileStatus } from '../core/batch/ledger';
import { DEFAULT_MEMORY } from '../core/gpu/gpu';
import { fixedFile } from '../core/ops/parameters';
import type { Summary } from '../core/ops/svd/insight';
import type { Detail } from '../core/preview/details';
import type { Described, Pixels } from '../core/preview/display';
import type { FixedArray, Operands } from '../core/preview/operands';
import type { Score } from '../core/preview/score';
import type { ComponentView, Settled } from '../core/preview/service';
import { choices } from '../core/project/format';
import { exportSettings } from '../core/project/settings';
import { parseRecipe, withoutDisabled } from '../core/recipe/recipe';
import type { Tally } from '../core/tally';

const index = z.int().min(0);
const length = z.int().min(1);
const file = z.object({ ...choices.shape, id: index });
const recipe = z.unknown().transform(parseRecipe);
const running = recipe.transform(withoutDisabled);
const tuning = z.object({
  recipe: running,
  compressed: z.boolean(),
  dtype: z.enum(DTYPES).optional(),
});
const part = z.enum(PART_NAMES);
const plane = z.object({ T: index, Z: index, C: index });
const view = z.object({
  plane,
  order: z.enum(ORDERS).optional(),
  together: z.boolean().optional(),
  left: index,
  top: index,
  width: length,
  height: length,
  step: length,
});

const settings = exportSettings.required({ folder: true });
const order = z.object({ recipe: running, settings: exportSettings, overwrite: z.boolean() });

/** All that the user can edit. */
export const work = z.object({ files: z.array(file), recipe, export: exportSettings });
export type Work = z.output<typeof work>;

export const preferences = z.object({
  theme: z.enum(['system', 'light', 'dark']).catch('system'),
  adapter: z.enum(['high-performance', 'low-power', 'software']).catch('high-performance'),
  /** In bytes. */
  gpuMemory: length.catch(DEFAULT_MEMORY),
});
export type Preferences = z.output<typeof preferences>;

const menuItem = z.object({
  id: z.string(),
  menu: z.enum(['File', 'Edit', 'View', 'Help']),
  label: z.string(),
  keys: z.string().optional(),
  /** A line goes above it. */
  starts: z.boolean().optional(),
  enabled: z.boolean(),
});
export type MenuItem = z.output<typeof menuItem>;

export const REQUESTS = {
  setUp: z.void(),
  /** The window is ready for what the app was started with. */
  start: z.void(),
  setMenu: z.array(menuItem),
  setPreferences: preferences,
  restart: z.void(),
  showLog: z.void(),

  /** The work has changed, and is to be saved soon. */
  edited: z.void(),
  newProject: z.void(),
  /** A recent one, or else the user is asked. */
  openProject: z.string().optional(),
  saveProject: z.object({ elsewhere: z.boolean() }),

  open: z.enum(['files', 'folder', 'stack', 'samples']),
  /** Asks where one file is, and looks for the others in the like place. */
  relink: z.object({ id: index, others: z.array(index) }),
  reveal: index,
  /** Takes the dialog's title. */
  chooseFile: z.string(),
  chooseOutput: z.void(),
  showOutput: z.string(),

  describe: file.extend({ keep: z.boolean() }),
  /** Gives those whose metadata holds a location. */
  findLocations: z.array(index),
  details: file,
  noise: file,
  score: file.extend({ tuning: tuning.optional(), reference: fixedFile }),
  /** Of a file that is not in the list. */
  describeFixed: fixedFile,
  /** Of the recipe's last step. */
  operands: z.object({ file: file.optional(), recipe: running }),
  resolve: file.extend({ tuning, part }),
  view: file.extend({ tuning: tuning.optional(), view, part }),
  summary: file.extend({ tuning, step: index }),
  component: file.extend({ tuning, step: index, index, plane }),
  savePicture: z.object({ id: index, png: z.instanceof(Uint8Array) }),

  openRecipe: z.void(),
  saveRecipe: recipe,
  copyCommand: z.object({ file, recipe: running, settings }),
  /** These two answer once the export has begun. */
  exportFiles: order.extend({ files: z.array(file), settings, retry: z.boolean() }),
  /** A range cannot be found of files that are yet to come. */
  watchFolder: order.refine(({ settings }) => !settings.mapRange),
  steerExport: z.enum(['pause', 'resume', 'cancel']),
  saveReport: z.void(),
};

export type Request<Name extends keyof typeof REQUESTS> = z.output<(typeof REQUESTS)[Name]>;

/** A file that the window may ask about. */
export interface Listed {
  id: number;
  name: string;
  path: string;
  /** Absent if it is missing. */
  bytes?: number;
  /** The output folder while it is the first file, and the user has chosen none. */
  home: string;
}

export interface ProjectNews {
  /** Absent until the user has saved it. */
  name?: string;
  recent: { path: string; name: string; place: string; isDraft?: boolean }[];
}

export interface QueueNews {
  phase: 'idle' | 'running' | 'paused' | 'stopping';
  /** Where the outputs go. */
  folder: string;
  /** The name of the folder that new files are taken from. */
  watching?: string;
  tally: Tally;
  /** By file, since the last news. */
  changes: [number, FileStatus][];
}

export interface SetUp {
  preferences: Preferences;
  /** What each format holds, by extension. */
  dtypes: Record<string, readonly Dtype[]>;
  log: string;
  version: string;
}

interface Replies {
  setUp: SetUp;
  /** By the ids that they replace. */
  relink: Map<number, Listed>;
  chooseFile: string | undefined;
  chooseOutput: string | undefined;
  describe: Described;
  findLocations: number[];
  details: Detail[];
  noise: number[];
  score: Score;
  describeFixed: FixedArray;
  operands: Operands;
  resolve: Settled;
  view: Pixels;
  summary: Summary;
  component: ComponentView;
  /** Whether the user went through with it. */
  saveProject: boolean;
  savePicture: boolean;
  saveRecipe: boolean;
  saveReport: boolean;
  openRecipe: Request<'saveRecipe'> | undefined;
}

export type MainService = {
  [Name in keyof typeof REQUESTS]: (
    request: Request<Name>,
    signal: AbortSignal,
  ) => Name extends keyof Replies ? Replies[Name] | Promise<Replies[Name]> : void | Promise<void>;
};

export interface WindowService {
  work(): Work;
  /** Replaces all the work. With nothing, a project begins. */
  load(work?: Omit<Work, 'files'> & { files: (Listed & Work['files'][number])[] }): void;
  opened(news: { files: Listed[]; passedOver: number }): void;
  /** From a watched folder. They leave the selection where it is. */
  arrived(files: (Listed & Work['files'][number])[]): void;
  projectChanged(news: ProjectNews): void;
  /** From the menu. */
  command(id: string): void;
  complain(cause: string): void;
  previewAdvanced(share: number): void;
  queueChanged(news: QueueNews): void;
}
