import { countOf } from '../array/info';

/** On the GPU a truth value is a float that is 0 or 1, and a complex number is two floats. */
export type Kind = 'bool' | 'real' | 'complex';

const SAME = { r: 'real', c: 'complex' } as const;
const TO_REAL = { r: 'real', c: 'real' } as const;
const ARITHMETIC = { rr: 'real', cc: 'complex' } as const;

/**
 * What each function gives for real (r) and complex (c) arguments. The first that they can be widened to is
 * used. Each is a function in `shaders/algebra`, such as `divide_cr`.
 */
const SIGNATURES = {
  add: ARITHMETIC,
  subtract: ARITHMETIC,
  multiply: ARITHMETIC,
  divide: { rr: 'real', cr: 'complex', cc: 'complex' },
  power: ARITHMETIC,
  negative: SAME,
  equal: { rr: 'bool', cc: 'bool' },
  unequal: { rr: 'bool', cc: 'bool' },
  less: { rr: 'bool' },
  atMost: { rr: 'bool' },
  minimum: { rr: 'real' },
  maximum: { rr: 'real' },
  where: { rrr: 'real', rcc: 'complex' },
  isnan: { r: 'bool', c: 'bool' },
  complex: { rr: 'complex' },
  polar: { rr: 'complex' },
  conj: SAME,
  real: TO_REAL,
  imag: { c: 'real' },
  angle: { c: 'real' },
  abs: TO_REAL,
  abs2: TO_REAL,
  sqrt: SAME,
  exp: SAME,
  log: SAME,
  sin: SAME,
  cos: SAME,
} satisfies Record<string, Record<string, Kind>>;

export type Elementwise = keyof typeof SIGNATURES;
/** What a reduction joins its samples with. */
export type Fold = 'add' | 'minimum' | 'maximum';

const KEEP_TRUTH: Elementwise[] = ['multiply', 'minimum', 'maximum', 'where', 'abs', 'real'];

export const letterOf = (kind: Kind): string => (kind === 'complex' ? 'c' : 'r');
export const floatsIn = (kind: Kind): number => (kind === 'complex' ? 2 : 1);
export const dtypeFor = ({ kind }: { kind: Kind }) =>
  kind === 'complex' ? 'complex64' : 'float32';
export const bytesIn = ({ kind, shape }: { kind: Kind; shape: number[] }): number =>
  4 * floatsIn(kind) * countOf(shape);

export function signatureOf(name: Elementwise, kinds: Kind[]): { letters: string; kind: Kind } {
  const found = Object.entries<Kind>(SIGNATURES[name]).find(([letters]) =>
    kinds.every((kind, i) => kind !== 'complex' || letters[i] === 'c'),
  );
  if (!found) throw new Error('this needs real values; take abs() or real() of the complex ones');
  const staysTruth = KEEP_TRUTH.includes(name) && kinds.every((kind) => kind === 'bool');
  return { letters: found[0], kind: staysTruth ? 'bool' : found[1] };
}
