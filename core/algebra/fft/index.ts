// Fourier transforms of any length along one axis, in time n log n.

import chirpSource from '../../../shaders/algebra/chirp.wgsl?raw';
import fftSource from '../../../shaders/algebra/fft.wgsl?raw';
import turnSource from '../../../shaders/algebra/turn.wgsl?raw';
import complexSource from '../../../shaders/lib/complex.wgsl?raw';
import { countOf } from '../../array/info';
import { groupsFor } from '../../gpu/job';
import type { Kernel } from '../../gpu/program';
import { itemKernel } from '../../gpu/tensor';
import type { Builder } from '../builder';
import { type Formula, roomFor, type Stored, viewOf } from '../formula';
import { along, type NodeOf, placedAt, REPEAT, zerosFor } from '../graph';
import { indicesOf } from '../shape';
import { codelet } from './codelet';
import { FEWEST_LANES, isSmooth, passesFor, pitchOf, smoothFrom, threadsOf } from './plan';

type Transform = Pick<NodeOf<'fft'>, 'axis' | 'inverse' | 'gain'>;

const CHIRP = itemKernel('chirp', turnSource + chirpSource);

function kernelFor(radices: number[]): Kernel {
  const table = (values: number[]) => `array<u32, ${radices.length}>(${values})`;
  const stages = () =>
    radices.map((radix, i) => `if (stage == ${i}) {\n${codelet(radix)}\n}\n`).join('');
  return {
    name: `fft ${radices}`,
    get source() {
      return `const RADICES = ${table(radices)};
const DONE = ${table(radices.map((_, i) => countOf(radices.slice(0, i))))};
fn transform(stage: u32, samples: ptr<function, Samples>) {\n${stages()}}
${complexSource}${turnSource}${fftSource}`;
    },
  };
}

/** Stockham's method, for a length with only small factors. */
function inPasses(builder: Builder, formula: Formula, { axis, inverse, gain }: Transform): Stored {
  let from = builder.dense(formula);
  const [length, apart] = [from.shape[axis]!, from.term.place.strides[axis]!];
  const passes = passesFor(length, apart < FEWEST_LANES, builder.gpu);
  let done = 1;
  for (const [i, pass] of passes.entries()) {
    const [{ radices, lanes }, own] = [pass, countOf(pass.radices)];
    const to = { ...from, term: { ...from.term, slot: roomFor(from.shape, 'complex').term.slot } };
    const count = countOf(from.shape) / own;
    const isNeighbourly = (run: number) => radices.length === 1 || run * apart >= FEWEST_LANES;
    builder.dispatch({
      kernel: kernelFor(radices),
      constants: {
        ...{ LENGTH: own, STAGES: radices.length, MOST_RADIX: radices[0]!, LANES: lanes },
        ...{ THREADS: threadsOf(pass), PITCH: pitchOf(own) },
        ...{ READS_ACROSS: isNeighbourly(length / own), WRITES_ACROSS: isNeighbourly(done) },
      },
      params: {
        ...{ count, apart, done, parts: length / own, perTurn: 2 ** 32 / done },
        ...{ sign: inverse ? -1 : 1, gain: i === 0 ? gain : 1 },
      },
      slots: [from.term.slot, to.term.slot],
      groups: Math.ceil(count / lanes),
      groupCost: 1,
    });
    [from, done] = [to, done * own];
  }
  return from;
}

/** Bluestein's method: since 2jk = j² + k² − (k − j)², the transform is a convolution with a chirp. */
function byChirp(builder: Builder, formula: Formula, { axis, inverse, gain }: Transform): Formula {
  const { shape } = formula;
  const [length, padded] = [shape[axis]!, smoothFrom(2 * shape[axis]! - 1)];
  const chirp = roomFor([padded], 'complex');
  builder.dispatch({
    kernel: CHIRP,
    params: { length, padded, sign: inverse ? -1 : 1 },
    slots: [chirp.term.slot],
    groups: groupsFor(padded),
  });
  const times = (samples: Formula, line: Formula) =>
    builder.map(
      'multiply',
      samples,
      viewOf(
        line,
        samples.shape,
        shape.map((_, i) => (i === axis ? along(0) : REPEAT)),
      ),
    );
  const unchirp = builder.map('conj', chirp);

  const wide = shape.with(axis, padded);
  const zeros: Formula = {
    shape: shape.with(axis, padded - length),
    term: { op: 'constant', kind: 'complex', value: [0, 0], args: [] },
  };
  const places = [zerosFor(shape), zerosFor(shape).with(axis, length)].map(placedAt);
  const signal = builder.paste(wide, 'complex', [times(formula, unchirp), zeros], places);
  const spectrum = times(
    inPasses(builder, signal, { axis, inverse: false, gain }),
    inPasses(builder, chirp, { axis: 0, inverse: false, gain: 1 / padded }),
  );
  const convolved = inPasses(builder, spectrum, { axis, inverse: true, gain: 1 });
  return times(viewOf(convolved, shape, indicesOf(shape).map(along)), unchirp);
}

export const transform = (builder: Builder, formula: Formula, how: Transform): Formula =>
  (isSmooth(formula.shape[how.axis]!) ? inPasses : byChirp)(builder, formula, how);
