import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { OPERATIONS } from '../../core/ops';
import { readRecipe } from '../../core/batch/recipe-file';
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

  it.each(readdirSync('resources/presets'))('is valid as the preset %s', (name) =>
    expect(readRecipe(`resources/presets/${name}`).steps).not.toHaveLength(0),
  );
});

it.each(OPERATIONS)(
  'the manual gives every parameter of $id with its range',
  ({ id, parameters }) => {
    const manual = [id === 'denoise' ? 'denoising' : id, 'noise'].flatMap((page) =>
      readFileSync(`docs/${page}.md`, 'utf8').split('\n'),
    );
    for (const [name, { allowed }] of Object.entries(parameters)) {
      expect(manual.find((line) => line.startsWith(`| \`${name}\``))).toContain(allowed);
    }
  },
);
