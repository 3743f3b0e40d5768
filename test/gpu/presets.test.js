import { describe, expect, it } from 'vitest';
import { unnamedArray } from '../../core/array/info';
import { readRecipe } from '../../core/batch/recipe-file';
import { dft, each, floatsOf, build, roll, scalar } from '../support/calc-reference';
import { convertFile, infoOf, load, save, scratch } from '../support/files';
import { engine } from '../support/gpu';
import { maxAbs } from '../support/measures';
import { gaussian, photoLike, withNoise } from '../support/random';

/** Each array is `[file name, info, samples]`. Gives the export, read back. */
async function throughPreset(preset, own, fixed = {}) {
  const at = scratch();
  for (const [name, info, samples] of [own, ...Object.values(fixed)])
    await save(at(name), info, samples);
  const files = Object.fromEntries(Object.entries(fixed).map(([name, [file]]) => [name, at(file)]));
  const steps = readRecipe(`resources/presets/${preset}.json`).steps.map((step) =>
    step.op === 'calc' ? { ...step, files } : step,
  );
  await convertFile(at(own[0]), at('out.npy'), { steps, compute: engine });
  return load(at('out.npy'));
}

const plane = (name, shape, samples) => [
  name,
  infoOf('YX', shape, 'float32'),
  Float32Array.from(samples),
];
const peakOf = (samples) => samples.indexOf(samples.reduce((a, b) => Math.max(a, b)));

describe('the preset', () => {
  it.each([4, 6])(
    'for k-space gives the centred image from a MAT file of (ky, kx, %i coils)',
    async (coils) => {
      const image = photoLike(11, 15);
      const seen = build([15, 11, coils], true, ([y, x, c]) =>
        [Math.cos(c + y), Math.sin(c + y)].map(
          (part) => (part * image[11 * y + x]) / Math.sqrt(coils),
        ),
      );
      const k = roll(roll(dft(roll(roll(seen, 0, 8), 1, 6), [0, 1], -1, 0.5), 0, 7), 1, 5);
      const result = await throughPreset('k-space', [
        'k.mat',
        unnamedArray(k.shape, 'complex64', 'YXZ'),
        Float32Array.from(floatsOf(k)),
      ]);
      expect(result.shape).toEqual([15, 11]);
      expect(maxAbs(result.samples, image)).toBeLessThan(2e-5);
    },
  );

  it('for one coil gives the centred image from a single plane', async () => {
    const image = photoLike(11, 15);
    const seen = build([15, 11], true, ([y, x]) => [0, image[11 * y + x]]);
    const k = roll(roll(dft(roll(roll(seen, 0, 8), 1, 6), [0, 1], -1, 0.5), 0, 7), 1, 5);
    const file = ['k.npy', unnamedArray(k.shape, 'complex64'), Float32Array.from(floatsOf(k))];
    expect(maxAbs((await throughPreset('one-coil', file)).samples, image)).toBeLessThan(2e-5);
  });

  it('for the power spectrum puts a wave at its frequency, in dB', async () => {
    const wave = build([12, 20], false, ([y, x]) => [Math.cos(2 * Math.PI * (y / 6 + x / 4)), 0]);
    const { samples } = await throughPreset('spectrum', plane('a.tif', wave.shape, floatsOf(wave)));
    for (const [y, x] of [
      [8, 15],
      [4, 5],
    ])
      expect(samples[20 * y + x]).toBeCloseTo(10 * Math.log10(240 / 4), 3);
  });

  it('for a flat field evens every plane of a stack, and keeps its mean gain', async () => {
    const flat = photoLike(9, 7).map((value) => value + 1);
    const stack = Float32Array.from(
      { length: 2 * 63 },
      (_, i) => flat[i % 63] * (i < 63 ? 10 : 30),
    );
    const { samples } = await throughPreset(
      'flat-field',
      ['a.tif', infoOf('TYX', [2, 7, 9], 'float32'), stack],
      { flat: plane('flat.tif', [7, 9], flat) },
    );
    const gain = flat.reduce((a, b) => a + b) / 63;
    expect(
      maxAbs(
        samples,
        stack.map((_, i) => gain * (i < 63 ? 10 : 30)),
      ),
    ).toBeLessThan(1e-4);
  });

  it('joins a magnitude and a phase', async () => {
    const { samples } = await throughPreset('polar', plane('m.nii', [1, 2], [2, 3]), {
      phase: plane('p.nii', [1, 2], [0, 1]),
    });
    expect(maxAbs(samples, [2, 0, ...floatsOf(each('polar', scalar(3), scalar(1)))])).toBeLessThan(
      1e-6,
    );
  });

  it('for power Doppler shows weak flow under strong tissue', async () => {
    const [normal, tissue] = [gaussian(1), photoLike(16, 16)];
    const frames = build([48, 16, 16], true, ([t, y, x]) =>
      [Math.cos, Math.sin].map(
        (wave) => 1000 * tissue[16 * y + x] * wave(0.02 * t) + (y === 5 ? 1 : 0.01) * normal(),
      ),
    );
    const result = await throughPreset('doppler', [
      'iq.mat',
      infoOf('TYX', frames.shape, 'complex64'),
      Float32Array.from(floatsOf(frames)),
    ]);
    const row = (y) => result.samples.subarray(16 * y, 16 * y + 16);
    expect(result.shape).toEqual([16, 16]);
    expect(Math.min(...row(5)) - Math.max(...row(10))).toBeGreaterThan(10);
  });

  it.each([1, 2, 3])('locates a template in noisy picture %i', async (seed) => {
    const [picture, top, left] = [photoLike(131, 100, seed), 17 * seed, 90 - 20 * seed];
    const template = Array.from(
      { length: 24 * 30 },
      (_, i) => picture[131 * (top + Math.floor(i / 30)) + left + (i % 30)],
    );
    const { samples } = await throughPreset(
      'template',
      plane('a.tif', [100, 131], withNoise(picture, 0.05)),
      { template: plane('t.tif', [24, 30], template) },
    );
    expect(peakOf(samples)).toBe(131 * top + left);
  });
});
