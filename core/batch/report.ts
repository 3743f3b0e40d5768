// A batch in words, and as a table for a spreadsheet.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { withInput } from '../formats/file';
import { formatValue } from '../ops/parameters';
import { kebab } from '../project/command';
import { writeWhole } from './atomic';
import type { Made } from './export-file';
import type { Ledger } from './ledger';
import { clearAbandoned } from './leftovers';
import { recordsIn } from './record';

const COLUMNS = [
  ...['input', 'output', 'state', 'error', 'array', 'steps', 'result', 'notes', 'clamped'],
  ...['notFinite', 'bytes', 'ratio', 'psnr', 'finished', 'adapter', 'version'],
];

/** Each step as its command, with the values that were used. */
export const describeSteps = ({ steps }: Pick<Made, 'steps'>): string[] =>
  steps.map(({ op, ...used }) =>
    [
      op,
      ...Object.entries(used).map(([name, value]) =>
        name === 'expression'
          ? `'${String(value).trim().replaceAll(/\s*\n/g, '; ')}'`
          : value === true
            ? `--${kebab(name)}`
            : `--${kebab(name)} ${formatValue(value)}`,
      ),
    ].join(' '),
  );

const table = (rows: object[]): string =>
  stringify(rows, {
    // Without the mark, Excel does not read UTF-8.
    ...{ columns: COLUMNS, header: true, bom: true, record_delimiter: 'windows' },
    ...{ quoted_string: true, escape_formulas: true },
    // A spreadsheet that splits at other separators must not find a formula either.
    cast: { string: (text) => text.replaceAll(/(?<=^ |[;\t\r\n])(?=[\s"]*[=+@]|-)/g, "'") },
  });

export function writeReport(path: string, { entries }: Ledger): Promise<void> {
  const rows = Array.from(entries.values(), ({ target, status }) => ({
    ...{ input: target.input.path, ...status },
    ...('steps' in status && {
      steps: describeSteps(status).join('; '),
      notes: status.notes.join('; '),
    }),
  }));
  return writeWhole(path, table(rows));
}

/** Every batch into a folder leaves its report there, if the folder can be written at all. Gives its path. */
export async function keepReport(folder: string, ledger: Ledger): Promise<string | undefined> {
  try {
    const path = join(recordsIn(folder), 'report.csv');
    await clearAbandoned([path]);
    await writeReport(path, ledger);
    return path;
  } catch {
    return undefined;
  }
}

export async function isReport(path: string): Promise<boolean> {
  const heading = Buffer.from(table([]));
  return existsSync(path) && withInput(path, (file) => file.head(heading.length).equals(heading));
}
