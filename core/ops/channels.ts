import { lengthOf } from '../array/info';
import type { Region } from '../array/region';
import type { Job } from '../gpu/job';
import { copyChannel, emptyLike, type Tensor } from '../gpu/tensor';
import type { Group } from '../noise/model';

/** Gives a region of `input` in which `filter` has written each group of channels, and the others are copied. */
export async function filterChannels<G extends Group>(
  job: Job,
  input: Tensor,
  region: Region,
  groups: G[],
  filter: (group: G, output: Tensor) => Promise<void>,
): Promise<Tensor> {
  const output = emptyLike(job, input, region);
  for (let channel = 0; channel < lengthOf(input, 'C');) {
    const group = groups.find(({ firstChannel }) => firstChannel === channel);
    if (group) await filter(group, output);
    else await copyChannel(job, input, region, output, channel);
    channel += group?.channels ?? 1;
  }
  return output;
}
