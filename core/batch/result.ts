import type { Source } from '../array/source';
import { closeAfter } from '../formats/file';
import type { Context } from '../ops/operation';
import type { Recipe } from '../recipe/recipe';
import { Resolver } from '../recipe/resolver';
import { FACILITIES } from './facilities';

/** For looking at a recipe's result without saving it. */
export const withResult = <T>(
  source: Source,
  recipe: Recipe,
  context: Context,
  use: (result: Source) => Promise<T>,
): Promise<T> =>
  closeAfter(new Resolver(source, FACILITIES), async (resolver) => {
    const resolved = await resolver.resolve(recipe, { compressed: false, live: false }, context);
    return use(await resolved.result(context, false));
  });
