import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { projectText, readProject } from '../../core/batch/project-file';
import { lineOf } from '../../core/project/command';
import { parseProject } from '../../core/project/format';
import { isNamePattern, namer } from '../../core/project/settings';
import { movedLike } from '../../electron/relink';
import { scratch } from '../support/files';

const FIRST = join(import.meta.dirname, '../fixtures/version-1/study.stillgrain');
const text = readFileSync(FIRST, 'utf8');

describe('a project', () => {
  it('of version 1 opens whole, with paths that start from its folder', () => {
    const { project } = readProject(FIRST);
    const beside = (path) => join(dirname(FIRST), path);
    expect(project.files[0]).toMatchObject({
      path: beside('raw/a.mat'),
      axes: 'YXT',
      reference: { path: beside('../clean.mat') },
    });
    expect(project.files[1].series.paths).toEqual([beside('ct/1'), beside('ct/2')]);
    expect(project.recipe.steps[1].files.flat).toBe(beside('flat.tif'));
    expect(project.export.folder).toBe(beside('out'));
    expect(JSON.parse(projectText(FIRST, project))).toEqual(JSON.parse(text));
  });

  it('opens after an editor has added a byte-order mark and CRLF', () => {
    const at = scratch({ 'a.stillgrain': '\ufeff' + text.replaceAll('\n', '\r\n') });
    expect(readProject(at('a.stillgrain')).project.files).toHaveLength(3);
  });

  it.each([
    [text.slice(0, 200), 'not complete JSON'],
    ['null', 'damaged or not a project'],
    ['{"version": 1, "steps": []}', 'damaged or not a project'],
    ['{"version": 2}', 'newer Stillgrain'],
    [text.replace('"name": "a.mat"', '"name": "../../a.mat"'), 'files.0.name'],
    [text.replace('{name}-{steps}', '../{name}'), 'export.name'],
    [text.replace('"axes"', '"colour"'), 'colour'],
    [text.replace('"nlm"', '"blur"'), 'no operation "blur"'],
  ])('is refused with its fault: %#', (damaged, cause) =>
    expect(() => parseProject(damaged)).toThrow(cause),
  );
});

it('finds files that have moved like another', () => {
  const move = movedLike('/old/disk/study/raw/a.tif', '/new/study/raw/b.tif');
  const paths = ['raw/a.tif', 'raw/c.tif', 'more/d.tif'].map((path) => `/old/disk/study/${path}`);
  expect([...paths, '/old/disks/e.tif'].map(move)).toEqual([
    '/new/study/raw/b.tif',
    '/new/study/raw/c.tif',
    '/new/study/more/d.tif',
    '/old/disks/e.tif',
  ]);
});

it("fills in a name pattern, and takes nothing in a file's name for a field", () => {
  const rename = namer('{name}_{steps}_{date}', { steps: [{ op: 'mean' }, { op: 'svd' }] });
  expect(rename('$& {date}')).toMatch(/^\$& \{date\}_mean-svd_\d{4}-\d\d-\d\d$/);
  expect(['', '..', 'a/b', '{nam}', 'a:b', '.{name}'].filter(isNamePattern)).toEqual([]);
});

it.skipIf(process.platform === 'win32')('quotes any words so that a shell gives them back', () => {
  const word = fc.string({ unit: fc.constantFrom(...`a '"\\$\`;*~#!{}\né`) });
  return fc.assert(
    fc.property(fc.array(word, { minLength: 1 }), (words) => {
      const printed = execFileSync('sh', ['-c', `printf '%s\\0' ${lineOf(words, 'posix')}`], {
        encoding: 'utf8',
      });
      expect(printed.split('\0').slice(0, -1)).toEqual(words);
    }),
    { numRuns: 30 },
  );
});
