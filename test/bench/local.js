import { wholeOf } from '../../core/array/region';
import { toGpu } from '../../core/gpu/transfer';
import { medianTime } from './timing';

/** Times a local operation on a float32 array that is on the GPU, and checks its result at some places. */
export async function timeLocal(
  gpu,
  operation,
  values,
  info,
  samples,
  { places, expected, tolerance },
) {
  const { settings } = await operation.resolve(values, info);
  const whole = wholeOf(info.shape);

  // The outer job holds the input while each inner one filters it.
  return gpu.job(async (holder) => {
    const input = await toGpu(holder, { ...info, origin: whole.start, scale: 1 }, samples);
    await holder.finish();
    const run = (then) =>
      gpu.job(async (job) => then(job, await operation.run(job, input, whole, settings)));
    const ms = await medianTime(() => run((job) => job.finish()));

    const result = new Float32Array(
      (await run((job, output) => job.download(output.buffer, samples.byteLength))).buffer,
    );
    const at = (place) => result[place.reduce((index, each, i) => index * info.shape[i] + each)];
    const error = Math.max(...places.map((place) => Math.abs(at(place) - expected(place))));
    if (!(error < tolerance)) throw new Error(`the result is wrong by ${error}`);
    return { ms, max_error: Number(error.toPrecision(2)) };
  });
}
