import { z } from 'zod';
import type { Dtype } from '../array/samples';
import { UsageError } from '../errors';
import { isWhole, operationOf, OPERATIONS } from '../ops';

const VERSION = 1;

export interface Step {
  op: string;
  [parameter: string]: unknown;
}

export interface Recipe {
  version: typeof VERSION;
  steps: Step[];
}

export const recipeOf = (...steps: Step[]): Recipe => ({ version: VERSION, steps });

/** The type that the result of some steps is stored as. */
export const dtypeAfter = (steps: Step[], input: Dtype): Dtype =>
  steps.reduce((dtype, { op, ...values }) => {
    const operation = operationOf(op);
    return isWhole(operation) ? operation.dtypeFor(values, dtype) : dtype;
  }, input);

export const isLocal = ({ steps }: Recipe): boolean =>
  !steps.some(({ op }) => isWhole(operationOf(op)));

/** Whether its result can be saved as factors. */
export const compresses = ({ steps }: Recipe): boolean => isWhole(operationOf(steps.at(-1)?.op));

export function requireCompressing(recipe: Recipe): void {
  if (!compresses(recipe))
    throw new UsageError(
      '.npz is the form that the SVD compresses to, so that must be the last step; for plain samples, use .npy',
    );
}

const outline = z.object({ version: z.int(), steps: z.array(z.looseObject({ op: z.string() })) });

/** Checks a step. `nameOf` gives a parameter's name as the user knows it. */
export function checkStep(step: Step, nameOf = (name: string) => name): Step {
  const { op, ...values } = step;
  const operation = operationOf(op);
  if (!operation) {
    throw new UsageError(
      `there is no operation "${op}"; the operations are ${OPERATIONS.map(({ id }) => id).join(', ')}`,
    );
  }
  const names = Object.keys(operation.parameters);
  for (const [name, value] of Object.entries(values)) {
    if (!names.includes(name))
      throw new UsageError(`${op} has no parameter "${name}"; it has ${names.join(', ')}`);
    const { schema, allowed } = operation.parameters[name]!;
    if (!schema.safeParse(value).success) {
      throw new UsageError(
        `${nameOf(name)} must be ${allowed}, not ${typeof value === 'number' ? value : JSON.stringify(value)}`,
      );
    }
  }
  const rivals = operation.exclusive?.filter((name) => name in values) ?? [];
  if (rivals.length > 1)
    throw new UsageError(`give only one of ${rivals.map((name) => nameOf(name)).join(' and ')}`);
  const conflict = operation.conflict?.(values);
  if (conflict) throw new UsageError(conflict);
  return step;
}

export function parseRecipe(data: unknown): Recipe {
  const recipe = outline.safeParse(data).data;
  if (!recipe) throw new UsageError('a recipe looks like {"version": 1, "steps": [{"op": "nlm"}]}');
  if (recipe.version !== VERSION) {
    throw new UsageError(
      `this Stillgrain reads recipes of version ${VERSION}, not ${recipe.version}`,
    );
  }
  return recipeOf(...recipe.steps.map((step) => checkStep(step)));
}

export const parseRecipeFile = (bytes: Uint8Array): Recipe =>
  parseRecipe(JSON.parse(new TextDecoder().decode(bytes)));
