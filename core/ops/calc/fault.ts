import { closest, distance } from 'fastest-levenshtein';

export interface Span {
  from: number;
  to: number;
}

/** What is wrong with a part of an expression. */
export class Fault extends Error {
  readonly span: Span;

  constructor(message: string, { from, to }: Span) {
    super(message);
    this.span = { from, to };
  }

  /** Its line of the text, and where in that it starts. */
  placeIn(text: string): { line: string; row: number; column: number } {
    const before = text.slice(0, this.span.from).split('\n');
    return {
      line: text.split('\n')[before.length - 1]!,
      row: before.length,
      column: before.at(-1)!.length + 1,
    };
  }

  describe(text: string): string {
    const { row, column } = this.placeIn(text);
    return `at ${text.trim().includes('\n') ? `line ${row}, ` : ''}column ${column}: ${this.message}`;
  }
}

/** Puts the place of a fault into its message, which is all of it that crosses threads. */
export function located<T>(text: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof Fault ? new Error(error.describe(text), { cause: error }) : error;
  }
}

/** A clause that suggests the nearest known name, if one is near. */
export function suggestion(name: string, known: string[]): string {
  const nearest = closest(name.toLowerCase(), known);
  const isNear =
    nearest && distance(name.toLowerCase(), nearest.toLowerCase()) <= Math.max(1, name.length / 2);
  return isNear ? `; did you mean ${nearest}?` : '';
}
