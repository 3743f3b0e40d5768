import { spawnSync } from 'node:child_process';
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
  return {
    status,
    stdout,
    stderr,
    json: args.includes('--json') && stdout ? JSON.parse(stdout) : undefined,
  };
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
