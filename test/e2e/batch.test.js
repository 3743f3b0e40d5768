import { spawnSync } from 'node:child_process';
import {
  appendFileSync,
  closeSync,
  cpSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { bin, version } from '../../package.json';
import { linesIn, soon, start, stillgrain } from '../support/e2e';
import { contentsOf, listed, load, savePicture, scratch } from '../support/files';

async function withPictures(...names) {
  const at = scratch();
  for (const [i, name] of names.entries()) await savePicture(at('in', name), i + 1);
  return at;
}

const run = (at, ...flags) => stillgrain('mean', at('in'), '-o', at('out'), '--json', ...flags);
const outcomes = ({ json }) =>
  Object.fromEntries(
    json.files.map(({ input, state, error }) => [input.split('/').at(-1), error ?? state]),
  );

describe('a batch', () => {
  it('finds every clash before work starts, and passes over litter and loops', async () => {
    const at = await withPictures('a.png', 'a.tif', 'A.PNG', 'sub/a.png');
    for (const name of ['Thumbs.db', '.DS_Store', '._a.tif']) writeFileSync(at('in', name), 'x');
    spawnSync('ln', ['-s', at('in'), at('in/loop')]);
    const { status, json } = run(at, '--format', 'png');
    expect(json.files.map(({ state }) => state)).toEqual(['failed', 'failed', 'failed', 'done']);
    expect([status, json.passedOver, listed(at('out'))]).toEqual([1, 3, ['sub/a.png']]);
  });

  it.each([
    ['the input folder', (at) => [at('in'), '-o', at('in')]],
    ['inside it', (at) => [at('in'), '-o', at('in/clean')]],
    [
      'the folder of a glob',
      (at) => [...listed(at('in')).map((name) => at('in', name)), '-o', at('in')],
    ],
  ])('takes no output for an input when it is run twice into %s', async (_, argsFor) => {
    const at = await withPictures('a.tif', 'b.tif');
    const inputs = contentsOf(at('in'));
    const twice = () => stillgrain('mean', ...argsFor(at), '--name', '{name}-clean', '--json');
    expect(twice().json).toMatchObject({ total: 2, done: 2 });
    const after = contentsOf(at('in'));
    expect(twice()).toMatchObject({ status: 0, json: { total: 2, skipped: 2 } });
    expect(contentsOf(at('in'))).toEqual({ ...after, ...inputs });
  });

  it('is refused before any work if the folder cannot be written, or lacks room', async () => {
    const at = await withPictures('a.tif', 'b.tif', 'c.png');
    writeFileSync(at('file'), '');
    expect(stillgrain('mean', at('in'), '-o', at('file/out')).stderr).toMatch(
      /a\.tif cannot be written: part of its path is a file/,
    );
    const args = ['mean', at('in'), '-o', at('out'), '--dtype=float64', '--format=npy', '--json'];
    const tight = await start(args, { faults: { free: 10_000 } }).ended;
    expect(tight.stderr).toContain('no room for this batch');
    expect([tight.json.failed, listed(at('out'))]).toEqual([3, []]);
    expect((await start(args, { faults: { free: 20_000 } }).ended).json.done).toBe(3);
  });

  it('does not replace a file that appears while it is at work', async () => {
    const at = scratch();
    await savePicture(at('in/a.tif'), 1, 400);
    const { ended } = start(['nlm', at('in'), '-o', at('out'), '--search=21']);
    await expect.poll(() => listed(at('out')), { interval: 5, timeout: 60_000 }).toHaveLength(1);
    writeFileSync(at('out/a.tif'), 'mine');
    expect(await ended).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('already exists'),
    });
    expect(readFileSync(at('out/a.tif'), 'utf8')).toBe('mine');
  });

  it('writes a report, and replaces nothing with it but an earlier one', async () => {
    const at = await withPictures('a.tif');
    writeFileSync(at('in/b.png'), 'junk');
    for (const state of ['done', 'skipped']) {
      expect(run(at, '--report', at('in/report.csv')).json.total).toBe(2);
      const rows = readFileSync(at('in/report.csv'), 'utf8').split('\r\n');
      expect(rows[1]).toContain(`"${state}",,"24×24 YX uint16","mean --size`);
      expect(rows[2]).toContain('"failed","it does not begin as PNG');
    }
    expect(readFileSync(at('out/.stillgrain-records/report.csv'))).toEqual(
      readFileSync(at('in/report.csv')),
    );
    expect(run(at, '--report', at('in/a.tif'), '--overwrite').status).toBe(2);
  });

  it.skipIf(process.platform !== 'linux')('draws a bar on a terminal, and clears it', async () => {
    const at = scratch();
    await savePicture(at('a.tif'), 1, 400);
    const command = `node ${bin.stillgrain} nlm ${at('a.tif')} -o ${at('b.tif')}`;
    const { stdout } = spawnSync('script', ['-qec', command, '/dev/null'], { encoding: 'utf8' });
    expect(stdout).toMatch(/\r[█░]{24} \d+% {2}0 of 1/);
    expect(
      stdout
        .split('\r\n')
        .map((line) => line.split('\r').at(-1))
        .join(),
    ).not.toContain('░');
  });
});

