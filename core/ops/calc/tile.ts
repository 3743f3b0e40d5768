// One piece of a calculation: what it takes, and running it on the GPU.

import { compile, inputsOf } from '../../algebra/compile';
import { bytesIn, dtypeFor } from '../../algebra/elementwise';
import type { Node } from '../../algebra/graph';
import { ordered } from '../../algebra/shape';
import { countOf } from '../../array/info';
import { type Dtype, numbersOf, type Samples } from '../../array/samples';
import type { Source } from '../../array/source';
import { recycle, spareSamples, surrender } from '../../array/spares';
import type { GpuInfo } from '../../gpu/gpu';
import { isNarrow } from '../../gpu/transfer';
import { untilAborted } from '../../parallel';
import { memoryFor } from '../../recipe/tile-cost';
import { RUN_COST, runsIn } from '../../recipe/tile-search';
import type { Context } from '../operation';

/** Kernels count in 32 bits. */
const MOST_COUNTED = 2 ** 31;

export type Sources = Map<string, Source>;

/** `whole` is the shape of the array that the piece is written into. */
export function measure(piece: Node, whole: number[], sources: Sources, gpu: GpuInfo) {
  const { bytes, largest } = compile(piece, gpu, true);
  const inputs = inputsOf(piece).map(({ name, shape }) => ({
    shape,
    info: sources.get(name)!.info,
  }));
  const moved = inputs.reduce((sum, { shape }) => sum + countOf(shape), countOf(piece.shape));
  const runs = inputs.reduce(
    (sum, { shape, info }) => sum + runsIn(shape, info.shape),
    runsIn(piece.shape, whole),
  );
  const narrow = inputs.reduce(
    (sum, { shape, info }) => sum + (isNarrow(info.dtype) ? 2 * countOf(shape) : 0),
    0,
  );
  const memory = memoryFor(bytes + narrow, largest, largest, bytesIn(piece), gpu);
  const fits = memory.fits && ordered(piece).every(({ shape }) => countOf(shape) < MOST_COUNTED);
  return { moved, cost: moved + RUN_COST * runs, bytes: memory.bytes, fits };
}

/** Narrow integers travel as they are. A value beyond float32's range becomes infinite. */
function travelling(samples: Samples, dtype: Dtype): { samples: Samples; dtype: Dtype } {
  if (isNarrow(dtype) || samples instanceof Float32Array) return { samples, dtype };
  const floats = spareSamples('float32', samples.length) as Float32Array;
  floats.set(numbersOf(samples));
  recycle(samples);
  return { samples: floats, dtype: 'float32' };
}

/** Gives nothing if the GPU could not allocate enough memory. */
export async function runPiece(graph: Node, sources: Sources, { compute, signal }: Context) {
  signal.throwIfAborted();
  const operands = [];
  for (const { name, start, shape } of inputsOf(graph)) {
    const { info, read } = sources.get(name)!;
    operands.push(travelling(await read({ start, shape }), info.dtype));
  }
  const transfer = operands.flatMap(({ samples }) => surrender(samples));
  return untilAborted(
    compute.run({ nodes: ordered(graph), dtype: dtypeFor(graph), operands, transfer }, signal),
    signal,
  );
}
