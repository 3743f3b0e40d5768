// Writes the WGSL that computes a formula. Lengths, strides and constants are params, so one kernel serves
// every tile and file. None of the user's text gets into it.

import complexSource from '../../shaders/algebra/complex.wgsl?raw';
import fusedSource from '../../shaders/algebra/fused.wgsl?raw';
import realSource from '../../shaders/algebra/real.wgsl?raw';
import turnSource from '../../shaders/algebra/turn.wgsl?raw';
import floatSource from '../../shaders/lib/float.wgsl?raw';
import { countOf } from '../array/info';
import { GROUP_SIZE } from '../gpu/job';
import type { Params } from '../gpu/wgsl';
import { floatsIn, type Kind, letterOf } from './elementwise';
import {
  type Formula,
  hasFold,
  loadsOf,
  type Place,
  type Slot,
  type Stored,
  type Term,
  workOf,
} from './formula';
import type { Dispatch } from './schedule';
import { joinAxes, ordered, orderOf } from './shape';

const LIBRARY = floatSource + turnSource + realSource + complexSource + fusedSource;

/** Samples that an invocation loads before it uses the first. With one, `a * 2` takes 70% longer on an H200. */
const AT_ONCE = 4;
/** A slowest axis is taken first if it is this short, and the others hold at least this many samples. */
const [MOST_SHARING, FEWEST_SHARED] = [16, 2 ** 14];

const EMPTY_FOLD = { add: '0', minimum: 'infinity()', maximum: '-infinity()' };

const typeOf = (kind: Kind): string => (kind === 'complex' ? 'vec2f' : 'f32');

class Writer {
  readonly params: Params = {};
  private readonly fields: string[] = [];
  private readonly functions: string[] = [];

  constructor(
    /** Of the formula, by the axes that the kernel has. */
    private readonly axes: number[],
    private readonly bindingOf: (slot: Slot) => number,
    private readonly unrolled: number,
  ) {}

  get declarations(): string {
    return `struct Params {\n  firstGroup: u32,\n${this.fields.join('')}}\n${this.functions.join('')}`;
  }

  param(value: number, type = 'u32', name = `p${this.fields.length}`): string {
    this.fields.push(`  ${name}: ${type},\n`);
    this.params[name] = value;
    return `params.${name}`;
  }

  /** Declares `prefix0` and so on: where the `index`th sample is in an array of these lengths. */
  position(prefix: string, index: string, lengths: number[], first = 0): string {
    const lines = lengths.map((length, i) => {
      if (i === 0) return `let ${prefix}${first} = rest;`;
      const size = this.param(length);
      return `let ${prefix}${first + i} = rest % ${size}; rest /= ${size};`;
    });
    return `var rest = ${index}; ${lines.reverse().join(' ')}\n`;
  }

  index({ offset, strides }: Place, inner: number[] = []): string {
    const steps = (prefix: string, all: number[]) =>
      all.flatMap((stride, i) => {
        if (stride === 0) return [];
        return stride === 1 ? prefix + i : `${prefix}${i} * ${this.param(stride)}`;
      });
    const outer = this.axes.map((axis) => strides[axis]!);
    return [this.param(offset), ...steps('i', outer), ...steps('j', inner)].join(' + ');
  }

  /** Statements that end by declaring `value`. */
  statements(root: Term): string {
    const names = new Map<Term, string>();
    let lines = '';
    const nameOf = (term: Term): string => {
      if (!names.has(term)) {
        const code = this.expression(term, nameOf);
        names.set(term, `v${names.size}`);
        lines += `let ${names.get(term)} = ${code};\n`;
      }
      return names.get(term)!;
    };
    const last = nameOf(root);
    return `${lines}let value = ${last};\n`;
  }

