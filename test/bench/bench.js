// Prints one JSON line for each case: the median wall time until the work is done, with the data
// already on the GPU. Arguments keep only the cases whose names contain one of them.

import { openGpu } from '../../cli/dawn';
import { CALC_CASES } from './calc';
import { DENOISE_CASES } from './denoise';
import { MEAN_CASES } from './mean';
import { NLM_CASES } from './nlm';
import { SVD_CASES } from './svd';

/** Enough for the largest case's data and result to stay on the GPU. */
const gpu = await openGpu({ memory: 2 ** 34 });

const wanted = process.argv.slice(2);
for (const { name, heavy, measure } of [
  ...NLM_CASES,
  ...DENOISE_CASES,
  ...MEAN_CASES,
  ...SVD_CASES,
  ...CALC_CASES,
]) {
  if (wanted.length > 0 && !wanted.some((part) => name.includes(part))) continue;
  if (wanted.length === 0 && heavy && gpu.info.software)
    console.error(`${name}: takes minutes without a GPU; name it to run it`);
  else
    console.log(
      JSON.stringify({
        case: name,
        peer: 'Stillgrain',
        ...(await measure(gpu)),
        adapter: gpu.info.adapter,
      }),
    );
}
process.exit();
