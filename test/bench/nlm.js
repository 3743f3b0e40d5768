import { unnamedArray } from '../../core/array/info';
import { wholeOf } from '../../core/array/region';
import { sourceOf } from '../support/arrays';
import { survey } from '../../core/array/survey';
import { toGpu } from '../../core/gpu/transfer';
import { nlm } from '../../core/ops/nlm';
import { nlmReference } from '../support/nlm-reference';
import { photoLike } from '../support/random';
import { medianTime } from './timing';

const TOLERANCE = 1e-4;

async function measure(gpu, { side, patch, search }) {
  const values = { patch, search, patchSigma: 3.155, h: 0.1 };
  const [info, image] = [unnamedArray([side, side], 'float32'), photoLike(side, side)];
  const { settings } = nlm.resolve(values, info, await survey(sourceOf(info, () => image)));

  // The outer job holds the input while each inner one filters it.
  return gpu.job(async (holder) => {
    const input = await toGpu(holder, info, image, { centres: [0], scale: 1 });
    await holder.finish();
    const run = (then) =>
      gpu.job(async (job) => then(job, await nlm.run(job, input, wholeOf(info.shape), settings)));
    const ms = await medianTime(() => run((job) => job.finish()));

    const result = new Float32Array(
      (await run((job, output) => job.download(output.buffer, image.byteLength))).buffer,
    );
    const reference = nlmReference([image], side, values);
    const places = [0, 1, side >> 1, side - 4, side - 1];
    const error = Math.max(
      ...places.flatMap((y) =>
        places.map((x) => Math.abs(result[y * side + x] - reference(x, y)[0])),
      ),
    );
    if (!(error < TOLERANCE)) throw new Error(`the result is wrong by ${error}`);
    return {
      ms,
      max_error: Number(error.toPrecision(2)),
    };
  });
}

export const NLM_CASES = [
  { side: 64, patch: 3, search: 'all' },
  { side: 256, patch: 7, search: 'all', heavy: true },
  { side: 512, patch: 7, search: 21 },
  { side: 4096, patch: 7, search: 21, heavy: true },
].map((each) => ({
  name: `nlm ${each.side}x${each.side} patch=${each.patch} ${each.search === 'all' ? 'whole image' : `search=${each.search}`}`,
  heavy: each.heavy,
  measure: (gpu) => measure(gpu, each),
}));
