import { type ArrayInfo, requireKnownAxes } from '../../array/info';
import { isComplex, partsOf } from '../../array/samples';
import { spreadOf, type Survey } from '../../array/survey';
import { sizeOf } from '../../gpu/tensor';
import { type GrainyGroup, type Group, groupsOf, modelOf } from '../../noise/model';
import { rms } from '../../noise/spectrum';
import type { Resolution, Used } from '../operation';
import { oneOrEach, type Values } from '../parameters';
import { patchSigmaFor, tuningFor } from './automatic';
import type { parameters } from './parameters';
import type { Filter, Settings } from './settings';

const CLASSIC = { patch: 3, patchSigma: 3.155, search: 21 };
const WHOLE_SEARCH_SIDE = { plane: 4096, volume: 256 };

type Chosen = Values<typeof parameters>;

/** The formula's values for one group of channels, with d weighed so that its centre tap is 1. */
interface Formula extends Pick<Filter, 'patch' | 'patchSigma' | 'unit' | 'bias' | 'mirror'> {
  search: number | 'all';
}

export async function resolve(
  values: Chosen,
  array: ArrayInfo,
  survey: () => Promise<Survey>,
): Promise<Resolution<Settings>> {
  requireKnownAxes(array);
  // The kernels hold a pixel of up to three floats.
  const info = { ...array, rgb: array.rgb && !isComplex(array.dtype) };
  if (values.volume && !info.axes.includes('Z'))
    throw new Error(
      `it has no Z axis, only ${info.listed}, so it is not a volume; denoise it by planes, or rename the axes (--axes)`,
    );
  const size = sizeOf(info);
  const volume = Boolean(values.volume) && size[2] > 1;
  const chosen = { ...values, volume };
  const side = Math.max(...size.slice(0, volume ? 3 : 2));
  const longest = WHOLE_SEARCH_SIDE[volume ? 'volume' : 'plane'];
  if (chosen.search === 'all' && side > longest) {
    throw new Error(
      `a whole-image search is limited to ${longest} pixels a side; choose a window (--search ${volume ? 7 : 21})`,
    );
  }

  // The grain serves only to find spots, which in a colour photo would be specks of colour.
  if (info.rgb && chosen.grain)
    throw new Error(
      'it is in colour, where non-local means has no use for a grain; leave it out (--grain), or use denoise',
    );
  const model = chosen.h === undefined ? await modelOf(chosen, info, survey, info.rgb) : undefined;
  const signal = model && chosen.patchSigma === undefined ? await survey() : [];
  const formulas: Formula[] = [];
  const filters: Filter[] = [];
  const groups: (Group & Partial<GrainyGroup>)[] = model?.groups ?? groupsOf(info);
  for (const { firstChannel, channels, curve, grains } of groups) {
    const components = channels * partsOf(info.dtype);
    const spreads = signal
      .slice(firstChannel, firstChannel + channels)
      .flat()
      .map(spreadOf);
    const formula = curve
      ? automatic(chosen, curve.unit, rms(spreads), components)
      : classic(chosen, channels);
    const { search, ...rest } = formula;
    const searchRadius = Math.min(search === 'all' ? Infinity : (search - 1) / 2, side - 1);
    formulas.push(formula);
    const raise = Math.max(chosen.strength ?? 1, 1);
    const spotGrain = info.rgb ? undefined : grains?.[0]!.map((level) => level * raise);
    if (formula.unit > 0)
      filters.push({ ...rest, firstChannel, channels, components, searchRadius, curve, spotGrain });
  }

  const used: Used = model?.used ?? { h: chosen.h! };
  for (const name of ['patch', 'patchSigma', 'search'] as const) {
    used[name] = oneOrEach(formulas.map((formula) => formula[name]));
  }
  if (volume) used.volume = true;
  if (chosen.strength) used.strength = chosen.strength;
  return { settings: { filters, size, volume }, used, notes: model?.notes ?? [] };
}

function classic(chosen: Chosen, channels: number): Formula {
  const {
    patch = CLASSIC.patch,
    patchSigma = CLASSIC.patchSigma,
    search = CLASSIC.search,
    strength = 1,
  } = chosen;
  const centreTap = 1 / (2 * Math.PI * patchSigma ** 2);
  return {
    patch,
    patchSigma,
    search,
    unit: strength * chosen.h! * Math.sqrt(channels / centreTap),
    bias: 0,
    mirror: false,
  };
}

/** Here G sums to 1, and d is the mean over the components. */
function automatic(chosen: Chosen, sigma: number, spread: number, components: number): Formula {
  const { volume = false } = chosen;
  const { patchSigma = patchSigmaFor(sigma / spread || 0, components, volume) } = chosen;
  const tuning = tuningFor(patchSigma, components, volume);
  const { patch = tuning.patch, search = tuning.search, strength = 1 } = chosen;
  const taps = Array.from({ length: patch }, (_, i) =>
    Math.exp(-((i - (patch - 1) / 2) ** 2) / (2 * patchSigma ** 2)),
  );
  const tapSum = taps.reduce((a, b) => a + b) ** (volume ? 3 : 2);
  const h = strength * tuning.h;
  // A patch cut short by the edge has less noise in its distance than b allows for, which blurs the border.
  const mirror = search !== 'all';
  return {
    patch,
    patchSigma,
    search,
    mirror,
    unit: h * sigma * Math.sqrt(components * tapSum),
    bias: tuning.b / h ** 2,
  };
}
