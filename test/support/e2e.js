import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished } from 'vitest';
import { bin } from '../../package.json';
import { launch } from './app';

/** Runs the built command, which must never show a stack trace. */
export function stillgrain(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [bin.stillgrain, ...args], {
    encoding: 'utf8',
    timeout: 120_000,
  });
  expect(stderr).not.toMatch(/\n\s+at /);
  return { status, stdout, stderr, json: args.includes('--json') ? resultIn(stdout) : undefined };
}

/** Starts the command, with the `faults` of `faults.js` if there are any. Its output grows in the result. */
export function start(args, { faults, env } = {}) {
  const injection = faults ? ['--import', new URL('faults.js', import.meta.url).href] : [];
  const child = spawn(process.execPath, [...injection, bin.stillgrain, ...args], {
    env: { ...process.env, ...env, FAULTS: JSON.stringify(faults) },
  });
  onTestFinished(() => child.kill('SIGKILL'));
  const run = { child, stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'])
    child[name].setEncoding('utf8').on('data', (text) => (run[name] += text));
  run.ended = once(child, 'close').then(([status]) => {
    expect(run.stderr).not.toMatch(/\n\s+at /);
    return { status, stderr: run.stderr, json: resultIn(run.stdout) };
  });
  return run;
}

export const linesIn = (text) => text.split('\n').slice(0, -1).map(JSON.parse);

/** The last line. That of a batch is given the lines of its files. */
function resultIn(stdout) {
  const lines = linesIn(stdout);
  const files = lines.filter(({ event }) => event === 'file');
  return lines.at(-1)?.event ? { ...lines.at(-1), files } : lines.at(-1);
}

/** Opens the app for one test, in which it must log no error. */
export async function open(at, ...paths) {
  const { app, page, errors } = await launch(at('profile'), ...paths);
  onTestFinished(async () => {
    await app.close();
    expect(errors).toEqual([]);
  });
  return { app, page };
}

export const soon = (value) => expect.poll(value, { timeout: 60_000 });
