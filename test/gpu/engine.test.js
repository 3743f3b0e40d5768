import { describe, expect, it } from 'vitest';
import { openGpu } from '../../cli/dawn';
import { Engine } from '../../core/recipe/engine';
import { infoOf } from '../support/files';
import { filter, gpu } from '../support/gpu';
import { sameBits } from '../support/measures';
import { photoLike, withNoise } from '../support/random';

const info = infoOf('YX', [203, 301], 'float32');
const gradient = withNoise(
  Float32Array.from({ length: 203 * 301 }, (_, i) => i % 301),
  10,
);

describe('tiles', () => {
  it.each([
    ['automatic', [{ op: 'nlm' }]],
    ['classic', [{ op: 'nlm', h: 9, search: 9 }]],
    [
      'two steps',
      [
        { op: 'nlm', strength: 0.3 },
        { op: 'nlm', h: 5, search: 5 },
      ],
    ],
  ])('give the same bits as the whole image: %s', async (_, steps) => {
    const whole = await filter(info, gradient, steps);
    const tiled = await filter(info, gradient, steps, { memory: 100_000, parts: [203, 97] });
    expect(whole.tile).toEqual(info.shape);
    expect(tiled.tile[0]).toBeLessThan(50);
    expect(sameBits(tiled.samples, whole.samples)).toBe(true);
  });

  it('give the same bits for a colour series of odd size', async () => {
    const series = infoOf('TYXC', [3, 37, 45, 3], 'uint8');
    const samples = Uint8Array.from(photoLike(45 * 3, 37 * 3), (value) => 255 * value);
    const steps = [{ op: 'nlm', sigma: 12 }];
    const tiled = await filter(series, samples, steps, { memory: 150_000 });
    expect(tiled.tile[0]).toBe(1);
    expect(tiled.samples).toEqual((await filter(series, samples, steps)).samples);
  });

  it.each([
    ['CYX', [3, 20, 20], [0.01, 0.1, 0.03], [1, 20, 20]],
    ['YXC', [20, 20, 3], 0.1, [20, 20, 1]],
  ])(
    'give the same bits when the channels of %s are read apart',
    async (axes, shape, sigma, parts) => {
      const run = (options) =>
        filter(infoOf(axes, shape, 'float32'), photoLike(60, 20), [{ op: 'nlm', sigma }], options);
      expect(sameBits((await run({ parts })).samples, (await run()).samples)).toBe(true);
    },
  );

  it('are refused if even the smallest does not fit', () =>
    expect(
      filter(info, gradient, [{ op: 'nlm', h: 9, search: 'all' }], { memory: 100_000 }),
    ).rejects.toThrow('--gpu-memory'));
});

describe('the engine', () => {
  it('does not wrap a 64-bit integer that a filter takes below zero', async () => {
    const spots = BigUint64Array.from({ length: 32 * 32 }, (_, i) => (i % 197 ? 0n : 500n));
    const steps = [{ op: 'denoise', sigma: 50 }];
    const { samples } = await filter(infoOf('YX', [32, 32], 'uint64'), spots, steps);
    expect(samples.filter((value) => value > 1000n)).toHaveLength(0);
  });

  it('opens a new device when one is lost, and gives the same result', async () => {
    const devices = [];
    const compute = new Engine(async () => {
      devices.push(await openGpu());
      if (devices.length === 1) setTimeout(() => devices[0].device.destroy());
      return devices.at(-1);
    });
    const steps = [{ op: 'nlm' }];
    const disturbed = await filter(info, gradient, steps, { compute });
    expect(devices).toHaveLength(2);
    expect(disturbed.samples).toEqual((await filter(info, gradient, steps)).samples);
  });

  it('stops when cancelled, and returns its buffers', async () => {
    const cancellation = new AbortController();
    const running = filter(
      infoOf('YX', [1000, 1000], 'float32'),
      photoLike(1000, 1000),
      [{ op: 'nlm', h: 1, search: 'all' }],
      { signal: cancellation.signal },
    );
    await expect
      .poll(() => gpu.pool.bytesInUse, { interval: 1, timeout: 60_000 })
      .toBeGreaterThan(0);
    cancellation.abort();
    await expect(running).rejects.toThrow('aborted');
    await expect.poll(() => gpu.pool.bytesInUse, { timeout: 60_000 }).toBe(0);
  });

  it('fails with the cause, not with zeros, when the GPU refuses a command', async () => {
    const oversized = gpu.job(async (job) =>
      job.download(job.buffer(2 * gpu.info.limits.maxBufferSize), 16),
    );
    await expect(oversized).rejects.toThrow(/the GPU failed: .*exceeds/);
    const bytes = Uint8Array.of(1, 2, 3);
    expect(await gpu.job(async (job) => job.download(await job.upload(bytes), 3))).toEqual(bytes);
  });
});
