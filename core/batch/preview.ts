// Answers the window's questions about a file, before and after a recipe.

import { statSync } from 'node:fs';
import pLimit from 'p-limit';
import { type Survey, survey } from '../array/survey';
import type { View } from '../array/view';
import { sniff } from '../formats';
import { ChoiceNeeded, type FileRef, type OpenFile, openFile, withFile } from '../formats/open';
import { holdsLocation } from '../formats/picture/exif';
import { applyPlan, type Resolved, resolveRecipe } from '../recipe/apply';
import type { Recipe } from '../recipe/recipe';
import type { Compute } from '../recipe/task';
import { describe, type Described, type Pixels, pixelsOf } from './display';

/** Keeps the file last viewed open, along with what has been worked out about it. */
export function previewService(compute: Compute) {
  const [openInTurn, resolveInTurn] = [pLimit(1), pLimit(1)];
  let current: { key: string; file: OpenFile; survey?: Promise<Survey> } | undefined;
  let resolved: (Resolved & { key: string }) | undefined;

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
      current?.file.close();
      current = undefined;
      return (current = { key, file: await openFile(ref) });
    });
  const surveyOf = (opened: NonNullable<typeof current>) => (opened.survey ??= survey(opened.file));
  // A change of recipe brings several requests at once. In turn, the first does the work for them all.
  const resolve = (ref: FileRef, recipe: Recipe, signal: AbortSignal) =>
    resolveInTurn(async () => {
      const opened = await open(ref, signal);
      const key = opened.key + JSON.stringify(recipe);
      if (resolved?.key !== key)
        resolved = {
          key,
          ...(await resolveRecipe(
            recipe,
            opened.file,
            { compute, signal },
            await surveyOf(opened),
          )),
        };
      return { ...resolved, file: opened.file };
    });

  return {
    /** With `keep`, it becomes the file that is kept open. */
    async describe(
      { keep, ...ref }: FileRef & { keep: boolean },
      signal: AbortSignal,
    ): Promise<Described> {
      try {
        if (keep || current?.key === keyOf(ref)) {
          const opened = await open(ref, signal);
          return await describe(opened.file, () => surveyOf(opened));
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

    async hasLocation({ path, series }: FileRef): Promise<boolean> {
      const first = series?.paths[0] ?? path;
      return (
        Boolean(sniff(first)?.holdsExif) &&
        withFile({ path: first }, ({ info }) => holdsLocation(info.metadata))
      );
    },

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
