import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { canRunSlurm, startSlurm } from '../../scripts/slurm.js';
import { soon, start, stillgrain } from '../support/e2e';
import { contentsOf, listed, savePicture, scratch } from '../support/files';

const recipeOf = (step) => JSON.stringify({ version: 1, steps: [step] });
const MEAN = recipeOf({ op: 'mean' });

it('submit says so where there is no Slurm', async () => {
  const at = scratch({ 'in/a.csv': '1,2' });
  const { ended } = start(['submit', MEAN, at('in'), '-o', at('out')], { env: { PATH: at() } });
  expect(await ended).toMatchObject({ status: 1, stderr: expect.stringContaining('login node') });
});

describe.skipIf(!canRunSlurm)('submit, on a real Slurm', () => {
  let slurm;
  beforeAll(async () => (slurm = await startSlurm()), 600_000);
  afterAll(() => slurm?.stop());
  const submit = (...args) => start(['submit', ...args, '--json'], { env: slurm.variables });
  const ask = (program, ...args) =>
    execFileSync(program, args, { env: { ...process.env, ...slurm.variables }, encoding: 'utf8' });
  const idOf = ({ stderr }) => /Slurm job (\d+)/.exec(stderr)?.[1];

  it('runs a job array with the options given, reports all of it, and then does only what is missing', async () => {
    const at = scratch({ 'in/bad.png': 'junk' });
    for (let i = 0; i < 7; i++) await savePicture(at(`in/${i % 2}/${i} "$x".tif`), i + 1);
    const output = at("out %20 '$(x)'");
    const args = [MEAN, at('in'), '-o', output, '--window=auto'];
    const options = '--tasks=3 --partition=gpu --gpus=1 --time=9 --sbatch=--comment=hello'.split(
      ' ',
    );
    const first = await submit(...args, ...options).ended;
    expect(first).toMatchObject({
      status: 1,
      json: { done: 7, failed: 1, adapter: expect.any(String) },
    });
    expect(first.stderr).toContain('bad.png: it does not begin as PNG');
    const tasks = ask('scontrol', '--oneliner', 'show', 'job', idOf(first)).trim().split('\n');
    expect(tasks).toHaveLength(3);
    for (const part of ['Partition=gpu', 'gpu:1', 'TimeLimit=00:09:00', 'Comment=hello'])
      expect(tasks[0]).toContain(part);
    stillgrain('run', MEAN, at('in'), '-o', at('here'), '--window=auto');
    expect(contentsOf(output)).toEqual(contentsOf(at('here')));

    rmSync(at('in/bad.png'));
    rmSync(`${output}/1/3 "$x".tif`);
    expect(await submit(...args).ended).toMatchObject({ status: 0, json: { done: 1, skipped: 6 } });
    const last = await submit(...args).ended;
    expect([last.json.skipped, idOf(last)]).toEqual([7, undefined]);
  });

  it('waits for a job that has the batch already', async () => {
    const at = scratch({ 'in/a.csv': '1,2', 'in/b.csv': '3,4' });
    const args = [MEAN, at('in'), '-o', at('out')];
    const held = await submit(...args, '--no-wait', '--sbatch=--hold').ended;
    const second = submit(...args);
    await soon(() => idOf(second)).toBe(idOf(held));
    ask('scontrol', 'release', idOf(held));
    expect(await second.ended).toMatchObject({ status: 0, json: { done: 0, skipped: 2 } });
  });

  it('marks the files of a task that Slurm stops, and leaves no part of them', async () => {
    const at = scratch();
    await savePicture(at('in/a.tif'), 1, 1000);
    const running = submit(recipeOf({ op: 'nlm', search: 'all' }), at('in'), '-o', at('out'));
    await soon(() => listed(at('out'))).toHaveLength(1);
    ask('scancel', idOf(running));
    const { status, json } = await running.ended;
    expect(json.files[0].error).toMatch(/ended before it was done .*CANCELLED/);
    expect([status, listed(at('out'))]).toEqual([1, []]);
  });

  it("passes on Slurm's refusal", async () => {
    const at = scratch();
    writeFileSync(at('a.csv'), '1,2');
    const { status, stderr } = await submit(MEAN, at('a.csv'), '-o', at('out'), '--partition=none')
      .ended;
    expect([status, stderr]).toEqual([1, expect.stringMatching(/invalid partition/i)]);
  });
});
