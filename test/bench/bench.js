// Prints one JSON line for each case: the median wall time until the work is done, with the data
// already on the GPU. Arguments keep only the cases whose names contain one of them.

import { openGpu } from '../../cli/dawn';
import { unnamedArray } from '../../core/array/info';
import { wholeOf } from '../../core/array/region';
import { sourceOf } from '../support/arrays';
import { survey } from '../../core/array/survey';
import { toGpu } from '../../core/gpu/transfer';
import { nlm } from '../../core/ops/nlm';
import { nlmReference } from '../support/nlm-reference';
import { photoLike } from '../support/random';

/** On an H100, a new kernel's first runs can be several times slower than its later ones. */
const WARM_UP_MS = 1500;
const TIMED_MS = 500;
const TOLERANCE = 1e-4;

const CASES = [
  { side: 64, patch: 3, search: 'all' },
  { side: 256, patch: 7, search: 'all', heavy: true },
  { side: 512, patch: 7, search: 21 },
  { side: 4096, patch: 7, search: 21, heavy: true },
];

const gpu = await openGpu();

async function timesOver(duration, work) {
  const times = [];
  for (const began = performance.now(); performance.now() - began < duration;) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b);
}

async function measure({ side, patch, search }) {
  const values = { patch, search, patchSigma: 3.155, h: 0.1 };
  const [info, image] = [unnamedArray([side, side], 'float32'), photoLike(side, side)];
  const { settings } = nlm.resolve(values, info, await survey(sourceOf(info, () => image)));

  // The outer job holds the input while each inner one filters it.
  return gpu.job(async (holder) => {
    const input = await toGpu(holder, info, image, { centres: [0], scale: 1 });
    await holder.finish();
    const run = (then) =>
      gpu.job(async (job) => then(job, await nlm.run(job, input, wholeOf(info.shape), settings)));
    await timesOver(WARM_UP_MS, () => run((job) => job.finish()));
    const times = await timesOver(TIMED_MS, () => run((job) => job.finish()));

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
      ms: Number(times[times.length >> 1].toPrecision(4)),
      max_error: Number(error.toPrecision(2)),
    };
  });
}

const wanted = process.argv.slice(2);
for (const each of CASES) {
  const name = `nlm ${each.side}x${each.side} patch=${each.patch} ${each.search === 'all' ? 'whole image' : `search=${each.search}`}`;
  if (wanted.length > 0 && !wanted.some((part) => name.includes(part))) continue;
  if (wanted.length === 0 && each.heavy && gpu.info.software)
    console.error(`${name}: takes minutes without a GPU; name it to run it`);
  else
    console.log(
      JSON.stringify({
        case: name,
        peer: 'Stillgrain',
        ...(await measure(each)),
        adapter: gpu.info.adapter,
      }),
    );
}
process.exit();