describe('a second run', () => {
  it('leaves a record of each output, and does only what is missing', async () => {
    const at = await withPictures('a.tif', 'b.tif', 'c.tif');
    writeFileSync(at('in/c.json'), '{}');
    const { adapter } = run(at).json;
    const [first, { mtimeMs }] = [contentsOf(at('out')), statSync(at('out/a.tif'))];
    expect(JSON.parse(readFileSync(at('out/.stillgrain-records/a.tif.json')))).toMatchObject({
      source: { files: ['../in/a.tif'], digest: contentsOf(at('in'))['a.tif'] },
      request: { recipe: { steps: [{ op: 'mean' }] } },
      made: { steps: [{ op: 'mean', size: 'Y=3,X=3' }], version, adapter },
    });
    for (const name of ['b.tif', 'c.json']) rmSync(at('out', name));
    expect(outcomes(run(at))).toEqual({ 'a.tif': 'skipped', 'b.tif': 'done', 'c.tif': 'done' });
    expect([contentsOf(at('out')), statSync(at('out/a.tif')).mtimeMs]).toEqual([first, mtimeMs]);
  });

  it('still knows its outputs when all has been copied elsewhere', async () => {
    const at = await withPictures('a.tif');
    await savePicture(at('in/stack.tif'), 1, 24, 3);
    run(at, '--split');
    const copy = scratch();
    cpSync(at(), copy(), { recursive: true });
    expect(run(copy, '--split').json).toMatchObject({ skipped: 2, failed: 0 });
    rmSync(copy('out/stack/stack_z2.tif'));
    expect(outcomes(run(copy, '--split'))['stack.tif']).toContain('has changed since');
  });

  it('trusts no output whose input, bytes or record have changed, and replaces it only when told to', async () => {
    const at = await withPictures('input.tif', 'output.tif', 'record.tif', 'same.tif');
    run(at);
    const { mtime } = statSync(at('in/input.tif'));
    await savePicture(at('in/input.tif'), 9);
    utimesSync(at('in/input.tif'), mtime, mtime);
    writeFileSync(at('out/output.tif'), readFileSync(at('out/output.tif')).fill(0, 500, 502));
    writeFileSync(at('out/.stillgrain-records/record.tif.json'), '{"vers');
    const before = contentsOf(at('out'));
    expect(outcomes(run(at))).toEqual({
      'input.tif': expect.stringContaining('from another input'),
      'output.tif': expect.stringContaining('has changed since it was exported'),
      'record.tif': expect.stringContaining('already exists; choose another output'),
      'same.tif': 'skipped',
    });
    expect(contentsOf(at('out'))).toEqual(before);
    expect(run(at, '--overwrite').json).toMatchObject({ done: 3, skipped: 1 });
  });

  it.each([['--size=5'], ['--dtype=float32'], ['--axes=ZX'], ['--window=auto']])(
    'does not take an output for one made with %s',
    async (flag) => {
      const at = await withPictures('a.npy');
      run(at);
      expect(outcomes(run(at, flag))['a.npy']).toContain('from another recipe or other settings');
    },
  );

  it('notices that a fixed file, or the range of the batch, has changed', async () => {
    const at = scratch({ 'in/a.csv': '1,2', 'flat.csv': '2,2' });
    const divide = () =>
      stillgrain(
        'calc',
        'a / f',
        `a=${at('in')}`,
        `f=${at('flat.csv')}`,
        '-o',
        at('ratio'),
        '--json',
      );
    const map = () => run(at, '--format=png', '--window=auto');
    for (const state of ['done', 'skipped'])
      for (const command of [divide, map]) expect(command().json[state]).toBe(1);
    writeFileSync(at('flat.csv'), '4,4');
    writeFileSync(at('in/b.csv'), '1,9');
    for (const command of [divide, map])
      expect(outcomes(command())['a.csv']).toContain('other settings');
  });

  it('may go on beside the first', async () => {
    const at = await withPictures(...Array.from({ length: 40 }, (_, i) => `${i}.tif`));
    const both = [0, 1].map(() => start(['mean', at('in'), '-o', at('twice')]).ended);
    expect(await Promise.all(both)).toMatchObject([{ status: 0 }, { status: 0 }]);
    run(at);
    expect([listed(at('twice')), contentsOf(at('twice'))]).toEqual([
      listed(at('out')),
      contentsOf(at('out')),
    ]);
  });
});

