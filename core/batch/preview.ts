// What the window shows of a file: its description, and parts of one plane before and after a recipe.

import { statSync } from 'node:fs';
import pLimit from 'p-limit';
import { type ArrayInfo, lengthOf, signalChannels, strideOf } from '../array/info';
import { regionOf } from '../array/region';
import { allocate, isComplex, type Samples, toFloat64 } from '../array/samples';
import { CHUNK_SAMPLES, type Source } from '../array/source';
import { moduli } from '../array/statistics';
import { quantile, type Survey, survey } from '../array/survey';
import { openingPlane, overviewOf, type View } from '../array/view';
import { type OpenFile, openFile, sniff, withFile } from '../formats';
import { holdsLocation } from '../formats/picture/exif';
import { applyPlan, type Resolved, resolveRecipe } from '../recipe/apply';
import type { Recipe } from '../recipe/recipe';
import type { Compute } from '../recipe/task';

const THUMBNAIL_SIDE = 96;

export interface FileRef {
  path: string;
  axes?: string;
}

/** Rows of pixels. A complex sample is given as its modulus. */
export interface Pixels {
  width: number;
  height: number;
  /** 1 or 3, and one more with alpha. */
  channels: number;
  samples: Samples;
}

/** Its metadata is left empty. */
export interface Description extends ArrayInfo {
  /** The values to show as black and white. */
  range: [number, number];
  thumbnail: Pixels;
}

/** Keeps the file last viewed open, along with what has been worked out about it. */
export function previewService(compute: Compute) {
  const [openInTurn, resolveInTurn] = [pLimit(1), pLimit(1)];
  let current: { key: string; file: OpenFile; survey: Survey } | undefined;
  let resolved: (Resolved & { key: string }) | undefined;

  const keyOf = ({ path, axes }: FileRef) => JSON.stringify([path, axes, statSync(path).mtimeMs]);
  const open = (ref: FileRef, signal: AbortSignal) =>
    openInTurn(async () => {
      signal.throwIfAborted();
      const key = keyOf(ref);
      if (current?.key === key) return current;
      current?.file.close();
      current = undefined;
      const file = await openFile(ref.path, ref.axes);
      try {
        return (current = { key, file, survey: await survey(file) });
      } finally {
        if (!current) file.close();
      }
    });
  // A change of recipe brings several requests at once. In turn, the first does the work for them all.
  const resolve = (ref: FileRef, recipe: Recipe, signal: AbortSignal) =>
    resolveInTurn(async () => {
      const opened = await open(ref, signal);
      const key = opened.key + JSON.stringify(recipe);
      if (resolved?.key !== key)
        resolved = {
          key,
          ...(await resolveRecipe(recipe, opened.file, { compute, signal }, opened.survey)),
        };
      return { ...resolved, file: opened.file };
    });

  return {
    /** With `keep`, it becomes the file that is kept open. */
    async describe(
      { keep, ...ref }: FileRef & { keep: boolean },
      signal: AbortSignal,
    ): Promise<Description> {
      if (keep || current?.key === keyOf(ref))
        return open(ref, signal).then((opened) => describe(opened.file, opened.survey));
      return openInTurn(() => {
        signal.throwIfAborted();
        return withFile(ref.path, ref.axes, async (file) => describe(file, await survey(file)));
      });
    },

    /** Only formats with a signature have metadata, which spares parsing text. */
    hasLocation: async ({ path }: FileRef): Promise<boolean> =>
      Boolean(sniff(path)) && withFile(path, undefined, ({ info }) => holdsLocation(info.metadata)),

    async resolve(
      { recipe, ...ref }: FileRef & { recipe: Recipe },
      signal: AbortSignal,
    ): Promise<Pick<Resolved, 'used' | 'notes'>> {
      const { used, notes } = await resolve(ref, recipe, signal);
      return { used, notes };
    },

    async view(
      { recipe, view, ...ref }: FileRef & { recipe?: Recipe; view: View },
      signal: AbortSignal,
    ): Promise<Pixels> {
      if (!recipe) return pixelsOf((await open(ref, signal)).file, view);
      const { plan, file } = await resolve(ref, recipe, signal);
      return pixelsOf(await applyPlan(plan, file, { compute, signal }), view, true);
    },
  };
}

export type PreviewService = ReturnType<typeof previewService>;

async function describe(source: Source, surveyed: Survey): Promise<Description> {
  const { info } = source;
  const thumbnail = await pixelsOf(source, overviewOf(info, openingPlane(info), THUMBNAIL_SIDE));
  return { ...info, metadata: {}, range: displayRange(info, surveyed), thumbnail };
}

function displayRange(info: ArrayInfo, surveyed: Survey): [number, number] {
  const { dtype, rgb } = info;
  if (dtype === 'uint8' && rgb) return [0, 255];
  const components = surveyed.slice(0, signalChannels(info)).flat();
  const low = components.reduce(
    (least, { sorted }) => Math.min(least, quantile(sorted, 0.001)),
    Infinity,
  );
  const high = components.reduce(
    (most, { sorted }) => Math.max(most, quantile(sorted, 0.999)),
    -Infinity,
  );
  if (isComplex(dtype)) return [0, Math.max(-low, high) || 1];
  if (dtype === 'uint8' && high >= 128) return [0, 255];
  return low < high ? [low, high] : [Math.min(low, 0), Math.max(high, 0) || 1];
}

/** A file is read only in the rows that are shown. A computed source is read in bands, to share their halo. */
async function pixelsOf(
  { info, read }: Source,
  { plane, left, top, step, ...size }: View,
  isComputed = false,
): Promise<Pixels> {
  const [width, height] = [Math.ceil(size.width / step), Math.ceil(size.height / step)];
  const isPicture = info.rgb || info.alpha;
  const channels = isPicture ? lengthOf(info, 'C') : 1;
  const samples = allocate(
    isComplex(info.dtype) ? 'float64' : info.dtype,
    width * height * channels,
  );
  const affordable = Math.floor(CHUNK_SAMPLES / (size.width * step * lengthOf(info, 'C')));
  const bandRows = isComputed || step === 1 ? Math.max(1, affordable) : 1;

  for (let firstRow = 0; firstRow < height; firstRow += bandRows) {
    const rows = Math.min(bandRows, height - firstRow);
    const region = regionOf(info, {
      T: [plane.T, 1],
      Z: [plane.Z, 1],
      Y: [top + firstRow * step, (rows - 1) * step + 1],
      X: [left, size.width],
    });
    const stored = await read(region);
    const band = isComplex(info.dtype) ? moduli(toFloat64(stored)) : stored;
    const layout = { axes: info.axes, shape: region.shape };
    const [down, across, deep] = [
      step * strideOf(layout, 'Y'),
      step * strideOf(layout, 'X'),
      strideOf(layout, 'C'),
    ];
    const first = isPicture ? 0 : plane.C * deep;
    for (let y = 0, to = firstRow * width * channels; y < rows; y++) {
      for (let x = 0; x < width; x++) {
        for (let c = 0; c < channels; c++)
          samples[to++] = band[first + y * down + x * across + c * deep]!;
      }
    }
  }
  return { width, height, channels, samples };
}
