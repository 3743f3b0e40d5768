// Answers the window's questions about a file, before and after a recipe.

import { statSync } from 'node:fs';
import pLimit from 'p-limit';
import { asType } from '../array/convert';
import { among, type ArrayInfo, signalChannels } from '../array/info';
import { isListable, type Numbers, numbersIn } from '../array/numbers';
import { type Part, partOf } from '../array/parts';
import { type Dtype, isComplex } from '../array/samples';
import type { Source } from '../array/source';
import { survey } from '../array/survey';
import { inSteps, overviewOf, type View } from '../array/view';
import { FACILITIES } from '../batch/facilities';
import { openSingle } from '../batch/single';
import { closeAfter } from '../formats/file';
import { ChoiceNeeded, type FileRef, type OpenFile, openFile, withFile } from '../formats/open';
import { noiseOfEach } from '../noise/estimate';
import type { FixedFile } from '../ops/parameters';
import type { Component, Summary } from '../ops/svd/insight';
import { breathe } from '../parallel';
import { calculates, leavesRange, type Recipe } from '../recipe/recipe';
import { type Resolved, Resolver } from '../recipe/resolver';
import type { Compute } from '../recipe/task';
import { type Detail, detailsOf, hasLocation } from './details';
import {
  asPicture,
  describe,
  type Described,
  forWindow,
  type Pixels,
  pixelsOf,
  type Ranges,
  rangesOf,
} from './display';
import { fixedArrayOf, type Operands, operandsOf } from './operands';
import { type Score, scoreOf } from './score';

const MAP_SIDE = 384;

/** A recipe, and whether its result is to be saved as factors or in another type. */
export interface Tuning {
  recipe: Recipe;
  compressed: boolean;
  dtype?: Dtype;
}

export interface ComponentView {
  map: Pixels;
  partner: { block: Pixels } | Exclude<Component['partner'], { block: unknown }>;
}

/** What a recipe comes to for one file. */
export interface Settled extends Pick<Resolved, 'used' | 'notes'>, Pick<Pixels, 'ranges'> {
  /** A calculated result as it is shown, and its samples if they are few. */
  result?: ArrayInfo;
  numbers?: Numbers;
}

type Contrasts = Map<Part, Ranges>;

/** It hears how far the recipe is settled. */
export type PreviewHost = Compute & { progress(share: number): void };

type Tuned = FileRef & { tuning: Tuning };

interface Opened {
  key: string;
  file: OpenFile;
  resolver: Resolver;
  ranges: Contrasts;
  resolved?: Resolved & { key: string; ranges: Contrasts };
}