describe('a watch', () => {
  const watch = (at) =>
    start(['mean', at('in'), '-o', at('in/out'), '--watch', '--settle=0.3', '--json']);

  it('takes each file once it is complete, and again if it grows', async () => {
    const at = scratch({ 'in/growing.csv': '1,1\n1,1\n' });
    for (const name of ['slow.tif', 'renamed.tif']) await savePicture(at(name), 1);
    const slow = readFileSync(at('slow.tif'));
    writeFileSync(at('in/slow.tif'), slow.subarray(0, 600));
    cpSync(at('renamed.tif'), at('in/renamed.tif.part'));
    const watching = watch(at);
    const reported = () => linesIn(watching.stdout).filter(({ event }) => event === 'file').length;
    await soon(reported).toBe(2);
    expect(listed(at('in/out'))).toEqual(['growing.csv']);

    appendFileSync(at('in/slow.tif'), slow.subarray(600));
    appendFileSync(at('in/growing.csv'), '1,1\n');
    mkdirSync(at('in/new'));
    renameSync(at('in/renamed.tif.part'), at('in/new/renamed.tif'));
    await soon(reported).toBe(5);
    watching.child.kill('SIGINT');
    expect(await watching.ended).toMatchObject({ status: 0, json: { total: 3, done: 3 } });
    expect((await load(at('in/out/growing.csv'))).shape).toEqual([3, 2]);
    expect(stillgrain('mean', at('in'), '-o', at('in/out'), '--json').json.skipped).toBe(3);
  });

  it.skipIf(process.platform !== 'linux')('waits while the writer has the file open', async () => {
    const at = scratch({ 'in/closed.csv': '1,1\n' });
    const fd = openSync(at('in/open.csv'), 'w');
    writeSync(fd, '1,1\n');
    watch(at);
    await soon(() => existsSync(at('in/out/closed.csv'))).toBe(true);
    await setTimeout(500);
    expect(listed(at('in/out'))).toEqual(['closed.csv']);
    closeSync(fd);
    await soon(() => listed(at('in/out'))).toEqual(['closed.csv', 'open.csv']);
  });
});
