import { countOf } from '../array/info';
import type { Matrix } from '../matrix/matrix';
import { multiply } from '../matrix/multiply';
import type { Builder } from './builder';
import { floatsIn } from './elementwise';
import type { Formula, Stored } from './formula';
import { indicesOf, joinAxes } from './shape';

const batchOf = ({ shape, term }: Stored) =>
  joinAxes(shape, indicesOf(shape).slice(0, -2), [term.place.strides]);

/** Its leading axes must join into one. */
function matrixOf(stored: Stored, buffer: GPUBuffer): Matrix {
  const { shape, term } = stored;
  const [{ offset, strides }, parts] = [term.place, floatsIn(term.kind)];
  const next = strides[batchOf(stored)[0]?.axis ?? -1] ?? 0;
  return {
    ...{ buffer, parts, sign: 1 },
    ...{ count: countOf(shape.slice(0, -2)), rows: shape.at(-2)!, columns: shape.at(-1)! },
    place: [offset, next, ...strides.slice(-2)].map((step) => step * parts) as Matrix['place'],
  };
}

/** out = a @ b. Transposed, sliced and repeated matrices are read where they lie. */
export function multiplied(builder: Builder, a: Formula, b: Formula, out: Stored): Stored {
  const sides = [a, b].map((formula) => {
    const stored = builder.stored(formula);
    return batchOf(stored).length <= 1 ? stored : builder.dense(stored, indicesOf(stored.shape));
  });
  builder.steps.push({
    output: out.term.slot,
    reads: sides.map(({ term }) => term.slot),
    prepare: () => (job, bufferOf) => {
      const [left, right, result] = [...sides, out].map((each) =>
        matrixOf(each, bufferOf(each.term.slot)),
      );
      return multiply(job, left!, right!, result!);
    },
  });
  return out;
}
