import { describe, expect, it } from 'vitest';
import { blockSource } from '../../core/array/blocks';
import { countOf, unnamedArray } from '../../core/array/info';
import { readInTiles, wholeOf } from '../../core/array/region';
import { FACILITIES } from '../../core/batch/facilities';
import { recipeOf } from '../../core/recipe/recipe';
import { Resolver } from '../../core/recipe/resolver';
import { calculate, TOLERANCE } from '../support/calc';
import { randomArray } from '../support/calc-reference';
import { engine, filter, gpu } from '../support/gpu';
import { maxAbs } from '../support/measures';
import { seeded } from '../support/random';

const inputs = {
  a: randomArray(seeded(1), [24, 20, 34], false, [1, 2]),
  f: randomArray(seeded(2), [20, 34], true),
};
const SAMPLES = 24 * 20 * 34;

/** Notes the samples that each tile is given. */
function watched(refuses = () => false) {
  const tiles = [];
  const run = (task, signal) => {
    const samples = task.operands.reduce((sum, operand) => sum + operand.samples.length, 0);
    return refuses(samples)
      ? Promise.resolve(undefined)
      : (tiles.push(samples), engine.run(task, signal));
  };
  return { tiles, compute: { run } };
}

async function expectAsWhole(expression, options) {
  const [whole, tiled] = [
    await calculate(expression, inputs),
    await calculate(expression, inputs, options),
  ];
  const largest = whole.samples.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  expect(maxAbs(whole.samples, tiled.samples)).toBeLessThan(TOLERANCE * largest);
}

describe('a calculation that does not fit its memory', () => {
  it.each([
    ['a / abs(f)', 2],
    ['a - a[0]', 2],
    ['a[1:] - a[:-1]', 2],
    ['mean(a, axis=0)', 1.5],
    ['a / max(a) - mean(a, axis=(1, 2), keepdims=True)', 4],
    ['fftshift(abs(fft2(a) * f))', 4],
    ['fftn(a - 1.5)', 6],
    ['m = reshape(a, (24, -1)); m @ m.T', 12],
    ['reshape(a.T, (-1, 15)).sum(1)', 4],
    ['a[::3, 5:9] = 0; a', 1.5],
  ])('gives %s in tiles, and sends each sample at most %f times', async (expression, times) => {
    const { tiles, compute } = watched();
    await expectAsWhole(expression, { memory: 60_000, compute });
    expect(tiles.length).toBeGreaterThan(1);
    expect(tiles.reduce((a, b) => a + b)).toBeLessThanOrEqual(times * SAMPLES);
  });

  it('goes on in smaller tiles when an allocation fails', () =>
    expectAsWhole(
      'abs(fft2(a)) / sum(a)',
      watched((samples) => samples > SAMPLES / 5),
    ));

  it('fails with the cause if nothing can be allocated, or no line fits', async () => {
    await expect(
      calculate(
        'a + 1',
        inputs,
        watched(() => true),
      ),
    ).rejects.toThrow('out of memory');
    await expect(calculate('fft(reshape(a, -1))', inputs, { memory: 60_000 })).rejects.toThrow(
      '(16320,) is too large',
    );
  });

  it('reads only the part of a huge array that it needs', async () => {
    const info = unnamedArray([100_000, 1000, 1000], 'uint8');
    const source = blockSource(info, [1, 1000, 1000], ({ start, shape }) =>
      new Uint8Array(countOf(shape)).fill(start[0] % 256),
    );
    const context = { compute: engine, signal: new AbortController().signal };
    const step = { op: 'calc', expression: 'mean(a[99999] - a[1])' };
    const resolved = await new Resolver(source, FACILITIES).resolve(recipeOf(step), {}, context);
    const { read, tile } = await resolved.result(context, false);
    expect([...(await readInTiles(wholeOf([]), tile, 'float32', read))]).toEqual([
      (99999 % 256) - 1,
    ]);
  });
});

it('hands over unrounded between calc and the other steps', async () => {
  const steps = [
    { op: 'mean', size: 'X=3' },
    { op: 'calc', expression: 'a[:, 1:] * 3' },
    { op: 'mean', size: 'Y=3' },
  ];
  const { samples } = await filter(
    unnamedArray([2, 3], 'uint8'),
    Uint8Array.of(0, 0, 1, 0, 1, 1),
    steps,
  );
  expect(maxAbs(samples, [1.5, 2.25, 1.5, 2.25])).toBeLessThan(1e-6);
});

it('leaves no buffer in use when it is cancelled', async () => {
  const cancel = new AbortController();
  const run = (task) => (setTimeout(() => cancel.abort()), engine.run(task, cancel.signal));
  const options = { memory: 60_000, compute: { run }, signal: cancel.signal };
  await expect(calculate('fftn(a)', inputs, options)).rejects.toThrow('aborted');
  await expect.poll(() => gpu.pool.bytesInUse).toBe(0);
});