  private expression(term: Term, nameOf: (term: Term) => string): string {
    switch (term.op) {
      case 'constant': {
        const parts = term.value.slice(0, floatsIn(term.kind));
        return `${typeOf(term.kind)}(${parts.map((part) => this.param(part, 'f32'))})`;
      }
      case 'load':
        return `buffer${this.bindingOf(term.slot)}[${this.index(term.place, term.inner)}]`;
      case 'map':
        return `${term.name}_${term.letters}(${term.args.map(nameOf)})`;
      case 'fold':
        return `${this.fold(term)}(${this.axes.map((_, i) => `i${i}`)})`;
    }
  }

  private fold({ name, kind, shape, place, step, args }: Extract<Term, { op: 'fold' }>): string {
    const [count, apart] = [this.param(countOf(shape)), this.param(step)];
    const id = `fold${this.functions.length}`;
    this.functions.push(`fn ${id}(${this.axes.map((_, i) => `i${i}: u32`)}) -> ${typeOf(kind)} {
  var all = ${typeOf(kind)}(${EMPTY_FOLD[name]});
  for (var first = ${this.index(place)}; first < ${count}; first += ${this.unrolled} * ${apart}) {
    for (var k = 0; k < ${this.unrolled}; k++) { // unroll
      let next = first + k * ${apart};
      ${this.position('j', `min(next, ${count} - 1)`, shape)}${this.statements(args[0]!)}
      all = select(all, ${name}_${letterOf(kind).repeat(2)}(all, value), next < ${count});
    }
  }
  return all;
}\n`);
    return id;
  }
}

/** `home` gives the slot whose buffer a slot uses. The formula may read `out`, but only where it writes. */
export function fuse(
  formula: Formula,
  out: Stored,
  home: (slot: Slot) => Slot,
  software: boolean,
): Dispatch {
  const { shape, term } = formula;
  const loads = [out.term, ...loadsOf(term)];
  const slots = [...new Set(loads.map(({ slot }) => home(slot)))];
  const strides = ordered<Term>(out.term, term).flatMap((each) =>
    'place' in each ? [each.place.strides] : [],
  );
  const joined = joinAxes(shape, orderOf(out.term.place.strides), strides);
  const [slowest, lengths] = [joined[0], joined.map(({ length }) => length)];

  // Workgroups that read the same part of a broadcast array run together, and find it in the cache: 30% less time on an H200.
  const shares =
    countOf(lengths.slice(1)) >= FEWEST_SHARED &&
    slowest!.length <= MOST_SHARING &&
    strides.some((each) => each[slowest!.axis] === 0);
  const [sharing, others] = shares ? [lengths[0]!, lengths.slice(1)] : [1, lengths];
  const atOnce = software ? 1 : AT_ONCE;
  const items = hasFold(formula) ? 1 : atOnce;

  const writer = new Writer(
    joined.map(({ axis }) => axis),
    (slot) => slots.indexOf(home(slot)),
    atOnce,
  );
  writer.param(countOf(others), 'u32', 'count');
  writer.param(sharing, 'u32', 'sharing');
  const item = `fn itemAt(${shares ? 'i0' : 'unused'}: u32, index: u32) -> Item {
${writer.position('i', 'index', others, Number(shares))}${writer.statements(term)}return Item(${writer.index(out.term.place)}, value);
}\n`;
  const bindings = slots.map((slot, i) => {
    const { kind } = loads.find((load) => home(load.slot) === slot)!;
    return `@group(0) @binding(${i + 1}) var<storage, ${i ? 'read' : 'read_write'}> buffer${i}: array<${typeOf(kind)}>;\n`;
  });
  const own = writer.declarations + bindings.join('') + item;
  return {
    kernel: { name: own, source: own + LIBRARY },
    constants: { Sample: typeOf(term.kind), ITEMS: items, GROUP_SIZE },
    params: writer.params,
    slots,
    groups: sharing * Math.ceil(countOf(others) / (items * GROUP_SIZE)),
    groupCost: workOf(formula),
  };
}