/** Keeps the file last viewed open, along with what has been worked out about it. */
export function previewService(compute: PreviewHost) {
  const [openInTurn, resolveInTurn, measureInTurn] = [pLimit(1), pLimit(1), pLimit(1)];
  let current: Opened | undefined;

  const keyOf = ({ path, series, axes, variable }: FileRef) =>
    JSON.stringify([
      path,
      series?.byPosition,
      series?.paths.length,
      axes,
      variable,
      statSync(series?.paths[0] ?? path).mtimeMs,
    ]);
  const open = (ref: FileRef, signal: AbortSignal) =>
    openInTurn(async (): Promise<Opened> => {
      signal.throwIfAborted();
      const key = keyOf(ref);
      if (current?.key === key) return current;
      current?.resolver.close();
      current?.file.close();
      current = undefined;
      const file = await openFile(ref);
      return (current = { key, file, ranges: new Map(), resolver: new Resolver(file, FACILITIES) });
    });
  // A change of recipe brings several requests at once. In turn, the first does the work for them all.
  const resolve = ({ tuning, ...ref }: Tuned, signal: AbortSignal) =>
    resolveInTurn(async () => {
      const opened = await open(ref, signal);
      const key = JSON.stringify(tuning);
      if (opened.resolved?.key === key) return opened.resolved;
      opened.resolved = undefined;
      const purpose = { compressed: tuning.compressed, live: true };
      const context = {
        compute,
        signal,
        progress: (share: number) => void compute.progress(share),
      };
      const resolved = await opened.resolver.resolve(tuning.recipe, purpose, context);
      return (opened.resolved = { key, ranges: new Map(), ...resolved });
    });
  const insightOf = async (request: Tuned & { step: number }, signal: AbortSignal) =>
    (await resolve(request, signal)).outcomes[request.step]!.insight!;

  const rangesIn = (ranges: Contrasts, source: Source, part: Part) =>
    measureInTurn(async () => {
      const key = isComplex(source.info.dtype) ? part : 'real part';
      return ranges.get(key) ?? ranges.set(key, await rangesOf(source, key)).get(key);
    });
  /** The ranges are absent if they are those in the file's description. */
  const before = async (ref: FileRef, part: Part, signal: AbortSignal) => {
    const { file, ranges } = await open(ref, signal);
    const isDescribed = !isComplex(file.info.dtype) || part === 'magnitude';
    return { source: file, ranges: isDescribed ? undefined : await rangesIn(ranges, file, part) };
  };
  const after = async (request: Tuned, part: Part, signal: AbortSignal) => {
    const { recipe, dtype } = request.tuning;
    const resolved = await resolve(request, signal);
    // An export refuses to change between real and complex.
    const isChanged =
      dtype !== undefined &&
      dtype !== resolved.dtype &&
      isComplex(dtype) === isComplex(resolved.dtype);
    const result = asType(
      await resolved.result({ compute, signal }, isChanged),
      isChanged ? dtype : resolved.dtype,
    );
    const source = calculates(recipe) ? asPicture(result) : result;
    const ranges = leavesRange(recipe)
      ? await rangesIn(resolved.ranges, source, part)
      : (await before(request, part, signal)).ranges;
    return { resolved, result, source, ranges };
  };

  return {
    /** With `keep`, it becomes the file that is kept open. */
    async describe(
      { keep, ...ref }: FileRef & { keep: boolean },
      signal: AbortSignal,
    ): Promise<Described> {
      try {
        if (keep || current?.key === keyOf(ref)) {
          const opened = await open(ref, signal);
          return await describe(opened.file, () => opened.resolver.survey());
        }
        return await openInTurn(() => {
          signal.throwIfAborted();
          return withFile(ref, (file) => describe(file, () => survey(file)));
        });
      } catch (error) {
        if (error instanceof ChoiceNeeded) return { choices: error.choices };
        throw error;
      }
    },

    /** A file that cannot be read has none. It says so when it is shown, and is not exported. */
    async haveLocations(paths: string[]): Promise<boolean[]> {
      const found = [];
      for (const path of paths) {
        await breathe();
        found.push(await hasLocation(path).catch(() => false));
      }
      return found;
    },

    details: async (ref: FileRef, signal: AbortSignal): Promise<Detail[]> =>
      detailsOf((await open(ref, signal)).file.info.metadata),

    /** Of each channel of the file. */
    async noise(ref: FileRef, signal: AbortSignal): Promise<number[]> {
      const { file, resolver } = await open(ref, signal);
      return noiseOfEach((await resolver.survey()).slice(0, signalChannels(file.info)));
    },

    /** Of the file, or of its result if there is a tuning. */
    async score(
      { tuning, reference, ...ref }: FileRef & { tuning?: Tuning; reference: FixedFile },
      signal: AbortSignal,
    ): Promise<Score> {
      const source = tuning
        ? (await after({ ...ref, tuning }, 'magnitude', signal)).result
        : (await open(ref, signal)).file;
      return closeAfter(await openSingle(reference), (truth) => scoreOf(truth, source, signal));
    },

    describeFixed: fixedArrayOf,

    async operands(
      { file, recipe }: { file?: FileRef; recipe: Recipe },
      signal: AbortSignal,
    ): Promise<Operands> {
      return operandsOf(recipe, file && (await open(file, signal)).file.info);
    },

    async resolve(request: Tuned & { part: Part }, signal: AbortSignal): Promise<Settled> {
      const { resolved, result, source, ranges } = await after(request, request.part, signal);
      const settled = { used: resolved.used, notes: resolved.notes, ranges };
      if (!calculates(request.tuning.recipe)) return settled;
      const { listed } = result.info;
      const byPlanes = listed.replace(/[YX]/g, '') + among(listed, 'YX');
      const order = /YX|XY/.test(listed) ? byPlanes : listed;
      const numbers = isListable(result.info) ? await numbersIn(result, order) : undefined;
      return { ...settled, result: forWindow(source.info), numbers };
    },

    async view(
      { tuning, view, part, ...ref }: FileRef & { tuning?: Tuning; view: View; part: Part },
      signal: AbortSignal,
    ): Promise<Pixels> {
      if (!tuning) {
        const { source, ranges } = await before(ref, part, signal);
        return { ...(await pixelsOf(partOf(source, part), view)), ranges };
      }
      const { resolved, source, ranges } = await after({ ...ref, tuning }, part, signal);
      const last = resolved.outcomes[tuning.recipe.steps.length - 1];
      const isThinned = view.step > 1 && !/Z./.test(view.order ?? '');
      const coarse = isThinned ? last?.coarse?.(view.step, { compute, signal }) : undefined;
      const shown = partOf(coarse ? asType(coarse, source.info.dtype) : source, part);
      return { ...(await pixelsOf(shown, coarse ? inSteps(view) : view, !last?.coarse)), ranges };
    },

    async summary(request: Tuned & { step: number }, signal: AbortSignal): Promise<Summary> {
      return (await insightOf(request, signal)).summary({ compute, signal });
    },

    async component(
      request: Tuned & { step: number; index: number; plane: View['plane'] },
      signal: AbortSignal,
    ): Promise<ComponentView> {
      const insight = await insightOf(request, signal);
      const { map, plane, partner } = await insight.component(request.index, request.plane);
      const whole = (source: Source, plane: View['plane']) =>
        pixelsOf(source, overviewOf(source.info, plane, MAP_SIDE));
      return {
        map: await whole(map, plane),
        partner:
          'block' in partner
            ? { block: await whole(partner.block, { ...plane, T: 0, Z: 0 }) }
            : partner,
      };
    },
  };
}

export type PreviewService = ReturnType<typeof previewService>;
