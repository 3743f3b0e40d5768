import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { describe, expect, it } from 'vitest';
import { OPERATIONS } from '../../core/ops';
import { parseProject } from '../../core/project/format';
import { parseRecipe } from '../../core/recipe/recipe';
import { scripts, version } from '../../package.json';
import { blocksIn, PAGES, withTables } from '../support/manual';

const anchorsIn = (text) =>
  [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

describe.each(Object.entries(PAGES))('%s', (path, text) => {
  it('has the tables that the code gives, as `npm run docs` writes them', async () =>
    expect(await withTables(path)).toMatchFileSnapshot(resolve(path)));

  it('names only pages, headings and scripts that exist', () => {
    const links = [...text.matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)];
    const broken = links.filter(([, file, anchor]) => {
      const target = file ? join(dirname(path), file) : path;
      return anchor ? !anchorsIn(PAGES[target] ?? '').includes(anchor) : !existsSync(target);
    });
    const unknown = [...text.matchAll(/npm run ([\w:]+)/g)].filter(([, name]) => !scripts[name]);
    expect([...broken, ...unknown].map(([whole]) => whole)).toEqual([]);
  });
});

it('every recipe and project in the manual is valid', () => {
  for (const json of blocksIn(Object.values(PAGES).join(''), 'json')) {
    const { recipe } = 'recipe' in JSON.parse(json) ? parseProject(json) : {};
    expect((recipe ?? parseRecipe(JSON.parse(json))).steps).not.toHaveLength(0);
  }
});

it.each(OPERATIONS)('$id has a page, with its parameters and a picture', ({ id }) => {
  expect(PAGES[`docs/${id}.md`]).toContain(`<!-- table: ${id} -->`);
  expect(PAGES[`docs/${id}.md`]).toContain(`(pictures/${id}-result.webp)`);
});

it('the changelog has this version', () =>
  expect(PAGES['CHANGELOG.md']).toContain(`\n## ${version}`));
