// Reads a matrix as people type it and as spreadsheets save it. Where a file has two readings, it says so.

import type { Metadata } from '../array/metadata';

const MOST_LINES = 1e7;
const NUMBER = /^[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?|inf|infinity)$/i;
const MISSING = /^(?:[+-]?nan|#?n\/?a|)$/i;
/** A spreadsheet's errors, such as #N/A and #DIV/0!, start with # but are not comments. */
const COMMENT = /(?:^\s*%|(?:^|\s)#(?!n\/a|[a-z/0]+[!?](?:[\s,;|]|$))).*/i;
const THOUSANDS = /^[+-]?[1-9]\d{0,2},\d{3}$/;

export interface Matrix {
  shape: [rows: number, columns: number];
  values: Float64Array;
  layout: NonNullable<Metadata['text']>;
}

interface Line {
  text: string;
  number: number;
}

const isBlank = (text: string): boolean => /^[\s,;|"]*$/.test(text);

/** The cell's value; `undefined` if it is not a number. */
function valueOf(cell: string, decimalComma: boolean): number | undefined {
  const plain = Number(cell);
  if (!decimalComma && Number.isFinite(plain) && NUMBER.test(cell)) return plain;
  // Beside decimal commas, a point in a number such as 1.250 may well mark thousands.
  if (decimalComma && /^[+-]?[1-9]\d{0,2}\.\d{3}$/.test(cell)) return undefined;
  const text = (decimalComma ? cell.replace(',', '.') : cell).replaceAll('−', '-');
  if (NUMBER.test(text)) return Number(text.replace(/inf.*/i, 'Infinity'));
  return MISSING.test(text) ? NaN : undefined;
}

/** Judged from the last row, since a title or header may hold anything. */
function separatorOf(row: string): string {
  const bare = row.replaceAll(/"[^"]*"/g, '0').trim();
  const strong = [';', '|'].find((mark) => bare.includes(mark));
  if (strong) return strong;
  if (/,\s/.test(bare)) return ',';
  if (row.includes('\t')) return '\t';
  return /\s/.test(bare) && !/\s,/.test(bare) ? ' ' : ',';
}

function cellsOf(text: string, separator: string): string[] {
  if (separator === ' ') return text.trim().split(/\s+/).map(unquote);
  if (!text.includes('"')) return text.split(separator).map((cell) => cell.trim());
  const cells = text.matchAll(
    new RegExp(`(?:^|[${separator}])((?:"[^"]*"|[^${separator}])*)`, 'g'),
  );
  return Array.from(cells, ([, cell]) => unquote(cell!.trim()));
}

const unquote = (cell: string): string => cell.replace(/^"(.*)"$/, '$1').trim();

export function parseMatrix(content: string): Matrix {
  if (content.includes('\0')) throw new Error('it is not UTF-8 text; save it as "CSV UTF-8"');
  const texts = content.split(/\r\n|\r|\n/, MOST_LINES + 1);
  if (texts.length > MOST_LINES)
    throw new Error('the limit for text is 10 million lines; save it as NPY');
  const all = texts.map((text, i) => ({ text, number: i + 1 }));
  const lines = all
    .map(({ text, number }) => ({ text: text.replace(COMMENT, ''), number }))
    .filter(({ text }) => !isBlank(text));
  if (lines.length === 0) throw new Error('it holds no numbers');

  const separator = separatorOf(lines.at(-1)!.text);
  const split = (line: Line) => cellsOf(line.text, separator);
  const first = firstRowOf(lines, split);
  const rows = lines.slice(first);
  const decimalComma = hasDecimalCommas(rows, split, separator);

  const widest = split(rows[0]!).length;
  // Spreadsheets leave empty columns to the right of the data. One that has a name is kept.
  const used = (line: Line) => split(line).findLastIndex(Boolean) + 1;
  const names = lines
    .slice(0, first)
    .slice(-1)
    .filter((line) => split(line).length === widest);
  const columns = [...names, ...rows].reduce(
    (most, line) => (most === widest ? most : Math.max(most, used(line))),
    0,
  );
  if (rows.length * columns > content.length) throw new Error('its rows differ in length');
  const values = new Float64Array(rows.length * columns);
  for (const [y, row] of rows.entries()) {
    const cells = split(row);
    if (cells.length < columns || cells.slice(columns).some(Boolean)) {
      throw new Error(
        `line ${row.number} has ${cells.length} values, and line ${rows[0]!.number} has ${widest}`,
      );
    }
    for (let x = 0; x < columns; x++) {
      const value = valueOf(cells[x]!, decimalComma);
      if (value === undefined)
        throw new Error(
          `line ${row.number}, column ${x + 1}: "${cells[x]!.slice(0, 40)}" is not a number`,
        );
      values[y * columns + x] = value;
    }
  }
  const header = all
    .slice(0, rows[0]!.number - 1)
    .map(({ text }) => text)
    .filter((text) => !isBlank(text));
  return { shape: [rows.length, columns], values, layout: { header, separator, decimalComma } };
}

/** Passes over titles and column names, but never over what may be a row of data. */
function firstRowOf(lines: Line[], split: (line: Line) => string[]): number {
  const isNumber = (cell: string) => valueOf(cell.replace(',', '.'), false) !== undefined;
  const first = lines.findIndex((line) => isNumber(split(line).find(Boolean) ?? ''));
  if (first < 0) throw new Error('no line of it starts with a number; remove any column of labels');
  const row = split(lines[first]!);
  const hasNoWords = (cell: string) =>
    /\p{N}/u.test(cell) && !/\p{L}{2}/u.test(cell) && !/^\p{L}/u.test(cell);
  for (const line of lines.slice(0, first)) {
    const cells = split(line);
    if (cells.length !== row.length || 2 * cells.filter(hasNoWords).length < cells.length) continue;
    throw new Error(
      `line ${line.number} may be a header or a row: "${cells.find(Boolean)!.slice(0, 40)}" is not a number; correct it, or start the line with #`,
    );
  }
  const counts = (from: number) => row.slice(1).every((cell, i) => cell === String(from + i));
  if (row.length > 1 && row[0] === '' && (counts(0) || counts(1))) {
    throw new Error(
      `line ${lines[first]!.number} looks like column numbers beside a column of row labels; save it without them`,
    );
  }
  return first;
}

function hasDecimalCommas(
  rows: Line[],
  split: (line: Line) => string[],
  separator: string,
): boolean {
  let doubtful: string | undefined;
  const mayHoldComma = ({ text }: Line) => text.includes(separator === ',' ? '"' : ',');
  for (const row of rows.filter(mayHoldComma)) {
    for (const cell of split(row).filter(
      (each) => each.includes(',') && valueOf(each, true) !== undefined,
    )) {
      if (separator === ';' || !THOUSANDS.test(cell)) return true;
      doubtful ??= `line ${row.number}: the comma in "${cell}" may mark decimals or thousands; use a point, or no mark`;
    }
  }
  if (doubtful) throw new Error(doubtful);
  return false;
}
