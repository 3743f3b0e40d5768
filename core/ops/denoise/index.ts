import { type ArrayInfo, lengthOf, requireKnownAxes } from '../../array/info';
import { modelOf } from '../../noise/model';
import { noiseConflict, noiseParameters, strengthOf } from '../../noise/parameters';
import { nlm } from '../nlm';
import type { LocalOperation } from '../operation';
import { onOff } from '../parameters';
import { buffersFor, haloOf, type Settings } from './plan';
import { runDenoise } from './run';

/** A narrower plane has too few patches to make groups of. */
const NARROWEST = 16;

const parameters = {
  strength: strengthOf(
    'Multiplies the noise that is assumed: more is smoother, less keeps more grain',
  ),
  ...noiseParameters,
  volume: onOff({
    label: 'Across planes',
    help: 'Also matches patches in the two planes on either side, along Z or else along T',
  }),
};

function stackAxisOf(info: ArrayInfo) {
  if (!/[ZT]/.test(info.axes))
    throw new Error(
      `it has no Z or T axis, only ${info.listed}, so it is not a stack; denoise it by planes, or rename the axes (--axes)`,
    );
  return (['Z', 'T'] as const).find((axis) => lengthOf(info, axis) > 1);
}

export const denoise: LocalOperation<typeof parameters, Settings> = {
  id: 'denoise',
  title: 'Denoise',
  summary: 'Denoise at the best quality, by filtering groups of like patches together',
  parameters,
  conflict: noiseConflict,
  async resolve(values, info, survey) {
    requireKnownAxes(info);
    const { strength = 1, volume } = values;
    const across = volume ? stackAxisOf(info) : undefined;
    if (Math.min(lengthOf(info, 'Y'), lengthOf(info, 'X')) < NARROWEST) {
      const grain = info.rgb ? undefined : values.grain;
      const resolved = await nlm.resolve(
        { ...values, grain, volume: across === 'Z' },
        info,
        survey,
      );
      const note = `it is under ${NARROWEST} pixels across, so non-local means was used`;
      const used = Object.entries(resolved.used).filter(([name]) => name in parameters);
      return {
        settings: resolved.settings as never,
        substitute: nlm.id,
        used: Object.fromEntries(used),
        notes: [note, ...resolved.notes],
      };
    }
    const { groups, used, notes } = await modelOf(values, info, survey);
    return {
      settings: { groups: groups.filter(({ curve }) => curve.unit > 0), strength, across },
      used: { ...used, ...(across && { volume: true }), ...(values.strength && { strength }) },
      notes,
    };
  },
  halo: haloOf,
  work: () => 2000,
  haloWork: 0.5,
  scratch: (settings, input) => Object.values(buffersFor(settings, input)),
  run: runDenoise,
};
