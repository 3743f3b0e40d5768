// What the expression editor needs in order to check each keystroke by itself.

import type { ArrayInfo } from '../array/info';
import { FACILITIES } from '../batch/facilities';
import { openSingle } from '../batch/single';
import { causeOf } from '../errors';
import { closeAfter } from '../formats/file';
import { type Choice, ChoiceNeeded } from '../formats/open';
import { fixedFileOf, type FixedFiles } from '../ops/parameters';
import { describeResult, type Recipe } from '../recipe/recipe';
import { forWindow } from './display';

export interface FixedArray {
  info?: ArrayInfo;
  error?: string;
  choices: Choice[];
}

export interface Operands {
  /** What the earlier steps give, if they work. */
  own?: ArrayInfo;
  files: Map<string, FixedArray>;
}

export async function fixedArrayOf(given: FixedFiles[string]): Promise<FixedArray> {
  try {
    return await closeAfter(await openSingle(fixedFileOf(given)), ({ info, choices }) => ({
      info: forWindow(info),
      choices,
    }));
  } catch (error) {
    return error instanceof ChoiceNeeded
      ? { choices: error.choices }
      : { error: causeOf(error), choices: [] };
  }
}

/** Of the last step of a recipe. */
export async function operandsOf(recipe: Recipe, input?: ArrayInfo): Promise<Operands> {
  const earlier = { ...recipe, steps: recipe.steps.slice(0, -1) };
  const own =
    input && (await describeResult(earlier, input, FACILITIES).then(forWindow, () => undefined));
  const files = new Map<string, FixedArray>();
  for (const [name, given] of Object.entries((recipe.steps.at(-1)!.files ?? {}) as FixedFiles))
    files.set(name, await fixedArrayOf(given));
  return { own, files };
}
