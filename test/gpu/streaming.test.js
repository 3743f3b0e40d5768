import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { openGpu } from '../../cli/dawn';
import { blockSource } from '../../core/array/blocks';
import { cut, paste, tilesOf, wholeOf } from '../../core/array/region';
import { FACILITIES } from '../../core/batch/facilities';
import { runPass } from '../../core/batch/pass';
import { Readback } from '../../core/gpu/readback';
import { Engine } from '../../core/recipe/engine';
import { recipeOf } from '../../core/recipe/recipe';
import { Resolver } from '../../core/recipe/resolver';
import { sourceOf } from '../support/arrays';
import { infoOf } from '../support/files';
import { asIf, engine, filter, gpu } from '../support/gpu';
import { sameBits } from '../support/measures';
import { photoLike } from '../support/random';

const info = infoOf('TZYX', [12, 14, 40, 50], 'float32');
const samples = photoLike(50, 12 * 14 * 40);
const steps = [{ op: 'mean', size: 5 }];
const context = { compute: engine, signal: new AbortController().signal };

/** Makes the device report that it is out of memory whenever a job asks for a buffer above `most`. */
function limitAllocations(most) {
  const { device, pool } = gpu;
  const [acquire, pop] = [pool.acquire.bind(pool), device.popErrorScope.bind(device)];
  const counts = { failed: 0, pending: 0 };
  vi.spyOn(pool, 'acquire').mockImplementation((bytes, ...rest) => {
    if (bytes > most) counts.pending++;
    return acquire(bytes, ...rest);
  });
  device.popErrorScope = () => {
    const popped = pop();
    if (counts.pending === 0) return popped;
    Object.assign(counts, { failed: counts.failed + 1, pending: 0 });
    return popped.then(() => ({ message: 'vkAllocateMemory failed' }));
  };
  onTestFinished(() => {
    vi.restoreAllMocks();
    delete device.popErrorScope;
  });
  return counts;
}

describe('a stack in tiles', () => {
  it('goes on in smaller ones when an allocation fails, with the same values', async () => {
    const undisturbed = await filter(info, samples, steps);
    const counts = limitAllocations(samples.byteLength / 5);
    expect((await filter(info, samples, steps)).samples).toEqual(undisturbed.samples);
    expect(counts.failed).toBeGreaterThan(1);
    expect(counts.failed).toBeLessThan(8);
  });

  it.each([1, 2, 3, 6])(
    'has the same values if the device is lost at read-back %d',
    async (loss) => {
      const devices = [];
      const compute = new Engine(async () => devices[devices.push(await openGpu()) - 1]);
      const { collect } = Readback.prototype;
      let count = 0;
      vi.spyOn(Readback.prototype, 'collect').mockImplementation(function (room) {
        const collecting = collect.call(this, room);
        if (++count === loss) devices[0].device.destroy();
        return collecting;
      });
      onTestFinished(() => vi.restoreAllMocks());
      const options = { memory: 2 ** 21 };
      const disturbed = await Promise.all(
        [1, 2].map(() => filter(info, samples, steps, { ...options, compute })),
      );
      expect(devices).toHaveLength(2);
      for (const each of disturbed)
        expect(each.samples).toEqual((await filter(info, samples, steps)).samples);
    },
  );

  it('fails with the cause when even the smallest cannot be allocated', () => {
    limitAllocations(100);
    return expect(filter(info, samples, steps)).rejects.toThrow('the GPU is out of memory');
  });

  it.each(['float32', 'uint16'])(
    'stays within the budget that it is planned for, as %s',
    async (dtype) => {
      const memory = 2 ** 21;
      const stored =
        dtype === 'uint16'
          ? Uint16Array.from(samples, (value) => 999 * value)
          : samples.with(9999, NaN);
      const acquire = gpu.pool.acquire.bind(gpu.pool);
      let peak = 0;
      vi.spyOn(gpu.pool, 'acquire').mockImplementation((...request) => {
        const buffer = acquire(...request);
        peak = Math.max(peak, gpu.pool.bytesInUse);
        return buffer;
      });
      onTestFinished(() => vi.restoreAllMocks());
      for (const size of [3, 'Z=9,Y=65,X=65'])
        await filter({ ...info, dtype }, stored, [{ op: 'mean', size }], { memory });
      expect(peak).toBeGreaterThan(memory / 4);
      expect(peak).toBeLessThanOrEqual(memory);
    },
  );

  it('unpacks each plane of a packed file once, however many tiles reach into it', () =>
    asIf({ memory: 2 ** 20 }, async () => {
      // Without `blockSource`'s own cache, which a large file overflows.
      const read = vi.fn(async (region) => cut({ ...info, samples }, region));
      const resolver = new Resolver({ ...blockSource(info, [1, 1, 40, 50]), read }, FACILITIES);
      const result = await (
        await resolver.resolve(recipeOf(...steps), {}, context)
      ).result(context, false);
      const filtered = await result.read(wholeOf(info.shape));
      resolver.close();
      const planes = read.mock.calls
        .filter(([{ shape }]) => shape[2] === 40)
        .map(([{ shape }]) => shape[0] * shape[1]);
      expect(planes.reduce((a, b) => a + b)).toBe(12 * 14);
      expect(filtered).toEqual((await filter(info, samples, steps)).samples);
    }));

  it('reaches a sink that packs its samples in order, with steady progress', async () => {
    const large = infoOf('TZYX', [5, 16, 1024, 1024], 'uint8');
    const block = { ...large, samples: new Uint8Array(5 * 2 ** 24) };
    for (let i = 0; i < block.samples.length; i += 997) block.samples[i] = i;
    const [written, starts, shares] = [{ ...large, samples: new Uint8Array(5 * 2 ** 24) }, [], []];
    const write = (region, part) => {
      starts.push(region.start);
      paste(written, region, part);
    };
    const pass = { tile: [4, 6, 300, 1024], inFlight: 3 };
    const source = sourceOf(large, () => block.samples);
    await runPass(source, { packs: true, write }, pass, {
      ...context,
      progress: (share) => shares.push(share),
    });
    expect(starts).toEqual(
      [...tilesOf(wholeOf(large.shape), [1, 2, 1024, 1024])].map(({ start }) => start),
    );
    expect(sameBits(written.samples, block.samples)).toBe(true);
    expect(shares.at(-1)).toBe(1);
    expect(Math.max(...shares.map((share, i) => share - (shares[i - 1] ?? 0)))).toBeLessThan(0.05);
  });
});
