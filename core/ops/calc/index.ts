// Arithmetic on whole arrays, in a subset of Python with NumPy's meanings. The text is parsed, and never run.
//
// It works in float32. A result is within 2e-5 of float64's, relative to its largest value, unless the expression
// itself magnifies rounding. `core/algebra` fuses and runs the calculation, and `stages.ts` streams it.

import type { WholeOperation } from '../operation';
import { parameters } from './parameters';

// The parser takes time to load, and most recipes do without it.
const load = () => import('./study');

export const calc: WholeOperation<typeof parameters> = {
  id: 'calc',
  title: 'Calculate',
  summary: "Calculate with real and complex arrays, in NumPy's syntax",
  parameters,
  conflict({ input = 'a', files = {} }) {
    if (Object.hasOwn(files, input))
      return `${input} is the file that is being processed, so it cannot name another`;
  },
  routines: [],
  leavesRange: () => true,
  describe: async (chosen, info, facilities) => (await load()).describe(chosen, info, facilities),
  open: async (_, facilities) => new (await load()).CalcStudy(facilities),
};
