import { z } from 'zod';
import type { ArrayInfo } from '../array/info';
import { UsageError } from '../errors';
import { isWhole, operationOf, OPERATIONS } from '../ops';
import type { Facilities } from '../ops/operation';
import type { FixedFiles } from '../ops/parameters';

const VERSION = 1;

export interface Step {
  op: string;
  /** It stays in the recipe, and is not run. */
  disabled?: boolean;
  [parameter: string]: unknown;
}

export interface Recipe {
  version: typeof VERSION;
  steps: Step[];
}

export const recipeOf = (...steps: Step[]): Recipe => ({ version: VERSION, steps });

/** Only this may be run. */
export const withoutDisabled = ({ steps }: Recipe): Recipe =>
  recipeOf(...steps.flatMap(({ disabled, ...step }) => (disabled ? [] : step)));

const mapValues = <From, To>(
  record: Record<string, From>,
  change: (value: From, name: string) => To,
) => Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value, name)]));

const wholeStepsOf = ({ steps }: Recipe) =>
  steps.flatMap(({ op, ...values }) => {
    const operation = operationOf(op);
    return isWhole(operation) ? { operation, values } : [];
  });

/** The recipe's result, as it is to be stored. Finding it needs no GPU. */
export async function describeResult(
  recipe: Recipe,
  info: ArrayInfo,
  facilities: Facilities,
): Promise<ArrayInfo> {
  for (const { operation, values } of wholeStepsOf(recipe))
    info = await operation.describe(values, info, facilities);
  return info;
}

/** Whether its result needs a contrast of its own. */
export const leavesRange = (recipe: Recipe): boolean =>
  wholeStepsOf(recipe).some(({ operation, values }) => operation.leavesRange(values));

/** Whether its result is new values, and not its input made better or smaller. */
export const calculates = (recipe: Recipe): boolean =>
  wholeStepsOf(recipe).some(({ operation }) => !operation.compresses);

/** Whether its result is worth comparing with its input. */
export const approximates = (recipe: Recipe): boolean =>
  wholeStepsOf(recipe).length > 0 && !calculates(recipe);

/** Whether its result can be saved as factors. */
export const compresses = ({ steps }: Recipe): boolean =>
  approximates(recipeOf(...steps.slice(-1)));

/** The same recipe, with each path of a fixed file changed. */
export function withPaths({ steps }: Recipe, change: (path: string) => string): Recipe {
  const moved = (given: FixedFiles[string]) =>
    typeof given === 'string' ? change(given) : { ...given, path: change(given.path) };
  return recipeOf(
    ...steps.map((step) => {
      const { parameters } = operationOf(step.op)!;
      return mapValues(step, (value, name) =>
        parameters[name]?.kind === 'files' ? mapValues(value as FixedFiles, moved) : value,
      ) as Step;
    }),
  );
}

export function pathsOf(recipe: Recipe): string[] {
  const paths: string[] = [];
  withPaths(recipe, (path) => (paths.push(path), path));
  return paths;
}

export function requireCompressing(recipe: Recipe): void {
  if (!compresses(recipe))
    throw new UsageError(
      '.npz is the form that the SVD compresses to, so that must be the last step; for plain samples, use .npy',
    );
}

const outline = z.object({ version: z.int(), steps: z.array(z.looseObject({ op: z.string() })) });

/** Checks a step. `nameOf` gives a parameter's name as the user knows it. */
export function checkStep(step: Step, nameOf = (name: string) => name): Step {
  const { op, disabled = false, ...values } = step;
  if (typeof disabled !== 'boolean') throw new UsageError('disabled must be true or false');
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
