// Answers the window's questions about a file, before and after a recipe.

import { statSync } from 'node:fs';
import pLimit from 'p-limit';
import { asType } from '../array/convert';
import type { Source } from '../array/source';
import { survey } from '../array/survey';
import { inSteps, overviewOf, type View } from '../array/view';
import { formatOf } from '../formats';
import { withInput } from '../formats/file';
import { ChoiceNeeded, type FileRef, type OpenFile, openFile, withFile } from '../formats/open';
import { holdsLocation } from '../formats/picture/exif';
import type { Component, Summary } from '../ops/svd/insight';
import type { Recipe } from '../recipe/recipe';
import { type Resolved, Resolver } from '../recipe/resolver';
import type { Compute } from '../recipe/task';
import { describe, type Described, displayRange, type Pixels, pixelsOf } from './display';
import { FACILITIES } from './facilities';

const MAP_SIDE = 384;

/** A recipe, and whether its result is to be saved as factors. */
export interface Tuning {
  recipe: Recipe;
  compressed: boolean;
}

export interface ComponentView {
  map: Pixels;
  partner: { block: Pixels } | Exclude<Component['partner'], { block: unknown }>;
}

/** What a recipe comes to for one file. */
export type Settled = Pick<Resolved, 'used' | 'notes'> & Pick<Pixels, 'range'>;

/** It hears how far the recipe is settled. */
export type PreviewHost = Compute & { progress(share: number): void };

type Tuned = FileRef & { tuning: Tuning };

interface Opened {
  key: string;
  file: OpenFile;
  resolver: Resolver;
  resolved?: Resolved & Settled & { key: string };
}

/** Keeps the file last viewed open, along with what has been worked out about it. */
export function previewService(compute: PreviewHost) {
  const [openInTurn, resolveInTurn] = [pLimit(1), pLimit(1)];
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
    openInTurn(async () => {
      signal.throwIfAborted();
      const key = keyOf(ref);
      if (current?.key === key) return current;
      current?.resolver.close();
      current?.file.close();
      current = undefined;
      const file = await openFile(ref);
      return (current = { key, file, resolver: new Resolver(file, FACILITIES) });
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
      const leavesRange = resolved.outcomes.some((outcome) => outcome?.leavesRange);
      const result = leavesRange ? await resolved.result(context, false) : undefined;
      const range = result && displayRange(result.info, await survey(result));
      return (opened.resolved = { key, range, ...resolved });
    });
  const insightOf = async (request: Tuned & { step: number }, signal: AbortSignal) =>
    (await resolve(request, signal)).outcomes[request.step]!.insight;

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

    /** In any of its arrays, since the answer is not asked for again when one is chosen. */
    hasLocation: ({ path, series }: FileRef): Promise<boolean> =>
      withInput(series?.paths[0] ?? path, async (file) => {
        const format = formatOf(file);
        const arrays = format.holdsExif ? await format.open(file) : [];
        return arrays.some((array) => 'info' in array && holdsLocation(array.info.metadata));
      }),

    async resolve(request: Tuned, signal: AbortSignal): Promise<Settled> {
      const { used, notes, range } = await resolve(request, signal);
      return { used, notes, range };
    },

    async view(
      { tuning, view, ...ref }: FileRef & { tuning?: Tuning; view: View },
      signal: AbortSignal,
    ): Promise<Pixels> {
      if (!tuning) return pixelsOf((await open(ref, signal)).file, view);
      const { result, outcomes, dtype, range } = await resolve({ ...ref, tuning }, signal);
      const [context, outcome] = [{ compute, signal }, outcomes[tuning.recipe.steps.length - 1]];
      const coarse = view.step > 1 ? outcome?.coarse(view.step, context) : undefined;
      const source = asType(coarse ?? (await result(context, false)), dtype);
      return { ...(await pixelsOf(source, coarse ? inSteps(view) : view, !outcome)), range };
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
