import { spawnSync } from 'node:child_process';
import { existsSync, linkSync, readFileSync, symlinkSync, writeFileSync, writeSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { writeAtomically } from '../../core/batch/atomic';
import { Ledger } from '../../core/batch/ledger';
import { clearAbandoned, clearBegun, partialFor } from '../../core/batch/leftovers';
import { planOutputs } from '../../core/batch/outputs';
import { writeReport } from '../../core/batch/report';
import { scan } from '../../core/batch/scan';
import { batchService } from '../../core/batch/service';
import { describePace } from '../../core/tally';
import { listed, scratch } from '../support/files';

const filesNamed = (...names) => scratch(Object.fromEntries(names.map((name) => [name, 'x'])));
const errorsOf = async (paths, destination) =>
  planOutputs((await scan(paths, { outputFolder: destination.path })).inputs, {
    isFile: false,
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
      expect(await errorsOf([at('in')], destination)).toEqual([
        expect.stringContaining('is an input'),
      ]);
    }
  });

  it("finds an output in place of another's folder, and two sidecars for one name", async () => {
    const at = filesNamed(
      'in/a.npy',
      'in/A.png/b.npy',
      'in/c.npy',
      'in/c.json',
      'in/C.tif',
      'in/C.json',
    );
    const clashes = async (extension) =>
      (await errorsOf([at('in')], { path: at('out'), extension })).map((error) =>
        error?.match(/written to .*out\/(.*);/)[1].toLowerCase(),
      );
    expect(await clashes('.png')).toEqual(['a.png', 'c.png', 'c.png', 'a.png']);
    expect(await clashes()).toEqual([undefined, 'c.json', 'c.json', undefined]);
  });
});

describe('the ledger', () => {
  const targets = Array.from({ length: 5 }, (_, key) => ({ key, bytes: 10 ** (key + 3) }));
  const status = fc.oneof(
    fc
      .constantFrom('waiting', 'done', 'skipped', 'failed', 'cancelled')
      .map((state) => ({ state })),
    fc.integer({ min: 0, max: 9 }).map((tenths) => ({ state: 'running', progress: tenths / 10 })),
  );

  it('counts the latest status of each file, whatever came before', () =>
    fc.assert(
      fc.property(fc.array(fc.tuple(fc.constantFrom(...targets), status)), (changes) => {
        const ledger = new Ledger(() => {});
        for (const change of changes) ledger.set(...change);
        const latest = [...new Map(changes).values()].map(({ state }) => state);
        expect(ledger.tally.total).toBe(latest.length);
        for (const state of ['done', 'skipped', 'failed', 'cancelled'])
          expect(ledger.tally[state]).toBe(latest.filter((each) => each === state).length);
      }),
      { seed: 1 },
    ));

  it('finds the time left from the bytes done, less pauses and skipped files', () => {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const ledger = new Ledger(() => {});
    const [a, b, c] = [9e9, 1e9, 3e9].map((bytes, key) => ({ key, bytes }));
    for (const target of [a, b, c]) ledger.set(target, { state: 'waiting' });
    ledger.set(a, { state: 'skipped' });
    for (const runs of [true, false, true]) {
      ledger.runClock(runs);
      vi.advanceTimersByTime(50_000);
    }
    ledger.set(b, { state: 'done' });
    expect(ledger.tally.share).toBeCloseTo(0.25, 3);
    expect(describePace(ledger.tally)).toBe('10 MB/s, about 5 min left');
  });
});

it('a report holds no formula, whatever a spreadsheet takes for the separator', async () => {
  const at = scratch();
  const ledger = new Ledger(() => {});
  const names = ['=1+1', '+a', '-b', '@c', ' =d', 'e;=f', 'g\t+h', 'i\n=j', 'plain, "細胞".png'];
  for (const path of names)
    ledger.set({ key: path, input: { path }, bytes: 0 }, { state: 'failed', error: path });
  await writeReport(at('report.csv'), ledger);
  const text = readFileSync(at('report.csv'), 'utf8');
  expect(text).toMatch(/^\ufeff"input","output","state","error"/);
  expect(text).toContain('"plain, ""細胞"".png",,"failed"');
  expect(text).not.toMatch(/[,;\t\n]"?\s*[=+@-]/);
});

it('leftovers are cleared once their process has ended, or their output is complete', async () => {
  const at = scratch();
  const { pid: ended } = spawnSync(process.execPath, ['--version']);
  const own = (name) => partialFor(at(name));
  const [alive, dead] = [own('a.png'), own('b.png').replace(`-${process.pid}-`, `-${ended}-`)];
  const elsewhere = own('c.png').replace(/-\w+(-\d+-\w+\.partial)$/, '-other$1');
  const paths = [alive, dead, elsewhere, at('.stillgrain-notes.partial')];
  for (const path of paths) writeFileSync(path, '');
  await clearAbandoned([at('a.png')]);
  expect(paths.map(existsSync)).toEqual([true, false, true, true]);
  await clearBegun([at('c.png')]);
  expect(paths.map(existsSync)).toEqual([true, false, false, true]);
});

it('the search for a range can be cancelled', async () => {
  const request = { input: { path: scratch({ 'a.csv': '1,2' })('a.csv') }, recipe: { steps: [] } };
  const { statistics } = batchService({});
  expect(await statistics(request, new AbortController().signal)).toMatchObject({ min: 1, max: 2 });
  await expect(statistics(request, AbortSignal.abort())).rejects.toThrow('aborted');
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
