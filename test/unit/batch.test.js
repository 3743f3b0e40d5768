import { linkSync, readFileSync, symlinkSync, writeSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { writeAtomically } from '../../core/batch/atomic';
import { planOutputs } from '../../core/batch/outputs';
import { scan } from '../../core/batch/scan';
import { listed, scratch } from '../support/files';

const filesNamed = (...names) => scratch(Object.fromEntries(names.map((name) => [name, 'x'])));
const errorsOf = async (paths, destination) =>
  planOutputs((await scan(paths, { outputFolder: destination.path })).inputs, {
    isFile: false,
    overwrite: false,
    ...destination,
  }).map(({ error }) => error);

describe('a scan', () => {
  it('finds images in natural order, and passes over litter, loops and earlier outputs', async () => {
    const at = filesNamed(
      'a10.PNG',
      'a2.png',
      'sub/b.npy',
      'c.heic',
      'Thumbs.db',
      '.DS_Store',
      '._a.png',
      'out/a2.png',
      'stillgrain-output/a2.png',
    );
    symlinkSync(at(), at('sub/loop'));
    const { inputs, passedOver } = await scan([at()], { outputFolder: at('out') });
    expect(inputs.map(({ relative }) => relative)).toEqual([
      'a2.png',
      'a10.PNG',
      'c.heic',
      'sub/b.npy',
    ]);
    expect(passedOver).toBe(3);
  });

  it('keeps sidecars with their image', async () => {
    const at = filesNamed('dwi.npy', 'dwi.bval', 'dwi.json', 'lone.bvec');
    expect((await scan([at()])).inputs).toMatchObject([
      { relative: 'dwi.npy', sidecars: [at('dwi.bval'), at('dwi.json')] },
      { relative: 'lone.bvec' },
    ]);
    expect((await scan([at('dwi.bval'), at('dwi.npy')])).inputs).toMatchObject([
      { sidecars: [at('dwi.bval'), at('dwi.json')] },
    ]);
  });

  it('keeps two folders apart, and lists a file only once', async () => {
    const at = filesNamed('one/a.png', 'two/a.png');
    expect(
      (await scan([at('one'), at('two'), at('one/a.png')])).inputs.map(({ relative }) => relative),
    ).toEqual(['one/a.png', 'two/a.png']);
  });
});

describe('the output plan', () => {
  it('finds every clash of names, in any letter case', async () => {
    const at = filesNamed('in/a.png', 'in/a.npy', 'in/A.JPG', 'in/sub/a.png');
    const clash = expect.stringContaining('would both be written');
    expect(await errorsOf([at('in')], { path: at('out'), extension: '.png' })).toEqual([
      clash,
      clash,
      clash,
      undefined,
    ]);
  });

  it('never replaces an input, under any of its names', async () => {
    const at = filesNamed('in/a.png');
    symlinkSync(at('in'), at('link'));
    linkSync(at('in/a.png'), at('twin.png'));
    for (const destination of [
      { path: at('in') },
      { path: at('link') },
      { path: at('twin.png'), isFile: true },
    ]) {
      expect(await errorsOf([at('in')], { ...destination, overwrite: true })).toEqual([
        expect.stringContaining('is an input'),
      ]);
    }
  });

  it('replaces an earlier output only when told to', async () => {
    const at = filesNamed('in/a.png', 'out/a.png');
    expect(await errorsOf([at('in')], { path: at('out') })).toEqual([
      expect.stringContaining('--overwrite'),
    ]);
    expect(await errorsOf([at('in')], { path: at('out'), overwrite: true })).toEqual([undefined]);
  });
});

it('a write that fails leaves the earlier file, and nothing else', async () => {
  const at = scratch({ 'a.txt': 'earlier' });
  const failing = writeAtomically(at('a.txt'), (file) => {
    writeSync(file, 'half');
    throw new Error('the disk is full');
  });
  await expect(failing).rejects.toThrow('full');
  expect([listed(at()), readFileSync(at('a.txt'), 'utf8')]).toEqual([['a.txt'], 'earlier']);
});
