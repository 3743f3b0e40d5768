import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { PRESETS } from '../../core/recipe/presets';
import { parseRecipe } from '../../core/recipe/recipe';

describe('a recipe', () => {
  it.each([
    [{ op: 'blur' }, 'the operations are nlm'],
    [{ op: 'nlm', patchsize: 3 }, 'no parameter "patchsize"'],
    [{ op: 'nlm', patch: 4 }, 'patch must be an odd number from 1 to 31, not 4'],
    [{ op: 'nlm', search: 'most' }, 'or "all"'],
    [{ op: 'nlm', sigma: [1, -1] }, 'from 0 up'],
    [{ op: 'nlm', h: 0 }, 'above 0'],
    [{ op: 'nlm', h: 1, sigma: 1 }, 'not both'],
    [{ op: 'nlm', volume: true, patch: 9 }, "a volume's patch is at most 7"],
    [{ op: 'mean', size: 4 }, 'size must be an odd number'],
    [{ op: 'mean', size: -3 }, 'size must be an odd number'],
    [{ op: 'mean', size: { T: 3, X: 2 } }, 'odd numbers by axis'],
    [{ op: 'mean', size: 'W=3' }, 'odd numbers by axis'],
    [{ op: 'mean', size: 'X=3,X=5' }, 'odd numbers by axis'],
    [{ op: 'mean', size: [3, 3] }, 'such as T=3,Y=5,X=5'],
    [{ op: 'svd', rank: 3, psnr: 30 }, 'give only one of rank and psnr'],
    [{ op: 'svd', rank: 3, skip: 3 }, 'leaves nothing'],
    [{ op: 'svd', energy: 95 }, 'above 0 and up to 1'],
  ])('is refused for the step %j', (step, cause) =>
    expect(() => parseRecipe({ version: 1, steps: [step] })).toThrow(cause),
  );

  it('is refused if it comes from a later version', () =>
    expect(() => parseRecipe({ version: 2, steps: [] })).toThrow('version 1, not 2'));

  it('is a preset if it is in resources/presets', () =>
    expect(PRESETS.map(({ id }) => `${id}.json`).sort()).toEqual(readdirSync('resources/presets')));
});
