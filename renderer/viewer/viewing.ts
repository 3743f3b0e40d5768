// Where the user is in one array, and how its samples are shown.

import { computed, reactive, ref, shallowReactive } from 'vue';
import { isPicture, lengthOf, signalChannels } from '../../core/array/info';
import { type Cut, turned } from '../../core/array/orientation';
import { fullRange, isComplex } from '../../core/array/samples';
import { mayMix, openingPlane } from '../../core/array/view';
import type { Ranges } from '../../core/preview/display';
import type { Info } from '../stores/files';
import { useView } from '../stores/view';
import { MIXED, RGB } from './colours';
import { inksFor, type Look, type Range } from './paint';
import { orientationFor } from './upright';

/** More channels than this open one at a time. */
const MOST_OPENING_MIXED = 4;

export function viewingOf(info: Info) {
  const view = useView();
  const channels = signalChannels(info);
  const together = mayMix(info);
  const position = reactive({
    ...openingPlane(info),
    Y: lengthOf(info, 'Y') >> 1,
    X: lengthOf(info, 'X') >> 1,
  });
  const cut = ref<Cut>('XY');
  const mixed = ref(channels > 1 && channels <= MOST_OPENING_MIXED && !isComplex(info.dtype));

  const orientation = computed(() => orientationFor(info, cut.value));
  const through = computed(() => orientation.value.order[2] as 'X' | 'Y' | 'Z');
  const size = computed(() => {
    const layout = turned(info, orientation.value.order);
    return { width: lengthOf(layout, 'X'), height: lengthOf(layout, 'Y') };
  });
  /** What all the views of the present plane have in common. */
  const slice = computed(() => ({
    plane: { T: position.T, Z: position[through.value], C: together ? 0 : position.C },
    order: orientation.value.order,
    together,
  }));

  /** Where a channel lies in the pixels of a view. A picture shown in colour is measured on all three. */
  const placesOf = (channel: number): number[] =>
    mixed.value && info.rgb ? [0, 1, 2] : [together ? channel : 0];

  /** The user's ranges, by the usual one that each stands in for. So before and after share theirs, unless they differ in kind. */
  const adjusted = shallowReactive(new Map<string, Range>());
  const usualOf = (usual: Ranges, channel: number) => usual[channel] ?? usual[0]!;
  const keyOf = (usual: Ranges, channel: number) =>
    `${usualOf(usual, channel)} ${isPicture(info) || channel}`;
  const rangeOf = (usual: Ranges, channel = position.C): Range =>
    adjusted.get(keyOf(usual, channel)) ?? usualOf(usual, channel);

  function adjust(usual: Ranges, range?: Range, channel = position.C): void {
    if (range) adjusted.set(keyOf(usual, channel), range);
    else adjusted.delete(keyOf(usual, channel));
  }

  /** Changes around zero add up to nothing legible, except in a picture's own colours. */
  function lookFor(usual: Ranges, isDifference = false): Look {
    const maps = mixed.value && (info.rgb ? RGB : !isDifference && MIXED.slice(0, channels));
    const alone = {
      channel: together ? position.C : 0,
      range: rangeOf(usual),
      map: view.colourMap,
    };
    return {
      inks: maps ? inksFor(maps, (channel) => rangeOf(usual, channel)) : [alone],
      opaque: info.alpha && !isDifference ? fullRange(info.dtype)[1] : undefined,
    };
  }

  const mix = (on: boolean) => void (mixed.value = on);

  return reactive({
    mix,
    channels,
    position,
    cut,
    mixed,
    orientation,
    through,
    size,
    slice,
    placesOf,
    rangeOf,
    adjust,
    lookFor,
  });
}

export type Viewing = ReturnType<typeof viewingOf>;
