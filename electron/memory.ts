// What the app remembers from one start to the next. A value that cannot be read goes back to its default.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { app } from 'electron';
import pLimit from 'p-limit';
import { z } from 'zod';
import { writeWhole } from '../core/batch/atomic';
import { preferences } from './contract';
import { log } from './log';

const box = z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() });
const schema = z.object({
  preferences: preferences.catch(preferences.parse({})),
  window: box.extend({ maximized: z.boolean() }).optional().catch(undefined),
  /** Where each kind of dialog was last. */
  folders: z.record(z.string(), z.string()).catch({}),
  recent: z.array(z.string()).catch([]),
  /** The open project. One that is here at the start was cut off. */
  open: z.string().optional().catch(undefined),
});

const path = join(app.getPath('userData'), 'settings.json');
const inTurn = pLimit(1);

function read(): z.output<typeof schema> {
  try {
    if (existsSync(path)) return schema.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch (error) {
    log.warn(`${path} cannot be read`, error);
  }
  return schema.parse({});
}

export const remembered: Readonly<z.output<typeof schema>> = read();

export function remember(news: Partial<typeof remembered>): Promise<void> {
  Object.assign(remembered, news);
  return inTurn(() => writeWhole(path, JSON.stringify(remembered, null, 2))).catch(log.warn);
}
