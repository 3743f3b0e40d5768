import type { Metadata } from '../../array/metadata';
import type { Page, PageAt } from './pixels';

export const MOST_PAGES = 2 ** 20;

export type Counts = Record<'T' | 'Z' | 'C', number>;

/** Pages that make one array. */
export interface Series {
  name?: string;
  /** How many pages there are along each axis. */
  counts: Counts;
  pageAt: PageAt;
  metadata?: Metadata;
  notes?: string[];
}

export const pagesIn = ({ T, Z, C }: Counts): number => T * Z * C;

/** The number of the page at a position. `order` has the axes from the slowest to the fastest. */
export const indexIn = (order: string, counts: Counts, at: Counts): number =>
  ([...order] as (keyof Counts)[]).reduce((index, axis) => index * counts[axis] + at[axis], 0);

/** The position of a page with a number. */
export function positionIn(order: string, counts: Counts, index: number): Counts {
  const at = { T: 0, Z: 0, C: 0 };
  for (const axis of [...order].reverse() as (keyof Counts)[]) {
    at[axis] = index % counts[axis];
    index = Math.floor(index / counts[axis]);
  }
  return at;
}

export const seriesOf = (pages: Page[], counts: Counts, order = 'TZC'): Series => ({
  counts,
  pageAt: (at) => pages[indexIn(order, counts, at)]!,
});

export const lacksPages = (promised: number, held: number): Error =>
  new Error(`it is truncated: it should have ${promised} planes, and it has ${held}`);
